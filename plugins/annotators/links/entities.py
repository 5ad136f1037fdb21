"""The entities of each document: which of its names belong together."""

from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from relsift.core import UNTYPED, Symbols
from relsift.core.data.columns import Bools, Ints, changes, offsets_of
from relsift.core.data.entity_types import BUILT_IN, broad_type, type_key
from relsift.plugins.annotators import english
from relsift.plugins.annotators.links.abbreviations import initials
from relsift.plugins.shared.compiled import kernel, subroutine
from relsift.plugins.shared.names import name_key

KINDS = [*BUILT_IN, type_key(UNTYPED)]
PERSON, ORGANIZATION, PLACE, DATE, NUMBER, OTHER, UNKNOWN = range(len(KINDS))
_SUFFIXES = {name_key(word) for word in english.NAME_ENDINGS | {"II", "III", "IV", ","}}
_SONS = {"jr", "sr", "ii", "iii", "iv"}
_SEVERAL_WORDS, _IS_SON, _HAS_COMMON_START, _IS_ACRONYM = 1, 2, 4, 8


class Names(NamedTuple):
    """What links go by. The keys of a name are its initials, its acronym, and then its words."""

    keys: Ints
    offsets: Ints  # [names + 1]
    flags: Ints
    length: Ints  # in characters

    @classmethod
    def of(cls, names: list[str]) -> "Names":
        keys, flags = zip(*map(_described, names), strict=True)
        counts, length = (np.fromiter(map(len, each), np.int64) for each in (keys, names))
        ids = Symbols.of(chain.from_iterable(keys)).ids
        return cls(ids, offsets_of(counts), np.array(flags), length)


class Entities(NamedTuple):
    """Each stands for the mentions of a document that have one key."""

    first: Ints  # its first mention, whose name it has
    type: Ints  # the commonest among its mentions
    offsets: Ints  # [documents + 1]


def kinds_of(types: Symbols) -> Ints:
    """For each name of a type, its place among `KINDS`; or a number beyond, if it is near none."""
    kinds = Symbols.of([*KINDS, *map(broad_type, types.names)])
    return kinds.ids[len(KINDS) :].astype(np.int64)


def grouped(keys: Ints, types: Symbols, documents: Ints) -> tuple[Ints, Entities]:
    """Each mention's entity, and the entities. `documents` are offsets among the mentions."""
    entity, latest = np.empty(len(keys), np.int64), np.full(keys.max() + 1, -1)
    _number(keys.astype(np.int64), documents, latest, entity)
    first = np.flatnonzero(changes(np.maximum.accumulate(entity)))
    width, own = len(types.names), types.ids
    votes = np.bincount(entity * width + own)[entity * width + own]
    order = np.lexsort((-votes, entity))
    commonest = own[order[changes(entity[order])]]
    return entity, Entities(first, commonest, first.searchsorted(documents))


def fullest(names: Symbols, kind: Ints, listed: Bools, documents: Ints) -> Ints:
    """For each entity, the fullest one of its document of which it is a short form, or itself."""
    described, fuller = Names.of(names.names), np.arange(len(names))
    room = int(np.diff(described.offsets)[names.ids].sum())
    newest, entries = np.full(len(described.keys), -1), np.empty((room, 2), np.int64)
    _find_fuller(described, names.ids, kind, listed, documents, newest, entries, fuller)
    while (fuller[fuller] != fuller).any():
        fuller = fuller[fuller]
    return fuller


@lru_cache(maxsize=1 << 15)
def _described(name: str) -> tuple[tuple[str, ...], int]:
    """A name's keys, without those of "The", "Inc." and the like; and its flags."""
    written, bare = name.split(), name[4:] if name.startswith(("The ", "the ")) else name
    words = list(map(name_key, bare.replace(",", " ").split()))
    flags = _IS_ACRONYM if bare.isupper() and len(bare) > 1 else 0
    if not _SUFFIXES.isdisjoint(words):
        words = [word for word in words if word not in _SUFFIXES]
        flags |= 0 if _SONS.isdisjoint(map(name_key, written)) else _IS_SON
    acronym = name_key(bare) if flags & _IS_ACRONYM else ""
    if len(written) < 2:
        return ("", acronym, *words), flags
    flags |= _SEVERAL_WORDS | (0 if english.NAME_STARTS.isdisjoint(written) else _HAS_COMMON_START)
    return (initials(name).lower(), acronym, *words), flags


@kernel
def _number(keys: Ints, documents: Ints, latest: Ints, entity: Ints) -> None:
    """Number the keys of each document as they come. `latest` has each one's last mention."""
    count = 0
    for document in range(len(documents) - 1):
        for mention in range(documents[document], documents[document + 1]):
            before, latest[keys[mention]] = latest[keys[mention]], mention
            is_new = before < documents[document]
            entity[mention], count = count if is_new else entity[before], count + is_new


@kernel
def _find_fuller(
    names: Names,
    name: Ints,
    kind: Ints,
    listed: Bools,
    documents: Ints,
    newest: Ints,
    entries: Ints,
    fuller: Ints,
) -> None:
    """`entries` chain the entities that have a key, as (entity, next entry), from `newest`."""
    keys, offsets, flags, length = names
    used = 0
    for document in range(len(documents) - 1):
        start, stop, oldest = documents[document], documents[document + 1], used
        for entity in range(stop - 1, start - 1, -1):
            first, last = offsets[name[entity]], offsets[name[entity] + 1]
            if flags[name[entity]] & _SEVERAL_WORDS and last > first + 2:
                for at in range(first, last):
                    if at != first + 1:
                        entries[used, 0], entries[used, 1] = entity, newest[keys[at]]
                        newest[keys[at]], used = used, used + 1
        for short in range(start, stop):
            first_word = offsets[name[short]] + 2
            entry = newest[keys[first_word]] if first_word < offsets[name[short] + 1] else -1
            while entry >= oldest:
                other, entry = entries[entry, 0], entries[entry, 1]
                if length[name[other]] > length[name[short]] and _is_short_for(
                    names, name[short], kind[short], listed[short], name[other], kind[other]
                ):
                    fuller[short] = other
                    break


@subroutine
def _is_short_for(
    names: Names, short: int, kind: int, listed: bool, full: int, full_kind: int
) -> bool:
    """Whether a name is the surname, the first words or the acronym of a longer one."""
    keys, offsets, flags, _ = names
    words, own = keys[offsets[full] + 2 : offsets[full + 1]], keys[offsets[short] + 2 :]
    size = offsets[short + 1] - offsets[short] - 2
    starts = ends = size <= len(words)
    for at in range(min(size, len(words))):
        starts &= own[at] == words[at]
        ends &= own[size - 1 - at] == words[len(words) - 1 - at]
    alike, shorter = kind in (full_kind, UNKNOWN), size < len(words)
    may_be_part = (alike or not listed) and not flags[short] & _IS_SON
    given = alike and own[0] == words[0] and (size == 1 or own[size - 1] == words[-1])
    if full_kind == PERSON and may_be_part and shorter and (ends or given):
        return True
    surname = ends and size == 1 and not flags[full] & _HAS_COMMON_START  # not York for New York
    if full_kind == UNKNOWN and may_be_part and surname:
        return True
    if full_kind == ORGANIZATION and starts and (alike or (kind in (OTHER, PERSON) and not listed)):
        return True
    return bool(flags[short] & _IS_ACRONYM and keys[offsets[short] + 1] == keys[offsets[full]])
