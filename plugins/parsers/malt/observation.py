"""What the classifier sees of a configuration, after Zhang and Nivre (2011)."""

from typing import TypeAlias

import numpy as np

from relsift.core.data.columns import Ints
from relsift.plugins.parsers.malt.features import (
    BELOW,
    GUIDE,
    HEAD,
    LEFT,
    LEFT2,
    LEFT_TAGS,
    LEFTS,
    RIGHT,
    RIGHT2,
    RIGHT_TAGS,
    RIGHTS,
    coarse,
    compile_templates,
    fill,
)
from relsift.plugins.shared.compiled import inlined, subroutine
from relsift.plugins.shared.hashing import Hashes

Configuration: TypeAlias = tuple[int, int, int]

# s: stack; b: buffer; l, r: outermost dependents; -1, +1: neighbours in the sentence.
_SLOTS = "s0 s1 s2 b0 b1 b2 b3 s0l s0l2 s0r s0r2 b0l b0l2 s1l s0-1 s0+1 b0-1"
_MEASURES = "distance attached s0lefts s0rights b0lefts s0ltags s0rtags b0ltags s1ltags last hint"
_PLAIN = """
    attached last, s0.word, s0.tag attached, s0.word s0.tag, b0.word, b0.tag, b0.word b0.tag
    b1.word, b1.tag, b1.word b1.tag, b2.word, b2.tag, s1.word attached, s1.tag attached
    s0l.word, s0l.tag, s0r.word, s0r.tag, b0l.word, b0l.tag, s0l2.word, s0r2.word, b0l2.word
    s0.word b0.word, s0.tag b0.tag attached, s0.word s0.tag b0.tag, s0.tag b0.word b0.tag
    s0.suffix s0.tag b0.tag, s0.tag b0.suffix b0.tag, s0.suffix b0.suffix s0.tag b0.tag
    b0.tag b1.tag, b0.word b1.word, b0.word b1.tag, b0.tag b1.word, s0.tag b0.tag b1.word
    b0.tag b1.tag b2.tag, s0.tag b0.tag b1.tag, s0.tag b0.tag b1.tag b2.tag
    b0.tag b1.tag b2.tag b3.tag, s0.word b0.tag b1.tag, s0.tag b0.word b1.tag
    s1.tag s0.tag b0.tag attached, s2.tag s1.tag s0.tag b0.tag, s2.tag s1.tag s0.tag attached
    s1.word s0.tag b0.tag, s1.tag s0.tag b0.word, s1.tag s0.word b0.tag, s1.word b0.word
    s0.tag s0l.tag b0.tag, s0.tag s0r.tag b0.tag, s0.tag b0.tag b0l.tag
    s0.tag s0l.word b0.tag, s0.tag s0r.word b0.tag, s0.tag b0.tag b0l.word
    s0.word b0l.word, s0.tag b0l.word b0.word, s1.word b0l.word, s0l.word b0l.word s0.tag b0.tag
    s1.tag s0.tag b0l.word b0.tag, s1l.word b0l.word, s0.suffix b0l.word b0.suffix
    s0.tag s0l.tag s0l2.tag, s0.tag s0r.tag s0r2.tag, b0.tag b0l.tag b0l2.tag
    s0.tag b0.tag b0l.tag b0l2.word, s0.tag s0l2.word b0.tag
    s0.word distance, s0.tag distance, b0.word distance, b0.tag distance, s0.tag b0.tag distance
    s0.word s0rights, s0.tag s0rights, s0.word s0lefts, s0.tag s0lefts, b0.word b0lefts
    s0.tag s0ltags attached, s0.tag s0rtags, b0.tag b0ltags, s0.word s0rtags
    s0.tag b0.tag b0ltags, s0.tag s0ltags b0.tag attached, s0.tag s0ltags b0.tag b0ltags
    s1.tag s1ltags b0.tag b0ltags, s0.tag b0.tag attached last
    s0-1.tag s0.tag b0.tag, s0.tag s0+1.tag b0-1.tag b0.tag, s0.tag b0-1.word b0.tag
    s0-1.word s0.tag, s0+1.word s0.tag b0.tag
"""
_CLASSES = """
    s0.class s0.tag b0.tag, s0.tag b0.class b0.tag, s0.class b0.class, s0.class b0l.word
    s0.subclass s0.tag b0.tag, s0.tag b0.subclass b0.tag, s0.tag b0l.subclass b0.tag
    s0.class s0.tag, b0.class b0.tag, s0.subclass s0.tag, b0.subclass b0.tag
    b1.class b1.tag, b0.tag b1.subclass
"""
_GUIDED = """
    hint, hint attached, hint distance, hint b0.tag, hint attached s0.tag, hint s0.tag b0.tag
"""


def templates(classes: bool, guided: bool = False) -> Ints:
    """With word classes, and with the arcs of another parser as a guide."""
    return compile_templates(_PLAIN + _CLASSES * classes + _GUIDED * guided, _SLOTS, _MEASURES)


@subroutine
def observe(tree: Ints, words: Hashes, configuration: Configuration, atoms: Hashes) -> None:
    """Fill `atoms` with all that the templates may ask about."""
    s0, b0, b1 = configuration
    s1 = tree[s0, BELOW]
    measures = (
        coarse(b0 - s0),
        np.int64((tree[s0, HEAD] > 0) + 2 * (tree[s1, HEAD] > 0)),
        tree[s0, LEFTS],
        tree[s0, RIGHTS],
        tree[b0, LEFTS],
        tree[s0, LEFT_TAGS],
        tree[s0, RIGHT_TAGS],
        tree[b0, LEFT_TAGS],
        tree[s1, LEFT_TAGS],
        np.int64(b1 > len(words)) + np.int64(b0 + 1 < b1),
        8 * _guided_to(words, s0, s0, b0) + _guided_to(words, b0, s0, b0),
    )
    slots = (
        *(s0, s1, tree[s1, BELOW], b0, b1, b1 + 1, b1 + 2),
        *(tree[s0, LEFT], tree[s0, LEFT2], tree[s0, RIGHT], tree[s0, RIGHT2]),
        *(tree[b0, LEFT], tree[b0, LEFT2], tree[s1, LEFT], s0 - 1, s0 + 1, b0 - 1),
    )
    fill(atoms, measures, slots, words)


@inlined
def _guided_to(words: Hashes, word: int, s0: int, b0: int) -> int:
    """Where the guide has this word's head: nowhere, at the other, before, between or after."""
    head = word + np.int64(words[word - 1, GUIDE])
    if head == word:
        return 0
    return 1 if head in (s0, b0) else 2 + int(head > s0) + int(head > b0)
