"""Feature templates, and the partial tree that they look at.

A template such as "s0.tag b0.word distance" joins up to four atoms. An atom is an attribute of
the word in a slot, or a measure of the whole situation.
"""

from typing import Any

import numpy as np

from relsift.core.data.columns import Ints
from relsift.plugins.shared.compiled import inlined, subroutine
from relsift.plugins.shared.hashing import Hashes, multilinear
from relsift.plugins.shared.linear import place

# The columns of `words`, [tokens, attributes]. The last three need unlabelled text. The guide is
# how far to the right another parser has the word's head.
ATTRIBUTES = ("word", "tag", "suffix", "class", "subclass", "guide")
TAG, GUIDE = ATTRIBUTES.index("tag"), ATTRIBUTES.index("guide")

# The columns of `tree`, [words of a sentence + 1, FIELDS]. Row 0 stands for no word, and is 0.
# LEFT is the outermost dependent on that side so far, and LEFT2 the one before it.
HEAD, BELOW, LEFT, LEFT2, LEFTS, LEFT_TAGS, RIGHT, RIGHT2, RIGHTS, RIGHT_TAGS = range(10)
FIELDS = 10
ATOMS = 256  # Templates name them by a byte.

_WIDTH = len(ATTRIBUTES)


def compile_templates(text: str, slots: str, measures: str) -> Ints:
    """[templates, 4]: rows of `atoms`, which holds a 0, the measures, and the slots' attributes."""
    attributes = [f"{slot}.{attribute}" for slot in slots.split() for attribute in ATTRIBUTES]
    names = ["", *measures.split(), *attributes]
    templates = [template.split() for template in text.replace("\n", ",").split(",")]
    padded = [atoms + [""] * (4 - len(atoms)) for atoms in templates if atoms]
    return np.array([[names.index(atom) for atom in atoms] for atoms in padded], np.uint8)


@inlined
def fill(atoms: Hashes, measures: tuple[Any, ...], slots: tuple[int, ...], words: Hashes) -> None:
    """`words` are those of one sentence. Slots count them from 1, and may lie outside it."""
    at = 1
    for measure in measures:
        atoms[at] = measure
        at += 1
    for word in slots:
        for attribute in range(_WIDTH):
            atoms[at + attribute] = words[word - 1, attribute] if 0 < word <= len(words) else 0
        at += _WIDTH


@subroutine
def locate(templates: Ints, atoms: Hashes, table_size: int, places: Hashes) -> None:
    """Each template's feature, by multilinear hashing."""
    for t in range(len(templates)):
        places[t] = place(multilinear(t, atoms, templates, t), table_size)


@subroutine
def attach(tree: Ints, words: Hashes, head: int | np.int64, dependent: int) -> None:
    """Add an arc that is longer than the head's others on that side."""
    side = 0 if dependent < head else RIGHT - LEFT
    tree[dependent, HEAD] = head
    tree[head, side + LEFT2] = tree[head, side + LEFT]
    tree[head, side + LEFT] = dependent
    tree[head, side + LEFTS] += 1
    tree[head, side + LEFT_TAGS] |= 1 << np.int64(words[dependent - 1, TAG]) % 63


@inlined
def coarse(distance: int) -> int:
    """A distance's class, from 0 to 7."""
    return distance if distance < 5 else 5 if distance < 8 else 6 if distance < 13 else 7
