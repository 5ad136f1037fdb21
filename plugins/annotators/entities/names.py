"""The names that a model knows, and when their capitals count."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from relsift.core import Corpus, Symbols
from relsift.core.data.columns import Bools, Ints, among
from relsift.core.data.corpus import NONE
from relsift.core.data.entity_types import type_key
from relsift.core.data.tables import UNTYPED
from relsift.plugins.annotators.entities.capitals import Capitals
from relsift.plugins.annotators.spans import NamedSpans, count_within, sentence_of
from relsift.plugins.annotators.values import Values
from relsift.plugins.shared.descriptions import Description
from relsift.plugins.shared.names import name_key
from relsift.plugins.shared.relation_names import relation_key
from relsift.plugins.shared.tables import Fact, Name

if TYPE_CHECKING:
    from relsift.plugins.annotators.entities.gazetteer import Gazetteer, Matches


class NameList:
    """Of names that are spelled alike, the first counts."""

    def __init__(self, stored: list[str]) -> None:
        cells = "\t".join(stored).split("\t") if stored else []
        self.spelling, self.entity, self.type = cells[0::3], cells[1::3], Symbols.of(cells[2::3])

    @staticmethod
    def stored(names: Iterable[Name]) -> list[str]:
        """Each name as a line of three cells. The entity is left out where it is the spelling."""
        lines = (f"{name}\t{entity * (entity != name)}\t{kind}" for name, entity, kind in names)
        return list(dict.fromkeys(lines))

    def find(self, capitals: Capitals, any_case: Collection[str]) -> NamedSpans:
        """The longest matches. A name that has capitals must have them in the text too."""
        from relsift.plugins.annotators.entities.gazetteer import longest

        if not self.spelling or not len(matches := self._gazetteer.find(capitals.corpus)):
            return NamedSpans(NONE, NONE, self.type[NONE], Symbols.of([]))
        matches = self._as_cased(matches, capitals)
        free = self.type.among(any_case)[matches.name]
        matches = longest(matches[free | self._cased(matches, capitals)])
        names = _selected(matches.name, lambda at: self.entity[at] or self.spelling[at])
        return NamedSpans(matches.start, matches.end, self.type[matches.name], names)

    def lower_case_types(self, capitals: Capitals) -> list[str]:
        """Types whose names the text mostly has in lower case, as with "Aspirin" in a table."""
        matches = self._as_cased(self._gazetteer.find(capitals.corpus), capitals)
        matches = matches[~capitals.initial[matches.start]]
        found = self.type[np.unique(matches.name)].counts()
        cased = self.type[np.unique(matches.name[self._cased(matches, capitals)])].counts()
        return [
            name for name, n, m in zip(self.type.names, found, cased, strict=True) if 3 * m < 2 * n
        ]

    @cached_property
    def _gazetteer(self) -> "Gazetteer":
        from relsift.plugins.annotators.entities.gazetteer import Gazetteer

        return Gazetteer(self.spelling)

    @cached_property
    def _twins(self) -> Ints:
        """[2, names]: the first name of like spelling that is in lower case, and that is not."""
        alike, rows = self._gazetteer.first_alike, np.arange(len(self.spelling))
        lower = np.array([name == name.lower() for name in self.spelling], bool)
        twins = np.stack([rows, rows])
        for twin, chosen in zip(twins, (rows[lower][::-1], rows[~lower][::-1]), strict=True):
            twin[alike[chosen]] = chosen
        return twins

    def _as_cased(self, matches: "Matches", capitals: Capitals) -> "Matches":
        """Where a table has both "Heparin" and "heparin", each match takes the one like it."""
        cased = count_within(capitals.capital & ~capitals.initial, matches.start, matches.end) > 0
        written = count_within(capitals.capital, matches.start, matches.end) > 0
        name = np.where(
            written & ~cased, matches.name, self._twins[cased.astype(int), matches.name]
        )
        return replace(matches, name=name)

    def _cased(self, matches: "Matches", capitals: Capitals) -> Bools:
        spelling = _selected(matches.name, self.spelling.__getitem__)
        informative = (
            count_within(capitals.capital & ~capitals.doubtful, matches.start, matches.end) > 0
        )
        bounds = capitals.corpus.offsets
        caseless = count_within(capitals.capital, bounds[:-1], bounds[1:]) == 0
        lower = spelling.test(lambda name: name == name.lower())
        fits: Bools = informative | lower | caseless[sentence_of(capitals.corpus, matches.start)]
        return fits


def _selected(rows: Ints, name: Callable[[int], str]) -> Symbols:
    """The names at some rows of a long list, in a time that does not depend on its length."""
    return Symbols.of(map(name, rows.tolist()))


def listed_names(
    facts: Sequence[Fact], names: Sequence[Name], values: Values
) -> tuple[list[Name], list[Name]]:
    """All the names of both tables, and those of the facts alone."""
    arguments = dict.fromkeys(
        Name(name, name, kind)
        for fact in facts
        for name, kind in ((fact.head, fact.head_type), (fact.tail, fact.tail_type))
    )
    listed = [*names, *arguments]
    keys, types = [name_key(name.entity) for name in listed], dict[str, str]()
    for key, name in zip(keys, listed, strict=True):
        if name.type != UNTYPED and type_key(types.setdefault(key, name.type)) != type_key(
            name.type
        ):
            types[key] = UNTYPED  # Washington is listed as a person and as a place.
    typed = [
        Name(spelling, entity, types.get(key) or values.kind_of(spelling) or UNTYPED)
        for key, (spelling, entity, _) in zip(keys, listed, strict=True)
    ]
    return typed, list(arguments)


def typed_as_described(facts: Sequence[Fact], described: Sequence[Description]) -> list[Fact]:
    """The facts, with the types that their relations have, where those leave no choice."""
    by_key = {relation_key(each.relation): each for each in described}

    def typed(fact: Fact) -> Fact:
        each = by_key.get(relation_key(fact.relation), Description(""))
        sides = (fact.head_type, each.head_types), (fact.tail_type, each.tail_types)
        head, tail = (to[0] if own == UNTYPED and len(to) == 1 else own for own, to in sides)
        return fact._replace(head_type=head, tail_type=tail)

    return list(map(typed, facts) if described else facts)


def typed_by_role(facts: Sequence[Fact], names: Sequence[Name]) -> list[Fact]:
    """The facts, with a type such as `causes_head` for each side whose names are untyped terms.

    Names with capitals get their types from the recogniser, which knows no terms in lower case.
    """
    typed = {name_key(name.spelling) for name in names if name.type != UNTYPED}
    terms: dict[str, list[bool]] = defaultdict(list)
    for fact in facts:
        for side, name in (("head", fact.head), ("tail", fact.tail)):
            terms[f"{fact.relation}_{side}"].append(
                name[0].islower() and name_key(name) not in typed
            )
    roles = {role for role, lower in terms.items() if 2 * sum(lower) > len(lower)}
    if not roles:
        return list(facts)
    first: dict[str, str] = {}

    def type_of(name: str, given: str, role: str) -> str:
        return first.setdefault(name, role) if given == UNTYPED and role in roles else given

    return [
        fact._replace(
            head_type=type_of(fact.head, fact.head_type, f"{fact.relation}_head"),
            tail_type=type_of(fact.tail, fact.tail_type, f"{fact.relation}_tail"),
        )
        for fact in facts
    ]


def marked_names(corpus: Corpus) -> list[Name]:
    """The mentions of an annotated corpus, each with its commonest type."""
    mentions = corpus.mentions
    if not len(mentions):
        return []
    spelled = corpus.spellings
    width = np.int64(len(mentions.type.names))
    pairs, counts = np.unique(spelled.ids * width + mentions.type.ids, return_counts=True)
    name, kind = np.divmod(pairs[np.argsort(-counts, kind="stable")], width)
    first = np.sort(np.unique(name, return_index=True)[1])
    spellings = Symbols(name[first], spelled.names).map(_one_line).tolist()
    types = Symbols(kind[first], mentions.type.names).map(_one_line).tolist()
    return list(map(Name, spellings, spellings, types))


def _one_line(text: str) -> str:
    return text.replace("\t", " ")


def reliable(names: list[Name], capitals: Capitals, marked: NamedSpans) -> list[Name]:
    """Those names that the annotators marked in most of the places where they stand."""
    if not names:
        return []
    found = NameList(NameList.stored(names)).find(capitals, ())
    width = np.int64(len(capitals.form) + 1)
    right = among(found.start * width + found.end, marked.start * width + marked.end)
    share = dict(
        zip(found.name.names, np.bincount(found.name.ids, right) / found.name.counts(), strict=True)
    )
    return [name for name in names if share.get(name.entity, 0) > 0.5]
