"""The shipped entity recogniser against spaCy's small English pipeline, on text neither has seen.

    python benchmarks/entities.py [PIPELINE]

Needs spaCy and en_core_web_sm. Both start from plain text. A name is right if its characters and
its type are; only people, organizations and places count. spaCy runs with nothing but its
recogniser, on one process or two, whichever is faster. Loading and compiling are not timed.
"""

import sys
from bisect import bisect
from itertools import accumulate

import spacy
from harness import DATA, seconds, table

from relsift.core import Source, sentences_of
from relsift.core.data.entity_types import broad_type
from relsift.core.io.inputs import Inputs
from relsift.plugins.annotators.entities.finder import EntityFinder
from relsift.plugins.annotators.settings import EntitySettings, TokenizerSettings
from relsift.plugins.annotators.tokens.tokenizer import Tokenizer

TYPES = ("person", "organization", "place")
COPIES = 10  # of the text, for timing


def news():
    for sentence in sentences_of(Inputs([DATA / "relations/conll04/test.jsonl.gz"]).read()):
        yield sentence.forms, [mention[:3] for mention in sentence.mentions]


def web():
    for block in Source(DATA / "entities/uner_ewt-test.iob2.gz").text().strip().split("\n\n"):
        rows, spans = [line.split("\t") for line in block.splitlines() if line[0] != "#"], []
        for at, (_, _, tag, *_) in enumerate(rows):
            if tag != "O":
                spans.append((spans.pop()[0] if tag[0] == "I" and spans else at, at + 1, tag[2:]))
        yield [row[1] for row in rows], spans


def as_text(sentences):
    """The lines, and each name as (line, first character, last character, type)."""
    lines, names = [], set()
    for line, (words, spans) in enumerate(sentences):
        starts = [0, *accumulate(len(word) + 1 for word in words)]
        lines.append(" ".join(words))
        names |= {(line, starts[a], starts[b] - 1, broad_type(kind)) for a, b, kind in spans}
    return lines, names


def with_relsift(lines):
    corpus = Inputs([Source("a.txt", "\n".join(lines).encode())], "lines").read()
    return EntityFinder(EntitySettings()).annotate(Tokenizer(TokenizerSettings()).annotate(corpus))


def relsift_names(lines):
    corpus, starts = with_relsift(lines), [0, *accumulate(len(line) + 1 for line in lines)]
    mentions, spans = corpus.mentions, corpus.character_spans
    first = corpus.offsets[mentions.sentence]
    start, end = spans[first + mentions.start, 0], spans[first + mentions.end - 1, 1]
    for a, b, kind in zip(start.tolist(), end.tolist(), mentions.type.tolist(), strict=True):
        line = bisect(starts, a) - 1
        yield line, a - starts[line], b - starts[line], broad_type(kind)


def spacy_names(pipeline, lines):
    """Its names may hold an article or a possessive, which the keys leave out."""
    for line, document in enumerate(pipeline.pipe(lines)):
        for name in document.ents:
            span = name[name[0].lower_ == "the" : len(name) - (name[-1].text == "'s")] or name
            kind = "place" if name.label_ == "FAC" else broad_type(name.label_)
            yield line, span.start_char, span.end_char, kind


def f1(found, expected):
    found, expected = ({name for name in each if name[3] in TYPES} for each in (found, expected))
    return f"{200 * len(found & expected) / (len(found) + len(expected)):.1f}"


def row(pipeline, sentences):
    lines, names = as_text(sentences())
    many = lines * COPIES
    ours = seconds(lambda: with_relsift(many))
    theirs = min(
        seconds(lambda count=count: sum(1 for _ in pipeline.pipe(many, n_process=count)), 1)
        for count in (1, 2)
    )
    scores = f1(relsift_names(lines), names), f1(spacy_names(pipeline, lines), names)
    return sentences.__name__, *scores, f"{ours:.2f} s", f"{theirs:.2f} s", f"{theirs / ours:.1f}×"


if __name__ == "__main__":
    small = spacy.load(sys.argv[1] if sys.argv[1:] else "en_core_web_sm", enable=["ner"])
    header = "text", "F1, relsift", "F1, spaCy", "time, relsift", "time, spaCy", "ratio"
    table(header, (row(small, sentences) for sentences in (news, web)))
