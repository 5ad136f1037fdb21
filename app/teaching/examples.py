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

    tokens = np.split(found.character_spans, found.offsets[1:-1])
    spans = np.array([*map(_spans, answers, tokens)]).reshape(-1, 2)  # heads and tails in turn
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


def _spans(answer: Answer, tokens: Ints) -> list[tuple[int, int]]:
    """The characters of the head and the tail: whole tokens if possible, and then the nearest."""
    starts, ends = map(set, tokens.T.tolist())

    def span_of(words: str, near: int) -> tuple[int, int]:
        places = (
            found.span(1) for found in re.finditer(f"(?=({re.escape(words)}))", answer.sentence)
        )
        return min(
            places, key=lambda at: (at[0] not in starts or at[1] not in ends, abs(at[0] - near))
        )

    return [span_of(answer.head, answer.head_start), span_of(answer.tail, answer.tail_start)]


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
