"""The trie matcher against Hyperscan (`pip install hyperscan`), on the recipe's patterns.

Both start from compiled patterns and must find the same matches. Hyperscan's input, a line of
bytes a candidate, is made before its clock starts; relsift encodes the corpus within its own.
"""

import hyperscan
import numpy as np
from classifier import pipeline
from harness import compare, seconds

from relsift.core import sentences_of
from relsift.core.data.text import fold
from relsift.core.model.extractions import Argument
from relsift.plugins.patterns.matcher import TrieMatcher
from relsift.plugins.patterns.syntax import Gap, parse

PATTERNS = 3000
ARGUMENTS = {1: b"\x01 ", 2: b"\x02 "}


def spelled(word):
    return word.replace(" ", "\x03").encode() + b" "


def expression(pattern):
    def piece(element):
        if isinstance(element, Gap):
            return rb"(?:[^ \x01\x02]+ ){%d,%d}" % (element.least, element.most)
        text = ARGUMENTS[element.number] if isinstance(element, Argument) else spelled(element.text)
        return b"".join(rb"\x%02x" % byte for byte in text)

    return b" " + b"".join(map(piece, parse(pattern)))


def lines(corpus):
    for sentence in sentences_of(corpus):
        words = [spelled(fold(form)) for form in sentence.forms]
        for pair in sentence.candidates:
            line = list(words)
            for mark, mention in zip(ARGUMENTS.values(), pair, strict=True):
                start, end = sentence.mentions[mention][:2]
                line[start:end] = [mark, *[b""] * (end - start - 1)]
            yield b" " + b"".join(line)


def scan(database, texts):
    found = []

    def on_match(pattern, start, end, flags, candidate):
        found.append((candidate, pattern))

    for candidate, text in enumerate(texts):
        database.scan(text, match_event_handler=on_match, context=candidate)
    return found


def race(name):
    run = pipeline(name, "parser=dmv", "pattern=surface", "pattern.min_support=1")
    corpus, proposals = run.splits["train"], run.proposals
    best = np.argsort(-proposals.support.sum(axis=1), kind="stable")[:PATTERNS]
    patterns = [proposals.patterns[row] for row in best]
    database, texts, matcher = hyperscan.Database(), list(lines(corpus)), TrieMatcher(patterns)
    database.compile(
        expressions=list(map(expression, patterns)),
        ids=list(range(len(patterns))),
        flags=hyperscan.HS_FLAG_SINGLEMATCH,
    )
    assert set(scan(database, texts)) == set(zip(*matcher(corpus).nonzero(), strict=True))
    task = f"match {len(patterns):,} patterns on {len(texts):,} candidates of {name}"
    return (
        task,
        "Hyperscan",
        seconds(lambda: scan(database, texts)),
        seconds(lambda: matcher(corpus)),
    )


if __name__ == "__main__":
    compare(map(race, ["nyt"]))
