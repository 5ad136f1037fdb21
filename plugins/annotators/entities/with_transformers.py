"""A token-classification model as the teacher of the recogniser, which alone runs afterwards."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from relsift.core import Corpus
from relsift.core.data.entity_types import broad_type, type_key
from relsift.plugins.annotators.entities.finder import EntityFinder
from relsift.plugins.annotators.settings import TransformersSettings
from relsift.plugins.annotators.spans import NamedSpans
from relsift.plugins.shared.pretrained import Pretrained, require_extra


class TaughtFinder(EntityFinder):
    settings: TransformersSettings

    def _adapt(self, text: Corpus, known: NamedSpans, wanted: list[str], seed: int) -> None:
        if not text.marked:
            require_extra("entities=transformers", "torch", "transformers")
            rows = np.sort(
                np.random.default_rng(seed).permutation(len(text))[: self.settings.sentences]
            )
            text = text.take(rows)
            capitals = self._capitals(text)
            found = names_by(Pretrained(self.settings.model, "Token"), text)
            spelling = {type_key(name): name for name in [*known.type.names, *wanted]}
            found = replace(
                found,
                type=found.type.map(
                    lambda name: (
                        spelling.get(type_key(name))
                        or spelling.get(broad_type(name), type_key(name))
                    )
                ),
            )
            known = self._known(text, capitals, found)
            known = NamedSpans.concat([known, found.apart_from(known, text)])
            text = replace(text, marked=True)
        super()._adapt(text, known, wanted, seed)


def names_by(model: Pretrained, text: Corpus) -> NamedSpans:
    """The names that a model finds. A word has the tag of its first piece."""
    forms, bounds = text.tokens.form.tolist(), list(pairwise(text.offsets.tolist()))
    tags = ["O"] * len(forms)
    for batch in model.batches(text.sentences.length.tolist()):
        chances, pieces = model.classify([forms[slice(*bounds[row])] for row in batch], words=True)
        for at, row in enumerate(batch):
            for word, best in reversed(
                [*zip(pieces.word_ids(at), chances[at].argmax(1), strict=True)]
            ):
                if word is not None:
                    tags[bounds[row][0] + word] = model.labels[best]
    found = [
        (a + first, b + first, kind)
        for first, last in bounds
        for a, b, kind in spans_of(tags[first:last])
    ]
    return NamedSpans.of(text, found)


def spans_of(tags: list[str]) -> list[tuple[int, int, str]]:
    """The start, end and type of each name, from tags of the schemes IO, BIO, BIOES or BILOU.

    >>> spans_of(["I-PER", "I-PER", "B-PER", "O", "U-LOC", "I-LOC", "DRUG"])
    [(0, 2, 'PER'), (2, 3, 'PER'), (4, 5, 'LOC'), (5, 6, 'LOC'), (6, 7, 'DRUG')]
    """
    spans, open_type = list[tuple[int, int, str]](), ""
    for token, tag in enumerate(tags):
        part, kind = (tag[0], tag[2:]) if tag[1:2] in ("-", "_") else ("I", tag)
        if kind == open_type and part in "IEL":
            spans[-1] = spans[-1][0], token + 1, kind
        elif kind != "O":
            spans.append((token, token + 1, kind))
        open_type = kind if kind != "O" and part in "BI" else ""
    return spans
