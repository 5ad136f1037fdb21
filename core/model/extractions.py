"""Findings as the records that `extract` writes."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

import msgspec
import numpy as np

from relsift.core.data.columns import Ints, Symbols, offsets_of, ranges
from relsift.core.data.corpus import Corpus
from relsift.core.data.tables import Status
from relsift.core.data.text import MARKUP

if TYPE_CHECKING:
    from relsift.core.model.model import Findings

MAX_REASONS = 10  # Beyond these, a weighted model has dozens of faint votes.


class Argument(msgspec.Struct, omit_defaults=True, gc=False):
    text: str
    type: str
    start: int
    end: int
    start_char: int | None = None  # in the document, for input that came as text
    end_char: int | None = None
    name: str | None = (
        None  # the entity's own name, or the value's standard form, if `text` differs
    )


class Extraction(msgspec.Struct, omit_defaults=True, gc=False):
    sentence_id: str
    relation: str
    head: Argument
    tail: Argument
    score: float
    patterns: list[str]  # the strongest of the relation that matched, for or against
    weights: list[float | None]  # theirs; None for a pattern that always fires
    text: str
    status: str  # stated, denied or uncertain
    source: str | None = None
    start_char: int | None = None  # of the sentence in its document
    end_char: int | None = None
    file: str | None = None  # where the source is a record's id
    row: int | None = None
    page: int | None = None


def extractions_of(findings: Findings) -> list[Extraction]:
    """A record for each prediction, with its evidence."""
    corpus, found = findings.corpus, findings.predictions
    if not len(found):
        return []
    pairs = corpus.candidates[found.candidate]
    both = np.concatenate([pairs.head, pairs.tail])
    mentions = np.bincount(both).nonzero()[0]
    arguments = np.fromiter(arguments_of(corpus, mentions), object)[
        mentions.searchsorted(both)
    ].tolist()
    sentence = corpus.mentions.sentence[pairs.head]
    rows, texts = corpus.sentences[sentence], texts_of(corpus, sentence)
    columns = [
        rows.id.tolist(),
        found.relation.tolist(),
        arguments[: len(found)],
        arguments[len(found) :],
        found.score.tolist(),
        *_reasons(findings),
        texts,
        Symbols(found.filled("status"), [status.name.lower() for status in Status]).tolist(),
    ]
    if rows.start_char is not None:
        ends = rows.start_char + [len(text) for text in (texts if rows.text is None else rows.text)]
        columns += [rows.source.tolist(), rows.start_char.tolist(), ends.tolist()]
        places = (rows.filled(name).tolist() for name in ("file", "row", "page"))
        columns += ([value or None for value in column] for column in places)
    return list(map(Extraction, *columns))


def to_json_lines(extractions: list[Extraction]) -> bytes:
    """A line of JSON for each extraction."""
    return msgspec.json.Encoder().encode_lines(extractions)


def texts_of(corpus: Corpus, sentences: Ints) -> list[str]:
    """Each sentence as it was written, less any markup; or else its tokens with spaces between."""
    if corpus.sentences.text is not None:
        return list(map(_shown, corpus.sentences.text[sentences]))
    distinct, row = np.unique(sentences, return_inverse=True)
    joined = corpus.join(distinct, np.zeros_like(distinct), corpus.sentences.length[distinct])
    return list(np.array(joined.to_pylist(), object)[row])


def arguments_of(corpus: Corpus, rows: Ints) -> list[Argument]:
    """A record for each of these mentions."""
    mentions, tokens, sentences = corpus.mentions[rows], corpus.tokens, corpus.sentences
    nothing = [None] * len(rows)
    places: list[list[int] | list[None]] = [nothing, nothing]
    if tokens.start_char is None or tokens.end_char is None or sentences.text is None:
        texts = corpus.join(mentions.sentence, mentions.start, mentions.end).to_pylist()
    else:
        first = corpus.offsets[mentions.sentence]
        start = tokens.start_char[first + mentions.start]
        end = tokens.end_char[first + mentions.end - 1]
        spans = zip(sentences.text[mentions.sentence], start.tolist(), end.tolist(), strict=True)
        texts = [_shown(text[left:right]) for text, left, right in spans]
        if sentences.start_char is not None:
            base = sentences.start_char[mentions.sentence]
            places = [(base + start).tolist(), (base + end).tolist()]
    names = nothing if mentions.name is None else mentions.name.tolist()
    aliased = [None if name == text else name for name, text in zip(names, texts, strict=True)]
    spans_in_tokens = mentions.start.tolist(), mentions.end.tolist()
    return list(map(Argument, texts, mentions.type.tolist(), *spans_in_tokens, *places, aliased))


def _shown(text: str) -> str:
    return text.replace(MARKUP, "")


def _reasons(findings: Findings) -> tuple[list[list[str]], list[list[float | None]]]:
    reasons, rules = findings.reasons, findings.rules
    counts = reasons.indptr[1:] - reasons.indptr[:-1]
    row = np.arange(len(counts)).repeat(counts)
    keys = np.sort(row * np.int64(len(rules)) + rules.rank[reasons.indices])
    listed = np.minimum(counts, MAX_REASONS)
    rule = rules.strongest_first[keys[ranges(reasons.indptr[:-1], listed)] % len(rules)]
    patterns = rules.pattern[rule].tolist()
    weights = np.where(np.isnan(weight := rules.weight[rule]), np.array(None), weight).tolist()
    runs = [slice(*bounds) for bounds in pairwise(offsets_of(listed).tolist())]
    return [patterns[run] for run in runs], [weights[run] for run in runs]
