"""Learning from plain text beside a small treebank.

1. Word classes from the text (Koo et al. 2008) help the tagger, which then tags the text.
2. Unsupervised parsers induce grammars from the tagged text.
3. Teachers learn from the treebank. They read in both directions, and most see a grammar's arcs
   as features (Nivre and McDonald 2008), so their mistakes differ.
4. They vote on trees for the text (Sagae and Lavie 2006), and one ordinary parser learns from
   those and the treebank. It needs neither the grammars nor the teachers afterwards.
"""

from collections.abc import Sequence

import numpy as np

from relsift.core import Corpus, installed
from relsift.core.data.columns import Ints, offsets_of, ranges
from relsift.core.run.stages import Stage
from relsift.core.run.threads import in_order
from relsift.plugins.parsers.malt import labels, transitions
from relsift.plugins.parsers.malt.features import GUIDE
from relsift.plugins.parsers.malt.model import CLASSES, EPOCHS, Encoder, MaltModel
from relsift.plugins.parsers.malt.observation import templates
from relsift.plugins.parsers.toolkit import by_length, eisner
from relsift.plugins.shared.hashing import Hashes
from relsift.plugins.shared.lexicon import Lexicon
from relsift.plugins.shared.word_classes import induce_lexicon

LEAST_WORDS = 5_000
LONGEST = 50  # tokens in a sentence that the teachers parse
MOST_TAUGHT = 250_000  # tokens that they parse
TEACHERS = 6
TEACHER_TOKENS = 600_000  # A teacher makes fewer passes over a large treebank.
TEXT_PASSES = 2


def train_with_text(
    treebank: Corpus, text: Corpus, classes: Sequence[Lexicon], grammars: Sequence[str], seed: int
) -> MaltModel:
    """Learn from a treebank, and from the teachers' trees for some text."""
    encoder = Encoder.train(treebank, classes, seed)
    text = encoder.tag(_sample(text, seed))
    both = Corpus.concat([treebank, text])
    words, offsets, gold = encoder.words(both), both.offsets, treebank.gold
    guides = [_induce(name, text, seed).parse(both).head for name in grammars]
    votes = _teach(words, offsets, len(treebank), gold.head, guides, seed)
    heads = np.concatenate([gold.head, vote(votes, text.sentences.length)])

    shares = np.array_split(np.arange(len(treebank), len(both)), EPOCHS // TEXT_PASSES)
    passes = [np.r_[: len(treebank), share] for share in shares * TEXT_PASSES]
    moves = transitions.train(words, offsets, heads, templates(True), passes, seed)
    return MaltModel(encoder, moves, labels.train(words, treebank.offsets, gold, seed))


def vote(heads: Sequence[Ints], lengths: Ints) -> Ints:
    """The projective trees whose arcs have the most votes. Earlier voters settle ties."""
    chosen = np.empty(lengths.sum(), np.int32)
    for rows in by_length(lengths):
        n, count = rows.shape
        scores = np.zeros((count, n + 1, n + 1))
        for rank, head in enumerate(heads):
            scores[np.arange(count), head[rows], np.arange(1, n + 1)[:, None]] += 1 - rank / 1024
        chosen[rows] = eisner(scores).T
    return chosen


def word_classes(text: Corpus, seed: int) -> list[Lexicon]:
    """A lexicon for each number of classes."""
    return list(
        in_order(lambda count: induce_lexicon(text.words, text.offsets, count, seed), CLASSES)
    )


def _sample(text: Corpus, seed: int) -> Corpus:
    lengths = text.sentences.length
    rows = np.random.default_rng(seed).permutation(np.flatnonzero(lengths <= LONGEST))
    return text.take(rows[np.cumsum(lengths[rows]) <= MOST_TAUGHT])


def _induce(name: str, text: Corpus, seed: int) -> Stage:
    priors = {"priors": "ud"} if text.tagset == "universal" else {}
    return Stage(installed().choose("parser", {"name": name}, priors), lambda: text, seed)


def _teach(
    words: Hashes, offsets: Ints, known: int, gold: Ints, guides: Sequence[Ints], seed: int
) -> list[Ints]:
    """Each teacher's heads for the sentences after the first `known`, whose heads are `gold`."""
    lengths = np.diff(offsets)
    length, position = np.repeat(lengths, lengths), ranges(np.ones_like(lengths), lengths)
    mirror = np.arange(len(words)) + length + 1 - 2 * position  # the same place from the end
    passes = [np.arange(known)] * int(np.clip(TEACHER_TOKENS // len(gold), 2, EPOCHS))

    def mirrored(heads: Ints) -> Ints:
        return np.asarray(np.where(heads > 0, length + 1 - heads, 0)[mirror], np.int32)

    def teacher(number: int) -> Ints:
        backward, guide = number % 2, [*guides, None][number // 2 % (len(guides) + 1)]
        turn = mirrored if backward else np.asarray
        seen = words[mirror] if backward else words.copy()
        if guide is not None:
            seen[:, GUIDE] = np.where(turn(guide) > 0, turn(guide) - position, 0)
        features = templates(True, guided=guide is not None)
        heads = turn(np.pad(gold, (0, len(words) - len(gold))))
        moves = transitions.train(seen, offsets, heads, features, passes, seed + number)
        rest = offsets_of(lengths[known:])
        heads[len(gold) :] = transitions.parse(seen[len(gold) :], rest, features, moves)
        return turn(heads)[len(gold) :]

    return list(in_order(teacher, range(TEACHERS)))
