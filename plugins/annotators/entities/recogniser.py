"""The entity recogniser: a linear sequence tagger on spelling, neighbours and word classes."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path

import msgspec
import numpy as np

from relsift.core import UNTYPED, Corpus, Symbols, UserError
from relsift.core.data.columns import Bools, Floats, Ints, offsets_of, ranges
from relsift.core.data.corpus import NONE
from relsift.core.data.entity_types import BUILT_IN, broad_type
from relsift.core.run.threads import in_order
from relsift.plugins.annotators.entities.decoding import (
    BEGIN,
    INSIDE,
    LAST,
    UNIT,
    Weights,
    best_tags,
    score_tags,
    train_pass,
    weigh_words,
)
from relsift.plugins.annotators.entities.features import (
    OF_ONE_WORD,
    OF_SEVERAL_WORDS,
    TEMPLATES,
    describe,
)
from relsift.plugins.annotators.spans import sentence_of
from relsift.plugins.shared.hashing import Hashes
from relsift.plugins.shared.lexicon import Lexicon, without_words
from relsift.plugins.shared.linear import MAX_CLASSES, Classifier, Learner

PLACES = 1 << 22
RATE, CORRECTING_RATE = 0.01, 0.03
SHIPPED = Path(__file__).with_name("english") / "entities.npz"
NEW_TYPE_COST = 3.0  # margins by which a type that the shipped model lacks starts behind
_DESCRIPTION, _WEIGHTS = "recogniser.json", "recogniser.npz"
VALUE_TYPES = ("date", "number")
MAX_TYPES = 64
FEW_WORDS, KEPT_WORDS = 200, 50_000
BATCH = 512  # sentences whose scores are held at once
LANES = 16  # Sums of a multiple of so many tags are added in whole vector registers.


class _Description(msgspec.Struct):
    types: list[str]
    shipped: list[str | None] | None
    lexicon: Lexicon


class Marks:
    """What is known of the tags of a corpus's tokens. At first, that none is part of a name."""

    def __init__(self, corpus: Corpus, types: Sequence[str], complete: bool = True) -> None:
        self.types = list(types)
        # A fact cannot be found without its names, and marks with gaps teach to leave names out.
        self.missed = 2.0 if complete else 3.0
        self.allowed = np.zeros((len(corpus.tokens), 1 + 4 * len(types)), bool)
        self.allowed[:, 0] = True

    def mark(self, start: Ints, end: Ints, types: Symbols) -> None:
        """These spans are names. One whose type is none of ours may have any."""
        length = end - start
        (token, part), kind = _parts(start, end), np.repeat(types.encode(self.types), length)
        self.allowed[token] = False
        for number in range(len(self.types)):
            fits = (kind == number) | (kind < 0)
            self.allowed[token[fits], 1 + 4 * number + part[fits]] = True

    def permit(self, tokens: Bools, types: Collection[str]) -> None:
        """These tokens may be part of a name of these types, too."""
        for number, name in enumerate(self.types):
            self.allowed[:, 1 + 4 * number : 5 + 4 * number] |= tokens[:, None] & (name in types)


@dataclass(frozen=True, eq=False)
class Recogniser:
    """Weights of its own, the shipped English ones, or the first as corrections to the second."""

    types: list[str]
    shipped: list[str | None] | None  # for each type, the shipped one that it starts from
    own: Classifier | None = None
    lexicon: Lexicon = field(default_factory=dict)  # word classes induced from the user's text

    @classmethod
    def english(cls, types: Sequence[str] = BUILT_IN) -> Recogniser:
        """The shipped model, under a user's names for its types."""
        return cls(
            list(types), [kind if (kind := broad_type(t)) in BUILT_IN else None for t in types]
        )

    def trained(
        self, corpus: Corpus, marks: Marks, epochs: int, seed: int, rows: Ints | None = None
    ) -> Recogniser:
        """With weights of its own, learned from some or all of a corpus's sentences."""
        traits, forms = describe(corpus.tokens.form.names, self.lexicon), corpus.tokens.form.ids
        prior = replace(self, own=None)._scorer(traits)(forms, corpus.offsets)
        text = forms, corpus.offsets, traits, TEMPLATES, prior, marks.allowed
        random, learner, step = np.random.default_rng(seed), Learner.of(PLACES), 0
        rate = RATE if self.shipped is None else CORRECTING_RATE
        for _ in range(epochs):
            order = random.permutation(len(corpus) if rows is None else rows)
            step = train_pass(*text, order, learner, step, rate, marks.missed)
        return replace(self, own=Classifier.averaged(self.types, learner, step))

    def find(self, corpus: Corpus) -> tuple[Ints, Ints, Symbols]:
        """The start, the end and the type of each name in a corpus."""
        forms, offsets = corpus.tokens.form, corpus.offsets
        scores_of, tags = self._scorer(self._traits(forms.names)), np.zeros(len(forms), np.int32)

        def tag(first: int) -> None:
            bounds = offsets[first : first + BATCH + 1]
            tokens, bounds = slice(bounds[0], bounds[-1]), bounds - bounds[0]
            best_tags(scores_of(forms.ids[tokens], bounds), bounds, tags[tokens])

        list(in_order(tag, range(0, len(corpus), BATCH)))
        named = np.flatnonzero(tags)
        part = (tags[named] - 1) % 4
        start, last = (named[(part == edge) | (part == UNIT)] for edge in (BEGIN, LAST))
        return start, last + 1, Symbols((tags[start] - 1) // 4, self.types)

    def types_of(self, corpus: Corpus, start: Ints, end: Ints) -> Symbols:
        """The likeliest type of each of some spans, given that they are names."""
        named = [at for at, name in enumerate(self.types) if broad_type(name) not in VALUE_TYPES]
        if not named:
            return Symbols.repeat(UNTYPED, len(start))
        sentence = sentence_of(corpus, start)
        rows, row = np.unique(sentence, return_inverse=True)
        some, types = corpus.words_only().take(rows), [NONE]
        shift, forms = some.offsets[row] - corpus.offsets[sentence], some.tokens.form.compact()
        scores_of = self._scorer(self._traits(forms.names))
        for first in range(0, len(some), BATCH):
            bounds = some.offsets[first : first + BATCH + 1]
            spans = (row >= first) & (row < first + BATCH)
            scores = scores_of(forms.ids[bounds[0] : bounds[-1]], bounds - bounds[0])
            token, part = _parts(*((edge + shift)[spans] - bounds[0] for edge in (start, end)))
            by_type = scores[token[:, None], 1 + 4 * np.array(named) + part[:, None]]
            totals = np.add.reduceat(by_type, offsets_of((end - start)[spans])[:-1])
            types.append(np.array(named, np.int32)[totals.argmax(axis=1)])
        return Symbols(np.concatenate(types), self.types)

    def without(self, is_private: Callable[[str], bool]) -> Recogniser:
        """With some words left out of its lexicon."""
        return replace(self, lexicon=without_words(self.lexicon, is_private))

    def save(self, folder: Path) -> None:
        """Write all but the shipped weights, which every installation has."""
        parts = {"types": self.types, "shipped": self.shipped, "lexicon": self.lexicon}
        (folder / _DESCRIPTION).write_bytes(msgspec.json.encode(parts))
        if self.own:
            self.own.save(folder / _WEIGHTS)

    @classmethod
    def load(cls, folder: Path) -> Recogniser | None:
        """What `save` wrote into a folder, if anything."""
        if not (folder / _DESCRIPTION).exists():
            return None
        stored = msgspec.json.decode((folder / _DESCRIPTION).read_bytes(), type=_Description)
        own = Classifier.load(folder / _WEIGHTS) if (folder / _WEIGHTS).exists() else None
        odd_size = own and len(own.weights) != PLACES + MAX_CLASSES
        shipped = [None] * len(stored.types) if stored.shipped is None else stored.shipped
        odd_types = len(shipped) != len(stored.types) or {*shipped} - {None, *BUILT_IN}
        if odd_size or odd_types or len(stored.types) > MAX_TYPES + len(BUILT_IN):
            raise UserError("the recogniser is damaged", "Learn the model again.", folder)
        return cls(stored.types, stored.shipped, own, stored.lexicon)

    def _traits(self, forms: list[str]) -> Hashes:
        """Those of a short text's words are kept, as the next one will have many of them too."""
        if len(forms) > FEW_WORDS:
            return describe(forms, self.lexicon)
        seen = self._seen if len(self._seen) < KEPT_WORDS else {}
        if new := [form for form in [*forms, ""] if form not in seen]:
            seen.update(zip(new, describe(new, self.lexicon), strict=False))
        return np.array([seen[form] for form in [*forms, ""]])

    @cached_property
    def _seen(self) -> dict[str, Hashes]:
        return {}

    def _scorer(self, traits: Hashes) -> Callable[[Ints, Ints], Floats]:
        """From some words of these traits, and their sentences' offsets, to [tokens, tags]."""
        weights = self._weights
        lanes = weights.models * max(len(weights.source), 1 + 4 * len(BUILT_IN))
        of_words = np.empty((len(traits), len(OF_ONE_WORD), lanes + -lanes % LANES), np.int16)
        weigh_words(traits, OF_ONE_WORD, weights, of_words)

        def scores_of(words: Ints, offsets: Ints) -> Floats:
            scores = np.empty((len(words), len(weights.source)), np.float32)
            score_tags(words, offsets, traits, of_words, OF_SEVERAL_WORDS, weights, scores)
            return scores

        return scores_of

    @cached_property
    def _weights(self) -> Weights:
        models = None if self.shipped is None else _shipped(), self.own
        tables = [model.weights for model in models if model]
        table = np.column_stack(tables or [np.zeros(2 * MAX_CLASSES, np.int8)])
        source = [0]
        for kind in self.shipped or [BUILT_IN[0]] * len(self.types):
            source += [1 + 4 * BUILT_IN.index(kind) + part if kind else -1 for part in range(4)]
        return Weights(
            table.ravel(),
            table.shape[1],
            np.array([model.scale if model else 0.0 for model in models]),
            (1 + 4 * len(BUILT_IN)) * (min(source) < 0),
            np.array(source),
            np.array([NEW_TYPE_COST * (tag < 0) for tag in source], np.float32),
        )


def _parts(start: Ints, end: Ints) -> tuple[Ints, Ints]:
    """The tokens of some spans, and which part of a name each is."""
    length = end - start
    token = ranges(start, length)
    first, last = token == np.repeat(start, length), token == np.repeat(end - 1, length)
    return token, np.where(first, np.where(last, UNIT, BEGIN), np.where(last, LAST, INSIDE))


@cache
def _shipped() -> Classifier:
    return Classifier.load(SHIPPED)
