"""Distant supervision (Mintz et al. 2009): a sentence with both names of a fact expresses it."""

from collections import Counter
from collections.abc import Sized
from dataclasses import replace
from functools import cached_property

import numpy as np

from relsift.core import Annotator, Corpus, Knowledge, Origin, Symbols, UserError
from relsift.core.data.columns import Bools, Ints, ranges
from relsift.core.data.entity_types import broad_type
from relsift.core.data.tables import UNTYPED, Relations
from relsift.plugins.annotators.settings import DistantSettings
from relsift.plugins.shared.names import name_key
from relsift.plugins.shared.tables import read_facts, read_names

UNKNOWN = "pairs with a name that the tables lack (neither positive nor negative)"


class DistantLabeller(Annotator):
    """With no table it leaves the input's labels alone, and remembers them as the known facts."""

    needs = frozenset({"mentions"})

    def __init__(self, settings: DistantSettings) -> None:
        self.settings = settings
        self.facts: Ints = np.zeros((0, 3), np.int32)  # rows of head, relation and tail
        self.entities = ""  # a name a line, which is quicker to store than a list
        self.relations: list[str] = []
        self.head_types: list[str] = []  # of a table's facts
        self.tail_types: list[str] = []
        self.aliases: dict[str, str] = {}

    def fit(self, corpus: Corpus, seed: int) -> None:
        settings = self.settings
        self.aliases = {alias: key for alias, key in self._listed.items() if alias != key}
        if settings.facts:
            table = read_facts(settings.facts)
            facts = [fact for fact in table if fact.holds]
            names = [fact.head for fact in facts] + [fact.tail for fact in facts]
            self._keep(Symbols.of(names).map(self.key), Symbols.of(fact.relation for fact in facts))
            self.head_types, self.tail_types = (
                [f.head_type for f in facts],
                [f.tail_type for f in facts],
            )
            # The names of a known negative are known too, which makes their pair a negative.
            others = {
                self.key(name): None for f in table if not f.holds for name in (f.head, f.tail)
            }
            self.entities = "\n".join(dict.fromkeys(self.entities.split("\n")) | others)
        elif len(links := corpus.relations):
            self._keep(corpus.names[np.r_[links.head, links.tail]].compact(), links.type)
        if self.relations and (unknown := set(settings.symmetric) - set(self.relations)):
            problem = f"labeller.symmetric names '{min(unknown)}', which no fact has"
            raise UserError(problem, f"Choose from: {', '.join(sorted(self.relations))}.")

    def knowledge(self) -> Knowledge:
        names, relations = self.entities.split("\n"), self.relations
        facts = ((names[h], relations[r], names[t]) for h, r, t in self.facts.tolist())
        return Knowledge(facts, self.aliases.items(), self.settings.symmetric)

    def key(self, name: str) -> str:
        """What identifies the entity that has this name or alias."""
        key = name_key(name)
        return self.aliases.get(key, key)

    def annotate(self, corpus: Corpus) -> Corpus:
        if not self.settings.facts:
            return corpus
        names = self.entities.split("\n")
        keys = corpus.names.map(self.key)
        entity = keys.encode(names)
        head, tail = entity[corpus.candidates.head], entity[corpus.candidates.tail]
        pair = np.where((head >= 0) & (tail >= 0), head * np.int64(len(names)) + tail, -1)
        relations, found = self._label(corpus, pair, len(names))

        # With nothing found, the funnel should blame the facts and not a lack of candidates.
        familiar = (entity >= 0) | (self.settings.negatives == "all" or not found)
        if self.settings.negatives == "listed":
            familiar |= keys.test(self._listed.__contains__)
        judged = familiar[corpus.candidates.head] & familiar[corpus.candidates.tail]
        distinct = len(np.unique(self.facts, axis=0))
        counts = corpus.counts.copy()
        counts.update({"facts in the table": distinct, "facts found in the text": found})
        return replace(
            corpus,
            sentences=replace(corpus.sentences, labelled=np.ones(len(corpus), bool)),
            candidates=replace(
                corpus.candidates, weight=judged.astype(np.float32), origin=_from_table(judged)
            ),
            relations=replace(relations, origin=_from_table(relations)),
            unreachable=corpus.unreachable[:0],
            distant=True,
            counts=counts,
            skipped=corpus.skipped + Counter({UNKNOWN: int((~judged).sum())}),
        )

    @cached_property
    def _listed(self) -> dict[str, str]:
        """From the key of each name and alias in the table of names to that of its entity."""
        names = read_names(self.settings.names) if self.settings.names else []
        return {name_key(name.spelling): name_key(name.entity) for name in reversed(names)}

    def _keep(self, heads_then_tails: Symbols, relations: Symbols) -> None:
        head, tail = np.split(heads_then_tails.ids, 2)
        self.facts, self.relations = np.stack([head, relations.ids, tail], 1), relations.names
        self.entities = "\n".join(name.replace("\n", " ") for name in heads_then_tails.names)

    def _label(self, corpus: Corpus, pair: Ints, width: int) -> tuple[Relations, int]:
        """The relations of the candidates with these keys, and how many facts those express."""
        head, kind, tail = self.facts.astype(np.int64).T
        relation = Symbols(kind, self.relations)
        both_ways = np.flatnonzero(relation.encode(self.settings.symmetric) >= 0)
        keys = np.r_[head * width + tail, (tail * width + head)[both_ways]]
        order = np.argsort(keys, kind="stable")
        first, last = np.searchsorted(keys[order], pair), np.searchsorted(keys[order], pair + 1)
        entry = order[ranges(first, last - first)]
        candidate = np.repeat(np.arange(len(pair)), last - first)

        fact, turned = np.r_[np.arange(len(head)), both_ways][entry], entry >= len(head)
        pairs, types = corpus.candidates[candidate], corpus.mentions.type
        fits = _fit(
            types[np.where(turned, pairs.tail, pairs.head)], Symbols.of(self.head_types)[fact]
        )
        fits &= _fit(
            types[np.where(turned, pairs.head, pairs.tail)], Symbols.of(self.tail_types)[fact]
        )
        fact, kinds = fact[fits], len(relation.names)
        row, kind = np.divmod(np.unique(candidate[fits] * kinds + relation.ids[fact]), kinds)
        pairs = corpus.candidates[row]
        found = len(np.unique(keys[fact] * kinds + relation.ids[fact]))
        labels = Symbols(kind, relation.names).compact()
        return Relations(pairs.head, pairs.tail, labels), found


def _from_table(rows: Sized) -> Ints:
    return np.full(len(rows), Origin.TABLE, np.int8)


def _fit(found: Symbols, wanted: Symbols) -> Bools:
    types = Symbols.concat([Symbols.of([UNTYPED]), found, wanted]).map(broad_type)
    one, other = np.split(types.ids[1:], 2)
    fits: Bools = (one == other) | (one == types.ids[0]) | (other == types.ids[0])
    return fits
