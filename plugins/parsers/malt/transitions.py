"""Arc-eager parsing (Nivre 2003) with the tree constraint (Nivre and Fernández-González 2014).

A configuration is (top, front, unread): the top of the stack, whose other words are linked by
`tree[:, BELOW]`, and a buffer of `front` and the words from `unread` on. When the input ends, a
word that is still headless goes back into the buffer, so the result is always one tree.

Training follows the parser's own mistakes, and asks a dynamic oracle for the best way on from
there (Goldberg and Nivre 2012). Gold trees need not be projective: the cheapest moves are right.
"""

from collections.abc import Sequence

import numpy as np

from relsift.core.data.columns import Bools, Floats, Ints
from relsift.core.run.threads import in_shares
from relsift.plugins.parsers.malt.features import ATOMS, BELOW, FIELDS, HEAD, attach, locate
from relsift.plugins.parsers.malt.observation import Configuration, observe
from relsift.plugins.shared.compiled import inlined, kernel, subroutine
from relsift.plugins.shared.hashing import Hashes
from relsift.plugins.shared.linear import Classifier, Learner, best, drop_out, hinge_step

MOVES = ["shift", "right-arc", "left-arc", "reduce"]
SHIFT, RIGHT_ARC, LEFT_ARC, REDUCE = range(4)
PLACES = 1 << 22
RATE = 0.05
DROPOUT = 0.1


def train(
    words: Hashes, offsets: Ints, gold: Ints, features: Ints, passes: Sequence[Ints], seed: int
) -> Classifier:
    """Each pass lists sentences, which are shuffled. In the first, the oracle leads."""
    random, learner, step = np.random.default_rng(seed), Learner.of(PLACES), 0
    for number, sentences in enumerate(passes):
        order = random.permutation(sentences)
        step = _train(words, offsets, gold, features, order, learner, step, number > 0)
    return Classifier.averaged(MOVES, learner, step)


def parse(words: Hashes, offsets: Ints, features: Ints, moves: Classifier) -> Ints:
    """Each word's head, by greedy moves."""
    heads = np.empty(len(words), np.int32)
    in_shares(
        lambda a, b: _parse(words, offsets[a : b + 1], features, moves.weights, heads),
        len(offsets) - 1,
    )
    return heads


@inlined
def _weigh(weights: Ints | Floats, places: Hashes, scores: Floats) -> None:
    """`linear.score` for four classes, whose sums stay in registers."""
    shift = right = left = reduce = np.float32(0)
    for feature in range(len(places)):
        start = places[feature]
        shift += weights[start + np.uint64(SHIFT)]
        right += weights[start + np.uint64(RIGHT_ARC)]
        left += weights[start + np.uint64(LEFT_ARC)]
        reduce += weights[start + np.uint64(REDUCE)]
    scores[SHIFT], scores[RIGHT_ARC], scores[LEFT_ARC], scores[REDUCE] = shift, right, left, reduce


@inlined
def _allow(tree: Ints, configuration: Configuration, length: int, legal: Bools) -> None:
    top, _, unread = configuration
    legal[SHIFT] = unread <= length
    legal[RIGHT_ARC] = True
    legal[LEFT_ARC] = tree[top, HEAD] == 0
    legal[REDUCE] = tree[top, HEAD] > 0


@subroutine
def _move(tree: Ints, words: Hashes, configuration: Configuration, move: int) -> Configuration:
    """The next configuration that has a choice. In the last one, the stack is empty."""
    top, front, unread = configuration
    if move == LEFT_ARC:
        attach(tree, words, front, top)
    elif move == RIGHT_ARC:
        attach(tree, words, top, front)
    if move in (LEFT_ARC, REDUCE):
        top = tree[top, BELOW]
    elif unread <= len(words):
        tree[front, BELOW] = top
        top, front, unread = front, unread, unread + 1
    else:
        while tree[top, HEAD]:
            top = tree[top, BELOW]
        top, front = tree[top, BELOW], top
    if top == 0 and unread <= len(words):
        tree[front, BELOW] = 0
        top, front, unread = front, unread, unread + 1
    return top, front, unread


@subroutine
def _costs(tree: Ints, gold: Ints, configuration: Configuration, costs: Ints) -> None:
    """How many gold arcs each move puts out of reach. The root's head comes after the last word."""
    top, front, unread = configuration
    top_head, front_head = gold[top - 1], gold[front - 1]
    awaited = np.int64(front_head == top)  # dependents of the top that are in the buffer
    for word in range(unread, len(gold) + 1):
        awaited += gold[word - 1] == top
    waiting = head_on_stack = 0  # of the front's dependents, and of its head
    word = top
    while word:
        waiting += gold[word - 1] == front and tree[word, HEAD] == 0
        head_on_stack += word == front_head
        word = tree[word, BELOW]
    elsewhere = front_head != top and (head_on_stack > 0 or not 0 < front_head < unread)
    costs[SHIFT] = waiting + head_on_stack
    costs[RIGHT_ARC] = waiting + elsewhere
    costs[LEFT_ARC] = awaited + (not 0 < top_head < unread)
    costs[REDUCE] = awaited


@kernel
def _parse(words: Hashes, offsets: Ints, features: Ints, weights: Ints, heads: Ints) -> None:
    atoms, places = np.zeros(ATOMS, np.uint64), np.zeros(len(features), np.uint64)
    scores, legal = np.zeros(4, np.float32), np.zeros(4, np.bool_)
    for s in range(len(offsets) - 1):
        sentence = words[offsets[s] : offsets[s + 1]]
        tree = np.zeros((len(sentence) + 1, FIELDS), np.int64)
        configuration = int(len(sentence) > 1), 2, 3  # The first word is shifted.
        while configuration[0]:
            observe(tree, sentence, configuration, atoms)
            locate(features, atoms, len(weights), places)
            _weigh(weights, places, scores)
            _allow(tree, configuration, len(sentence), legal)
            configuration = _move(tree, sentence, configuration, best(scores, legal))
        for word in range(len(sentence)):
            heads[offsets[s] + word] = tree[word + 1, HEAD]


@kernel
def _train(
    words: Hashes,
    offsets: Ints,
    heads: Ints,
    features: Ints,
    order: Ints,
    learner: Learner,
    step: int,
    explore: bool,
) -> int:
    atoms, places = np.zeros(ATOMS, np.uint64), np.zeros(len(features), np.uint64)
    scores, costs = np.zeros(4, np.float32), np.zeros(4, np.int64)
    legal, good, bad = np.zeros(4, np.bool_), np.zeros(4, np.bool_), np.zeros(4, np.bool_)
    for s in order:
        sentence, gold = words[offsets[s] : offsets[s + 1]], heads[offsets[s] : offsets[s + 1]]
        tree = np.zeros((len(sentence) + 1, FIELDS), np.int64)
        configuration = int(len(sentence) > 1), 2, 3
        while configuration[0]:
            observe(tree, sentence, configuration, atoms)
            locate(features, atoms, len(learner.weights), places)
            shown = drop_out(places, step, DROPOUT)
            _weigh(learner.weights, shown, scores)
            _allow(tree, configuration, len(sentence), legal)
            _costs(tree, gold, configuration, costs)
            least = costs[RIGHT_ARC]
            for move in range(4):
                least = min(least, costs[move]) if legal[move] else least
            for move in range(4):
                good[move] = legal[move] and costs[move] == least
                bad[move] = legal[move] and costs[move] > least
            right = best(scores, good)
            hinge_step(learner, shown, scores, right, best(scores, bad), step, RATE)
            chosen = best(scores, legal) if explore else right
            configuration = _move(tree, sentence, configuration, chosen)
            step += 1
    return step
