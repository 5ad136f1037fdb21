"""For formats that give names and no offsets: finding those in the sentence."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from unicodedata import normalize

from relsift.core import Mention, Relation
from relsift.core.data.corpus import MAX_MENTIONS
from relsift.core.data.tables import UNTYPED
from relsift.plugins.readers.pairs import closest, relations_of

NAMES_NOT_FOUND = "entities whose name is not in their sentence"
FACTS_NOT_FOUND = "relations with a name that is not in their sentence"


def locate(
    text: str,
    types: Mapping[str, str],
    triples: Iterable[tuple[str, str, str]],
    skipped: Counter[str],
) -> tuple[list[Mention], list[Relation], None, list[str]]:
    """One mention for each name, so that no other occurrence of a fact passes for a negative.

    That is the occurrence closest to the other name of its first relation, or else the first.
    The result is the annotations of a `MarkedText`.
    """
    triples = [
        (triple[2 * each.head], each.type, triple[2 * each.tail])
        for triple in triples
        for each in relations_of(triple[1])
    ]
    names = dict.fromkeys([*types, *(name for triple in triples for name in triple[::2])])
    bare = _unaccented(text)
    places = {name: _occurrences(*bare, name, types.get(name, UNTYPED)) for name in names}
    everywhere = [mention for found in places.values() for mention in found]
    for name, found in places.items():  # York is not meant in "New York", if it stands alone too.
        places[name] = [each for each in found if not _nested(each, everywhere)] or found

    located = [triple for triple in triples if places[triple[0]] and places[triple[2]]]
    for head, _, tail in located:
        places[head], places[tail] = ([each] for each in closest(places[head], places[tail]))
    index = {name: row for row, name in enumerate(filter(places.__getitem__, names))}
    skipped[NAMES_NOT_FOUND] += len(names) - len(index)
    skipped[FACTS_NOT_FOUND] += len(triples) - len(located)
    relations = [Relation(index[head], index[tail], kind) for head, kind, tail in located]
    lost = [triple[1] for triple in triples if triple not in located]
    return [places[name][0] for name in index], relations, None, lost


def _unaccented(text: str) -> tuple[str, Sequence[int]]:
    """The text without accents, as CoType gives its names, and where each character came from."""
    if text.isascii():
        return text, range(len(text) + 1)
    parts = ((at, part) for at, char in enumerate(text) for part in normalize("NFD", char))
    kept = [(at, part) for at, part in parts if not "\u0300" <= part <= "\u036f"]
    return "".join(part for _, part in kept), [*(at for at, _ in kept), len(text)]


def _occurrences(text: str, origin: Sequence[int], name: str, type: str) -> list[Mention]:
    """As whole words if there are any such; scripts without spaces have none."""
    name = _unaccented(name.strip())[0]
    spans, start = list[tuple[int, int]](), text.find(name)
    while name and start >= 0 and len(spans) < MAX_MENTIONS:
        spans.append((start, start + len(name)))
        start = text.find(name, start + 1)
    whole = [
        (a, b) for a, b in spans if not (text[a - 1 : a].isalnum() or text[b : b + 1].isalnum())
    ]
    return [Mention(origin[a], origin[b], type) for a, b in whole or spans]


def _nested(inner: Mention, others: list[Mention]) -> bool:
    return any(o.start <= inner.start and inner.end <= o.end and o[:2] != inner[:2] for o in others)
