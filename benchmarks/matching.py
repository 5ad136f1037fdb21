"""The trie matcher against Hyperscan (`pip install hyperscan`), on the recipe's patterns.

Both start from compiled patterns, have all the cores, and must find the same matches. Hyperscan's
input, a line of bytes a candidate, is made before its clock starts; relsift encodes the corpus
within its own. Hyperscan is called once for each candidate and once for each core's share, in a
process a core, since its callbacks need the GIL. The faster of the two styles counts.
"""

import multiprocessing
import time

import hyperscan
import numpy as np
from classifier import pipeline
from harness import compare, seconds

from relsift.core import sentences_of
from relsift.core.data.text import fold
from relsift.core.run.threads import CORES
from relsift.plugins.patterns.matcher import TrieMatcher
from relsift.plugins.patterns.syntax import Gap, Variable, parse

PATTERNS = 3000
ARGUMENTS = {1: b"\x01 ", 2: b"\x02 "}


def spelled(word):
    return word.replace(" ", "\x03").encode() + b" "


def expression(pattern):
    def piece(element):
        if isinstance(element, Gap):
            return rb"(?:[^ \n\x01\x02]+ ){%d,%d}" % (element.least, element.most)
        text = ARGUMENTS[element.number] if isinstance(element, Variable) else spelled(element.text)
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


def by_candidate(database, texts):
    """(candidate, pattern) for each match."""
    found = []

    def on_match(pattern, start, end, flags, candidate):
        found.append((candidate, pattern))

    start = time.perf_counter()
    for candidate, text in enumerate(texts):
        database.scan(text, on_match, context=candidate)
    return found, time.perf_counter() - start


def at_once(database, texts):
    """The same, though a match may come twice."""
    found, joined = [], b"\n".join(texts)

    def on_match(pattern, start, end, flags, context):
        found.append((end, pattern))

    start = time.perf_counter()
    database.scan(joined, on_match)
    elapsed, ends = time.perf_counter() - start, np.cumsum([len(text) + 1 for text in texts])
    return [(np.searchsorted(ends, end), pattern) for end, pattern in found], elapsed


def share(patterns, texts, style, barrier):
    """One process's matches, and the least seconds of scans that start with the others'."""
    database, flags = hyperscan.Database(), hyperscan.HS_FLAG_SINGLEMATCH * (style is by_candidate)
    expressions = list(map(expression, patterns))
    database.compile(expressions=expressions, ids=list(range(len(patterns))), flags=flags)
    scans = []
    for _ in range(3):
        barrier.wait()
        scans.append(style(database, texts))
    return min(scans, key=lambda scan: scan[1])


def race(name):
    run = pipeline(name, "parser=dmv", "pattern=surface", "pattern.min_support=1")
    corpus, proposals = run.splits["train"], run.proposals
    best = np.argsort(-proposals.support.sum(axis=1), kind="stable")[:PATTERNS]
    patterns = [proposals.patterns[row] for row in best]
    texts, matcher, times = list(lines(corpus)), TrieMatcher(patterns), {}
    expected = set(zip(*matcher(corpus).nonzero(), strict=True))
    context = multiprocessing.get_context("spawn")
    with context.Manager() as manager, context.Pool(CORES) as pool:
        barrier = manager.Barrier(CORES)
        for style in (by_candidate, at_once):
            tasks = [(patterns, texts[core::CORES], style, barrier) for core in range(CORES)]
            shares = list(enumerate(pool.starmap(share, tasks, chunksize=1)))
            found = {(row * CORES + core, x) for core, (own, _) in shares for row, x in own}
            assert found == expected
            times[style.__name__.replace("_", " ")] = max(elapsed for _, (_, elapsed) in shares)
    task = f"match {len(patterns):,} patterns on {len(texts):,} candidates of {name}"
    style = min(times, key=times.get)
    return task, f"Hyperscan, {style}", times[style], seconds(lambda: matcher(corpus))


if __name__ == "__main__":
    compare(map(race, ["nyt"]))
