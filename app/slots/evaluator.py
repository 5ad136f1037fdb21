"""Scores of the whole slot-filling pipeline, micro-averaged over equivalence classes."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from relsift.core import Corpus, Evaluator, Metrics, UserError
from relsift.core.run.pipeline import Run
from relsift.plugins.evaluators.relations import figures_of
from relsift.plugins.shared.inputs import open_inputs
from relsift.plugins.shared.names import name_key
from relsift.plugins.shared.tables import Fact, read_facts
from relsift.slots import SlotSettings
from relsift.slots.aliases import AliasTable, read_aliases
from relsift.slots.filling import SINGLE_VALUED, Fill, SlotFiller
from relsift.slots.key import ANY_DOCUMENT, Key, key_of_facts, read_key
from relsift.slots.queries import Query, read_queries


class SlotEvaluator(Evaluator):
    """It answers as `relsift query` does, but scans the documents in place of an index."""

    needs = frozenset({"relations"})

    def __init__(self, settings: SlotSettings) -> None:
        self.settings = settings

    def evaluate(self, run: Run) -> Metrics:
        settings = self.settings
        if settings.key:
            key = read_key(settings.key, settings.any_document)
        else:
            key = key_of_facts(_facts(run.splits[run.held_out]))
        queries = self._queries(key)
        if settings.key and {id for id, _ in key.answers}.isdisjoint(q.id for q in queries):
            remedy = "Give the key and the queries of one evaluation."
            raise UserError("it has no correct answer to any of the queries", remedy, settings.key)
        aliases = AliasTable(read_aliases(settings.aliases)[0] if settings.aliases else ())
        filler = SlotFiller(run.model, queries, aliases)
        for corpus in self._documents(run):
            filler.read(corpus)
        fills = filler.fills(settings.single)
        if key.queries and settings.facts:  # What was known already is neither right nor wrong.
            known = key_of_facts(read_facts(settings.facts))
            fills = [fill for fill in fills if _group(key, fill) or not _group(known, fill)]
        scores = score_fills(fills, key, queries, {*settings.single, *SINGLE_VALUED})
        return {**scores, "queries": len(queries)}

    def _queries(self, key: Key) -> list[Query]:
        if self.settings.queries:
            queries = read_queries(self.settings.queries)
            by_name = {name_key(query.name): query for query in queries}
            return [replace(q, id=name) for name, q in by_name.items()] if key.queries else queries
        if not key.queries:
            raise UserError("there are no queries to ask", "Set evaluator.queries to their file.")
        return key.queries

    def _documents(self, run: Run) -> Iterator[Corpus]:
        if self.settings.documents:
            inputs = open_inputs([self.settings.documents], tokenizer=run.preparer.tokenize)
            return (batch() for batch in inputs.batches())
        return iter(run.data.values() if self.settings.key else [run.splits[run.held_out]])


def score_fills(fills: list[Fill], key: Key, queries: list[Query], single: set[str]) -> Metrics:
    """As TAC's scorer counts: only the first response of an equivalence class is correct."""
    asked = {query.id: query for query in queries}
    gold = Counter[str]()
    for (id, slot), answers in key.answers.items():
        if id in asked and asked[id].asks(slot):
            gold[slot] += 1 if slot in single else len(set(answers.values()))
    hits = {(fill.query.id, fill.slot, group) for fill in fills if (group := _group(key, fill))}
    correct, predicted = Counter(slot for _, slot, _ in hits), Counter(f.slot for f in fills)
    return {
        **figures_of(correct.total(), predicted.total(), gold.total()),
        "per_relation": {
            slot: figures_of(correct[slot], predicted[slot], gold[slot])
            for slot in sorted(gold | predicted)
        },
    }


def _group(key: Key, fill: Fill) -> str | None:
    answers = key.answers.get((fill.query.id, fill.slot), {})
    found = (
        answers.get((document, name_key(name)))
        for document in (ANY_DOCUMENT, fill.document)
        for name in (fill.filler, fill.evidence.tail.text)
    )
    return next(filter(None, found), None)


def _facts(corpus: Corpus) -> Iterator[Fact]:
    links, entities = corpus.relations, corpus.names
    return map(
        Fact, entities[links.head].tolist(), links.type.tolist(), entities[links.tail].tolist()
    )
