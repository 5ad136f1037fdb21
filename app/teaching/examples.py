"""A person's answers as examples. Each brings its own sentence, and needs no corpus."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from relsift.core import UNTYPED, Candidates, Corpus, Mentions, Symbols
from relsift.core.data.columns import Ints, strings
from relsift.core.run.preparer import Preparer
from relsift.plugins.annotators.spans import count_within, covered
from relsift.plugins.readers.text import passages
from relsift.plugins.shared.answers import Answer


def candidates_in(answers: Sequence[Answer], preparer: Preparer) -> tuple[Corpus, Ints]:
    """A corpus with a candidate for each answer that can have one, and which answers those are."""
    rows, texts = np.arange(len(answers)), [each.sentence for each in answers]
    found = preparer.prepare(one_sentence_each(texts, preparer))

    spans = np.array([_spans(each) for each in answers]).reshape(-1, 2)  # heads and tails in turn
    width, sentence = max(map(len, texts)) + 1, np.repeat(rows, 2)
    places = found.character_spans + width * np.repeat(rows, found.sentences.length)[:, None]
    start = np.searchsorted(places[:, 1], spans[:, 0] + width * sentence, "right")
    end = np.searchsorted(places[:, 0], spans[:, 1] + width * sentence)
    types = Symbols.of(x or UNTYPED for each in answers for x in (each.head_type, each.tail_type))
    first = found.offsets[sentence]
    own = Mentions(sentence, start - first, end - first, types)

    others = found.mentions
    first = found.offsets[others.sentence]
    taken = covered(start, end, len(found.tokens))
    others = others[count_within(taken, first + others.start, first + others.end) == 0]
    both = Mentions.concat([own, Mentions(others.sentence, others.start, others.end, others.type)])
    order = np.lexsort((both.start, both.sentence))
    pairs = Candidates(
        *np.argsort(order)[: len(own)].reshape(-1, 2)[(end > start).reshape(-1, 2).all(1)].T
    )
    corpus = found.words_only().with_mentions(both[order], pairs, np.ones(len(rows), bool))
    return corpus, corpus.mentions.sentence[corpus.candidates.head]


def span_of(words: str, near: int, sentence: str) -> tuple[int, int]:
    """Where a sentence has these words: of several places, the nearest."""
    places = (found.span() for found in re.finditer(re.escape(words), sentence))
    return min(places, key=lambda span: abs(span[0] - near))


def _spans(answer: Answer) -> list[tuple[int, int]]:
    sides = (answer.head, answer.head_start), (answer.tail, answer.tail_start)
    return [span_of(*side, answer.sentence) for side in sides]


def one_sentence_each(texts: Sequence[str], preparer: Preparer) -> Corpus:
    """Some texts as tokens. Another tokenizer may once have made a sentence of what is now two."""
    rows = np.arange(len(texts))
    text = preparer.tokenize(
        passages(texts, [""] * len(rows), Symbols.repeat("", len(rows)), rows, 0 * rows, rows)
    )
    starts, spans = text.document_offsets, text.character_spans
    sentences = text.sentences[starts[:-1]]
    lengths = np.diff(text.offsets[starts])
    sentences = replace(
        sentences, length=lengths, start_char=0 * lengths, text=strings(texts)[sentences.line]
    )
    return Corpus(sentences, replace(text.tokens, start_char=spans[:, 0], end_char=spans[:, 1]))
