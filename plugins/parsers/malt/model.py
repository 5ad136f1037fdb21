"""A trained parser: a tagger, the choice of moves, and a labeller."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Self

import msgspec
import numpy as np

from relsift.core import Corpus, Symbols, Trees, UserError
from relsift.core.data import tagsets
from relsift.core.data.corpus import TagSet
from relsift.core.data.text import fold
from relsift.core.run.threads import in_order
from relsift.plugins.parsers.malt import labels, transitions
from relsift.plugins.parsers.malt.features import ATTRIBUTES, TAG
from relsift.plugins.parsers.malt.observation import templates
from relsift.plugins.shared.hashing import Hashes
from relsift.plugins.shared.lexicon import Lexicon, look_up
from relsift.plugins.shared.linear import Classifier
from relsift.plugins.shared.spelling import AFFIXES, SUFFIX, WORD, traits
from relsift.plugins.shared.tagger import Tagger

EPOCHS = 12
CLASSES = (20, 50, 120)  # in each of the ways in which unlabelled text groups the words
BATCH = 50_000  # sentences


@dataclass(frozen=True, eq=False)
class Encoder:
    """Turns words into what the classifiers see: their spelling, their classes and their tags."""

    tagger: Tagger
    lexicons: Sequence[Lexicon]  # one for each of CLASSES, or none

    @classmethod
    def train(cls, treebank: Corpus, lexicons: Sequence[Lexicon], seed: int) -> Self:
        """Learn a treebank's tags."""
        return cls(Tagger.train(treebank, _describe(treebank, lexicons), seed), lexicons)

    @property
    def tagset(self) -> TagSet:
        return tagsets.identify(Symbols.of(self.tagger.classes))

    def knows_tags(self, corpus: Corpus) -> bool:
        """Whether a corpus has tags of the treebank's set."""
        tags = corpus.tokens.tag
        if tags is None:
            return False
        if corpus.tagset == self.tagset != "other":  # A small treebank lacks some of its set.
            return True
        return bool((tags.encode(self.tagger.classes) >= 0).sum() >= 0.95 * len(tags))

    def tag(self, corpus: Corpus) -> Corpus:
        """The corpus with the tagger's own tags."""
        tags = self.tagger.tag(corpus, _describe(corpus, self.lexicons))
        return corpus.with_tags(tags, self.tagset)

    def vocabulary(self, corpus: Corpus) -> Hashes:
        """[forms + 1, ATTRIBUTES]: all that does not depend on a word's place."""
        described = _describe(corpus, self.lexicons)
        columns = {"word": WORD, "suffix": SUFFIX}
        if self.lexicons:
            columns |= {"class": AFFIXES + 1, "subclass": AFFIXES + 2}
        found = np.zeros((len(described), len(ATTRIBUTES)), np.uint64)
        for name, column in columns.items():
            found[:, ATTRIBUTES.index(name)] = described[:, column]
        return found

    def words(self, corpus: Corpus, vocabulary: Hashes | None = None) -> Hashes:
        """[tokens, ATTRIBUTES] of a tagged corpus."""
        vocabulary = self.vocabulary(corpus) if vocabulary is None else vocabulary
        words = vocabulary.take(corpus.tokens.form.ids, axis=0)
        words[:, TAG] = corpus.tags.encode(self.tagger.classes) + 2  # 0: no word; 1: a strange tag
        return words


@dataclass(frozen=True, eq=False)
class MaltModel:
    encoder: Encoder
    moves: Classifier
    labeller: Classifier

    @classmethod
    def train(cls, treebank: Corpus, seed: int) -> Self:
        """Learn tags, moves and labels from a treebank."""
        encoder = Encoder.train(treebank, [], seed)
        words, offsets, gold = encoder.words(treebank), treebank.offsets, treebank.gold
        passes = [np.arange(len(treebank))] * EPOCHS
        tasks = (
            partial(transitions.train, words, offsets, gold.head, templates(False), passes, seed),
            partial(labels.train, words, offsets, gold, seed),
        )
        return cls(encoder, *in_order(operator.call, tasks))

    def parse(self, corpus: Corpus) -> Trees:
        """Labelled trees for a corpus that has the model's own kind of tags."""
        features, parts = templates(bool(self.encoder.lexicons)), []
        vocabulary = self.encoder.vocabulary(corpus)
        for start in range(0, max(len(corpus), 1), BATCH):
            bounds = corpus.offsets[start : start + BATCH + 1]
            batch = Corpus(
                corpus.sentences[start : start + BATCH], corpus.tokens[bounds[0] : bounds[-1]]
            )
            words = self.encoder.words(batch, vocabulary)
            heads = transitions.parse(words, batch.offsets, features, self.moves)
            parts.append(Trees(heads, labels.label(words, batch.offsets, heads, self.labeller)))
        return Trees.concat(parts)

    def save(self, folder: Path) -> None:
        """Write the weights and the word classes."""
        self.encoder.tagger.save(folder / "tagger.npz")
        self.moves.save(folder / "moves.npz")
        self.labeller.save(folder / "labels.npz")
        (folder / "classes.json").write_bytes(msgspec.json.encode(self.encoder.lexicons) + b"\n")

    @classmethod
    def load(cls, folder: Path, tagger: Tagger | None = None) -> Self:
        """Read what `save` wrote, but for a tagger that is given."""
        tagger = tagger or Tagger.load(folder / "tagger.npz")
        encoder = Encoder(tagger, _load_lexicons(folder / "classes.json"))
        return cls(encoder, *(Classifier.load(folder / f"{x}.npz") for x in ("moves", "labels")))


def _describe(corpus: Corpus, lexicons: Sequence[Lexicon]) -> Hashes:
    """[forms + 1, traits]: `spelling.traits`, with the words' classes before the affixes."""
    names = corpus.tokens.form.names
    described = traits(names)
    if not lexicons:
        return described
    folded = Symbols.of(map(fold, [*names, ""]))
    known = [f"C{number}" for number in range(max(CLASSES))]
    classes = [look_up(lexicon, folded).encode(known) + 2 for lexicon in lexicons]
    columns = [
        described[:, :AFFIXES],
        np.stack(classes, 1).astype(np.uint64),
        described[:, AFFIXES:],
    ]
    return np.ascontiguousarray(np.hstack(columns))


def _load_lexicons(file: Path) -> list[Lexicon]:
    try:
        lexicons = msgspec.json.decode(file.read_bytes(), type=list[Lexicon])
        if len(lexicons) not in (0, len(CLASSES)) or any("" not in each for each in lexicons):
            raise msgspec.ValidationError("some are missing")
    except (OSError, msgspec.DecodeError) as error:
        raise UserError(
            f"damaged word classes ({error})", "Train the parser again.", file
        ) from None
    return lexicons
