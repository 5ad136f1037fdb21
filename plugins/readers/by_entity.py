"""For formats whose facts tie entities of a whole document: labelling the sentences' mentions."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import permutations
from typing import TypeVar

from relsift.core import Relation
from relsift.core.data.corpus import MAX_MENTIONS
from relsift.plugins.readers.standoff import ACROSS

Concept = TypeVar("Concept", bound=Hashable)


def label(
    sentences: Iterable[Sequence[Iterable[Concept]]],
    facts: Iterable[tuple[Concept, str, Concept]],
    skipped: Counter[str],
) -> tuple[list[list[Relation]], list[tuple[Concept, str, Concept]]]:
    """Each sentence's relations, by its mentions' entities; and those that no sentence has."""
    kinds = defaultdict(list)
    for one, kind, other in dict.fromkeys(facts):
        kinds[one, other].append(kind)
    labels, found = list[list[Relation]](), set[tuple[Concept, Concept]]()
    for mentions in sentences:
        entities = [(row, entity) for row, each in enumerate(mentions) for entity in each]
        labels.append([])
        for (head, one), (tail, other) in permutations(entities[: 2 * MAX_MENTIONS], 2):
            if head != tail and (one, other) in kinds:
                found.add((one, other))
                labels[-1] += (Relation(head, tail, kind) for kind in kinds[one, other])
    across = [
        (h, kind, t) for (h, t), listed in kinds.items() if (h, t) not in found for kind in listed
    ]
    skipped[ACROSS] += len(across)
    return [list(dict.fromkeys(relations)) for relations in labels], across
