"""Labels for the arcs of finished trees, where a word's own dependents can all be seen."""

import numpy as np

from relsift.core import Symbols, Trees
from relsift.core.data.columns import Floats, Ints
from relsift.core.run.threads import in_shares
from relsift.plugins.parsers.malt.features import (
    ATOMS,
    BELOW,
    FIELDS,
    HEAD,
    LEFT,
    LEFT2,
    LEFT_TAGS,
    RIGHT,
    RIGHT_TAGS,
    attach,
    coarse,
    compile_templates,
    fill,
    locate,
)
from relsift.plugins.shared.compiled import kernel, subroutine
from relsift.plugins.shared.hashing import Hashes
from relsift.plugins.shared.linear import Classifier, Learner, best, hinge_step, limited, score

PLACES = 1 << 21
EPOCHS = 5
RATE = 0.1
ROOT = 0  # The first class is the root's label, and no other word's.

# d: dependent; h: its head; g: the head's; i: the sibling next inward; l, r: outermost dependents.
_FEATURES = compile_templates(
    """
    d.word side, d.tag side, d.suffix side, h.word side, d.word h.word side
    d.tag h.tag side, d.word h.tag side, d.tag h.word side, d.suffix d.tag h.tag side
    d.tag h.suffix h.tag side, d.tag h.tag distance, d.word h.tag distance
    d.tag h.tag g.tag side, d.tag h.tag hside side, d.tag dltags h.tag side, d.tag drtags side
    dl.word d.tag h.tag side, dl2.word d.tag side, dl.word d.word, dl.word h.word
    dl.tag dl2.tag d.tag h.tag, dr.word d.tag side, d.tag hltags h.tag side, d.tag hrtags side
    i.tag d.tag h.tag side, i.word d.tag h.suffix side, hl.word d.tag h.tag side
    hr.tag d.tag h.word side, d-1.word d.tag h.tag, d+1.word d.tag h.tag
    d-1.tag d.tag d+1.tag h.tag, h-1.word h.suffix d.tag side, d.word h.suffix side
    """,
    slots="d h g i dl dl2 dr hl hr d-1 d+1 h-1",
    measures="side hside distance dltags drtags hltags hrtags",
)


def train(words: Hashes, offsets: Ints, gold: Trees, seed: int) -> Classifier:
    """Learn the labels of a treebank's arcs."""
    is_root = gold.head == 0
    given = gold.deprel or Symbols(is_root.astype(np.int32), ["dep", "root"])
    root = given.names[given[is_root].counts().argmax()]
    others = sorted(set(given[~is_root].tolist()) - {root}) or ["dep"]
    classes = limited([root, *others], "labels")
    task = words, offsets, gold.head, given.encode(classes), len(classes), _FEATURES
    random, learner, step = np.random.default_rng(seed), Learner.of(PLACES), 0
    for _ in range(EPOCHS):
        step = _pass(*task, random.permutation(len(offsets) - 1), learner.weights, learner, step)
    return Classifier.averaged(classes, learner, step)


def label(words: Hashes, offsets: Ints, heads: Ints, labeller: Classifier) -> Symbols:
    """The label of each word's arc."""
    found = np.full(len(heads), ROOT, np.int32)
    task = words, offsets, heads, found, len(labeller.classes), _FEATURES
    sentences, weights = np.arange(len(offsets) - 1), labeller.weights
    in_shares(lambda a, b: _pass(*task, sentences[a:b], weights, None, 0), len(sentences))
    return Symbols(found, labeller.classes)


@subroutine
def _tree_of(words: Hashes, heads: Ints) -> Ints:
    """Here a word's BELOW is its sibling next inward."""
    tree = np.zeros((len(words) + 1, FIELDS), np.int64)
    for word in range(len(words), 0, -1):
        head = np.int64(heads[word - 1])
        if word < head:
            tree[word, BELOW] = tree[head, LEFT]
            attach(tree, words, head, word)
    for word in range(1, len(words) + 1):
        head = np.int64(heads[word - 1])
        if 0 < head < word:
            tree[word, BELOW] = tree[head, RIGHT]
            attach(tree, words, head, word)
    return tree


@subroutine
def _observe(tree: Ints, words: Hashes, d: int, atoms: Hashes) -> None:
    h = tree[d, HEAD]
    g = tree[h, HEAD]
    measures = (
        np.int64(d < h),
        np.int64(g > 0) + np.int64(g > h),
        2 * coarse(abs(h - d)) + np.int64(d < h),
        *(tree[d, LEFT_TAGS], tree[d, RIGHT_TAGS], tree[h, LEFT_TAGS], tree[h, RIGHT_TAGS]),
    )
    slots = (
        *(d, h, g, tree[d, BELOW], tree[d, LEFT], tree[d, LEFT2], tree[d, RIGHT]),
        *(tree[h, LEFT], tree[h, RIGHT], d - 1, d + 1, h - 1),
    )
    fill(atoms, measures, slots, words)


@kernel
def _pass(
    words: Hashes,
    offsets: Ints,
    heads: Ints,
    labels: Ints,
    count: int,
    features: Ints,
    order: Ints,
    weights: Ints | Floats,
    learner: Learner | None,
    step: int,
) -> int:
    """Set the `labels` of some sentences or, with the `learner` of the weights, learn them."""
    atoms, places = np.zeros(ATOMS, np.uint64), np.zeros(len(features), np.uint64)
    scores, allowed = np.zeros(count, np.float32), np.ones(count, np.bool_)
    allowed[ROOT] = count == 1
    for s in order:
        sentence = words[offsets[s] : offsets[s + 1]]
        tree = _tree_of(sentence, heads[offsets[s] : offsets[s + 1]])
        for word in range(1, len(tree)):
            if not tree[word, HEAD]:
                continue
            _observe(tree, sentence, word, atoms)
            locate(features, atoms, len(weights), places)
            score(weights, places, scores)
            right = labels[offsets[s] + word - 1]
            if learner is None:
                labels[offsets[s] + word - 1] = best(scores, allowed)
            elif right > ROOT:
                allowed[right] = False
                wrong = best(scores, allowed)
                hinge_step(learner, places, scores, right, wrong, step, RATE)
                allowed[right] = True
                step += 1
    return step
