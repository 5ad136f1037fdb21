"""Distant supervision (Mintz et al. 2009): a sentence with both names of a fact expresses it."""

import logging
from collections import Counter
from collections.abc import Callable, Sized
from dataclasses import replace
from functools import cached_property

import numpy as np

from relsift.core import (
    UNTYPED,
    Annotator,
    Corpus,
    Knowledge,
    Origin,
    Relations,
    Symbols,
    UserError,
)
from relsift.core.data.columns import Bools, Ints, equal_rows
from relsift.core.data.entity_types import broad_type
from relsift.plugins.annotators.settings import DistantSettings
from relsift.plugins.annotators.spans import flags_at
from relsift.plugins.annotators.values import Values, order_of, without_unit
from relsift.plugins.shared.names import name_key
from relsift.plugins.shared.relation_names import relation_key
from relsift.plugins.shared.tables import Fact, read_facts, read_names

log = logging.getLogger("relsift")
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
        self.described_symmetric: list[str] = []
        self._values = Values(settings.language, settings.dates)

    def fit(self, corpus: Corpus, seed: int) -> None:
        settings = self.settings
        self.aliases = {alias: key for alias, key in self._listed.items() if alias != key}
        described = settings.described_relations
        self.described_symmetric = [each.relation for each in described if each.symmetric]
        if settings.facts:
            self._keep_table(read_facts(settings.facts, [each.relation for each in described]))
        elif len(links := corpus.relations):
            names = corpus.names[np.r_[links.head, links.tail]].compact()
            self._keep(names.map(self._values.standard), links.type)
        known = set(map(relation_key, self.relations))
        known |= {relation_key(each.relation) for each in described}
        if known and (unknown := {s for s in settings.symmetric if relation_key(s) not in known}):
            problem = f"labeller.symmetric names '{min(unknown)}', which no fact has"
            raise UserError(problem, f"Choose from: {', '.join(sorted(self.relations))}.")

    def knowledge(self) -> Knowledge:
        names, relations = self.entities.split("\n"), self.relations
        facts = ((names[h], relations[r], names[t]) for h, r, t in self.facts.tolist())
        return Knowledge(facts, self.aliases.items(), self._symmetric)

    def forget(self, is_private: Callable[[str], bool]) -> list[str]:
        self.facts, self.entities, self.aliases = self.facts[:0], "", {}
        self.head_types, self.tail_types = [], []
        return []

    def annotate(self, corpus: Corpus) -> Corpus:
        settings = self.settings
        if not settings.facts:
            return corpus
        mention, entity = self._in_table(corpus)
        relations, found = self._label(corpus, mention, entity)

        # With nothing found, the funnel should blame the facts and not a lack of candidates.
        familiar = flags_at(mention, len(corpus.mentions)) | (
            settings.negatives == "all" or not found
        )
        if settings.negatives == "listed" and self._listed:
            familiar |= corpus.names.test(lambda name: name_key(name) in self._listed)
        judged = familiar[corpus.candidates.head] & familiar[corpus.candidates.tail]
        weight = np.where(judged, 1, settings.unknown_weight).astype(np.float32)
        counts = corpus.counts.copy()
        counts.update(
            {
                "facts in the table": len(np.unique(self.facts, axis=0)),
                "facts found in the text": found,
            }
        )
        return replace(
            corpus,
            sentences=replace(corpus.sentences, labelled=np.ones(len(corpus), bool)),
            candidates=replace(corpus.candidates, weight=weight, origin=_from_table(weight)),
            relations=replace(relations, origin=_from_table(relations)),
            unreachable=corpus.unreachable[:0],
            distant=True,
            counts=counts,
            skipped=corpus.skipped + Counter({UNKNOWN: int((weight == 0).sum())}),
        )

    def _key(self, name: str) -> str:
        """What identifies the entity that has this name or alias, or the value."""
        key = name_key(self._values.standard(name))
        return self.aliases.get(key, key)

    @property
    def _symmetric(self) -> tuple[str, ...]:
        """Those that the setting names or that are described so, as the facts spell them."""
        named = set(map(relation_key, [*self.settings.symmetric, *self.described_symmetric]))
        known = dict.fromkeys([*self.relations, *self.described_symmetric])
        return tuple(name for name in known if relation_key(name) in named)

    @cached_property
    def _listed(self) -> dict[str, str]:
        """From the key of each name and alias in the table of names to that of its entity."""
        names = read_names(self.settings.names) if self.settings.names else []
        return {name_key(name.spelling): name_key(name.entity) for name in reversed(names)}

    def _keep_table(self, table: list[Fact]) -> None:
        names = Symbols.of(name for fact in table for name in (fact.head, fact.tail))
        dates = self.settings.dates
        values = Values(
            self.settings.language, order_of(names.names) if dates == "unknown" else dates
        )
        if ambiguous := names[values.are_ambiguous(names)].compact().names:
            log.warning(
                "day and month could be swapped in %s of the table's dates, such as %s; they match "
                "only as spelled, unless dates=day_first or month_first",
                f"{len(ambiguous):,}",
                ambiguous[0],
            )
        # The names of a known negative stay known, which makes their pair a negative.
        rows = np.flatnonzero([fact.holds for fact in table])
        keys = names.map(lambda name: self._key(values.standard(name)))
        self._keep(
            keys[np.r_[2 * rows, 2 * rows + 1]], Symbols.of(table[row].relation for row in rows)
        )
        self.head_types = [table[row].head_type for row in rows]
        self.tail_types = [table[row].tail_type for row in rows]

    def _keep(self, heads_then_tails: Symbols, relations: Symbols) -> None:
        head, tail = np.split(heads_then_tails.ids, 2)
        self.facts, self.relations = np.stack([head, relations.ids, tail], 1), relations.names
        self.entities = "\n".join(name.replace("\n", " ") for name in heads_then_tails.names)

    def _in_table(self, corpus: Corpus) -> tuple[Ints, Ints]:
        """Each mention with each of the table's entities that it stands for, by any name."""
        table = {key: row for row, key in enumerate(self.entities.split("\n"))}
        mentions, entities = corpus.mentions, corpus.entities
        names, listed = mentions.name or corpus.spellings, np.flatnonzero(mentions.filled("listed"))
        both = Symbols.concat([names, names.map(without_unit)])
        rows = np.r_[
            both.map(self._key).encode(table),
            corpus.spellings[listed].compact().map(self._key).encode(table),
        ]
        keys = np.unique(
            (np.r_[entities, entities, entities[listed]] * len(table) + rows)[rows >= 0]
        )
        mention, row = equal_rows(entities, keys // len(table))
        return mention, keys[row] % len(table)

    def _label(self, corpus: Corpus, mention: Ints, entity: Ints) -> tuple[Relations, int]:
        """The candidates' relations, and how many facts those express."""
        head, kind, tail = self.facts.astype(np.int64).T
        relation, width = Symbols(kind, self.relations), self.entities.count("\n") + 1
        both_ways = np.flatnonzero(relation.encode(self._symmetric) >= 0)
        keys = np.r_[head * width + tail, (tail * width + head)[both_ways]]
        candidate, first = equal_rows(corpus.candidates.head, mention)
        row, second = equal_rows(corpus.candidates.tail[candidate], mention)
        match, entry = equal_rows(entity[first[row]] * width + entity[second], keys)
        candidate = candidate[row[match]]

        fact, turned = np.r_[np.arange(len(head)), both_ways][entry], entry >= len(head)
        pairs, types = corpus.candidates[candidate], corpus.mentions.type
        fits = _fit(
            types[np.where(turned, pairs.tail, pairs.head)], Symbols.of(self.head_types)[fact]
        )
        fits &= _fit(
            types[np.where(turned, pairs.head, pairs.tail)], Symbols.of(self.tail_types)[fact]
        )
        fits &= corpus.entities[pairs.head] != corpus.entities[pairs.tail]
        fact, kinds = fact[fits], len(relation.names)
        row, kind = np.divmod(np.unique(candidate[fits] * kinds + relation.ids[fact]), kinds)
        pairs = corpus.candidates[row]
        found = len(np.unique(keys[fact] * kinds + relation.ids[fact]))
        return Relations(pairs.head, pairs.tail, Symbols(kind, relation.names).compact()), found


def _from_table(rows: Sized) -> Ints:
    return np.full(len(rows), Origin.TABLE, np.int8)


def _fit(found: Symbols, wanted: Symbols) -> Bools:
    types = Symbols.concat([Symbols.of([UNTYPED]), found, wanted]).map(broad_type)
    one, other = np.split(types.ids[1:], 2)
    fits: Bools = (one == other) | (one == types.ids[0]) | (other == types.ids[0])
    return fits
