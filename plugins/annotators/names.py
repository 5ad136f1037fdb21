"""The names that a model knows, and when their capitals count."""

from collections.abc import Collection, Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from relsift.core import Corpus, Symbols
from relsift.core.columns import Bools, fold
from relsift.core.tables import UNTYPED
from relsift.plugins.annotators.capitals import Capitals
from relsift.plugins.annotators.spans import Entities, compacted, each, how_many, sentence_of
from relsift.plugins.annotators.tables import Name, key_of, read_facts, read_names
from relsift.plugins.annotators.values import kind_of

if TYPE_CHECKING:
    from relsift.plugins.annotators.gazetteer import Gazetteer, Matches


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

    def find(self, capitals: Capitals, any_case: Collection[str]) -> Entities:
        """The longest matches. A name that has capitals must have them in the text too."""
        from relsift.plugins.annotators.gazetteer import longest

        matches = self._gazetteer.find(capitals.corpus)
        free = each(self.type, any_case.__contains__)[matches.name]
        matches = longest(matches[free | self._cased(matches, capitals)])
        rows, row = np.unique(matches.name, return_inverse=True)
        names = Symbols.of(self.entity[at] or self.spelling[at] for at in rows.tolist())
        return Entities(matches.start, matches.end, self.type[matches.name], names[row])

    def lower_case_types(self, capitals: Capitals) -> list[str]:
        """Types whose names the text mostly has in lower case, as with "Aspirin" in a table."""
        matches = self._gazetteer.find(capitals.corpus)
        matches = matches[~capitals.initial[matches.start]]
        found = self.type[np.unique(matches.name)].counts()
        cased = self.type[np.unique(matches.name[self._cased(matches, capitals)])].counts()
        return [
            name for name, n, m in zip(self.type.names, found, cased, strict=True) if 3 * m < 2 * n
        ]

    def spellings(self, name: str) -> list[str]:
        return self._alike.get(key_of(name), [])

    @cached_property
    def _alike(self) -> dict[str, list[str]]:
        """By the key of each spelling of an entity that has aliases, all its spellings."""
        groups: dict[str, list[str]] = {}
        for alias, entity in zip(self.spelling, self.entity, strict=True):
            if entity:
                groups.setdefault(entity, [entity]).append(alias)
        return {key_of(name): group for group in reversed(groups.values()) for name in group}

    @cached_property
    def _gazetteer(self) -> "Gazetteer":
        from relsift.plugins.annotators.gazetteer import Gazetteer

        return Gazetteer(self.spelling)

    def _cased(self, matches: "Matches", capitals: Capitals) -> Bools:
        spelling = compacted(Symbols(matches.name, self.spelling))
        telling = how_many(capitals.capital & ~capitals.doubtful, matches.start, matches.end) > 0
        bounds = capitals.corpus.offsets
        caseless = how_many(capitals.capital, bounds[:-1], bounds[1:]) == 0
        lower = each(spelling, lambda name: name == name.lower())
        fits: Bools = telling | lower | caseless[sentence_of(capitals.corpus, matches.start)]
        return fits


def listed_names(facts: Path | None, names: Path | None) -> tuple[list[Name], list[Name]]:
    """All the names of both tables, and those of the facts alone."""
    arguments = dict.fromkeys(
        Name(name, name, kind)
        for fact in (read_facts(facts) if facts else ())
        for name, kind in ((fact.head, fact.head_type), (fact.tail, fact.tail_type))
    )
    listed = [*(read_names(names) if names else ()), *arguments]
    keys, types = [key_of(name.entity) for name in listed], dict[str, str]()
    for key, name in zip(keys, listed, strict=True):
        if name.type != UNTYPED and fold(types.setdefault(key, name.type)) != fold(name.type):
            types[key] = UNTYPED  # Washington is listed as a person and as a place.
    typed = [
        Name(spelling, entity, types.get(key) or kind_of(spelling) or UNTYPED)
        for key, (spelling, entity, _) in zip(keys, listed, strict=True)
    ]
    return typed, list(arguments)


def marked_names(corpus: Corpus) -> list[Name]:
    """The mentions of an annotated corpus, each with its commonest type."""
    mentions = corpus.mentions
    if not len(mentions):
        return []
    spelled = Symbols.from_arrow(corpus.join(mentions.sentence, mentions.start, mentions.end))
    width = np.int64(len(mentions.type.names))
    pairs, counts = np.unique(spelled.ids * width + mentions.type.ids, return_counts=True)
    name, kind = np.divmod(pairs[np.argsort(-counts, kind="stable")], width)
    first = np.sort(np.unique(name, return_index=True)[1])
    spellings = Symbols(name[first], spelled.names).map(_one_line).tolist()
    types = Symbols(kind[first], mentions.type.names).map(_one_line).tolist()
    return list(map(Name, spellings, spellings, types))


def _one_line(text: str) -> str:
    return text.replace("\t", " ")
