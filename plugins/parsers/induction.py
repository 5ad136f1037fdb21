"""What the parsers that learn from tags share: their training set, and the table that they keep."""

from dataclasses import dataclass

import numpy as np

from relsift.core import Corpus, Needs, Parser, UserError
from relsift.core.data.columns import Ints
from relsift.core.data.tagsets import UNIVERSAL, universal_tags
from relsift.plugins.parsers.settings import LONGEST_TRAINED, InductionSettings
from relsift.plugins.parsers.toolkit import (
    Alphabet,
    ArcTable,
    by_length,
    closed_class_prior,
    sample,
    short_sentences,
    ud_prior,
)


@dataclass(frozen=True)
class TrainingSet:
    alphabet: Alphabet
    prior: ArcTable  # over the alphabet, and weighted
    text: Corpus  # a sample of sentences of any length
    groups: list[Ints]  # the symbols of short sentences: [length, sentences] for each length


def training_set(
    corpus: Corpus, settings: InductionSettings, seed: int, preposition_count: int = 0
) -> TrainingSet:
    """The symbols, the prior and the sentences to induce a grammar from."""
    if not len(corpus.tokens):
        raise UserError("the parser has no sentence to learn from", "Give it some text.")
    if settings.priors == "ud":
        corpus = corpus.with_tags(universal_tags(corpus, "the UD prior"), "universal")
    text = sample(corpus, settings.max_sentences, seed)
    alphabet = Alphabet.of(text, preposition_count)
    size = len(alphabet.tags) + 1
    tags = text.tags.encode(alphabet.tags, size - 1)
    match settings.priors:
        case "ud":
            known = np.r_[: len(UNIVERSAL), UNIVERSAL.index("X")]
            prior = ud_prior(text, known[tags]).take(known)
        case "closed_class":
            prior = closed_class_prior(text, tags, size)
        case "none":
            prior = ArcTable.zeros(size)

    rows = short_sentences(corpus, settings.max_length)
    short = sample(corpus, settings.max_sentences, seed, among=rows)
    symbols = alphabet.encode(short)
    groups = [symbols[rows[:LONGEST_TRAINED]] for rows in by_length(short.sentences.length)]
    return TrainingSet(alphabet, prior.take(alphabet.tag_of) * settings.prior_weight, text, groups)


class TableParser(Parser):
    """Keeps an alphabet and a table as the plain attributes that `save` and `load` expect."""

    needs: Needs = frozenset({"tags"})

    def keep(self, alphabet: Alphabet, table: ArcTable) -> None:
        """Take these as what was learned."""
        self.tags, self.prepositions = alphabet
        self.root, self.arc, self.first, self.skip = table.parts

    @property
    def alphabet(self) -> Alphabet:
        return Alphabet(self.tags, self.prepositions)

    @property
    def table(self) -> ArcTable:
        return ArcTable(self.root, self.arc, self.first, self.skip)
