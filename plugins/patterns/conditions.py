"""Conditions on the tree: what follows `{path}` in a pattern.

Such a condition is a surface pattern of another sentence, which is the candidate's path written
out: the first argument, then arcs and words in turn, and the other argument.

    Ada has founded a firm , Acme     Ada <-nsubj founded ->obj firm ->appos Acme

So the same matcher and templates serve. A condition may leave arcs out, and its gaps count words.
"""

from __future__ import annotations

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from relsift.core import Candidates, Corpus, Mentions, Symbols, Trees
from relsift.core.data.columns import Ints, changes, offsets_of, ranges
from relsift.core.data.corpus import MAX_TOKENS
from relsift.core.data.tables import Tokens
from relsift.plugins.patterns.paths import UP, trace_paths
from relsift.plugins.patterns.segments import (
    AFTER,
    BEFORE,
    BETWEEN,
    Elements,
    Reading,
    outermost,
    readings,
)
from relsift.plugins.patterns.syntax import (
    ANY,
    ARC,
    PATH,
    Alternatives,
    Element,
    Gap,
    Malformed,
    Word,
    literal,
    split,
)

_ARROW = re.compile(r"(?:^|(?<=[^\\]\|))(<-|->)(?=(\||$)?)")


class Paths(NamedTuple):
    """Some candidates' paths as a corpus, with a sentence and a candidate for each."""

    corpus: Corpus
    candidate: Ints  # [paths]: whose it is


def parts_of(pattern: str) -> tuple[str, str]:
    """A pattern's surface part and its condition on the path. One of them may be empty.

    >>> parts_of("$1 ** by $2 {path} $1 founded $2")
    ('$1 ** by $2', '$1 founded $2')
    """
    if PATH not in pattern or PATH not in (pieces := split(pattern)):
        return pattern, ""
    place = pieces.index(PATH)
    if pieces.count(PATH) > 1 or place == len(pieces) - 1:
        remedy = f"Write it once, before the path: '{PATH} $1 ** founded ** $2'."
        raise Malformed(f"'{PATH}' is out of place", remedy)
    return " ".join(pieces[:place]), " ".join(pieces[place + 1 :])


def path_readings(condition: str) -> list[Reading]:
    """As `readings`, for a written-out path."""

    def marked(arrow: re.Match[str]) -> str:
        return literal(ARC) + arrow[1] + "~" * (arrow[2] is not None)  # A bare one has any label.

    found = readings(" ".join(_ARROW.sub(marked, piece) for piece in split(condition)))
    for _, segments in found:
        for index, (region, elements) in enumerate(segments):
            if region in (BEFORE, AFTER):
                raise Malformed(
                    f"'{condition}' is not a path",
                    "Start and end it with an argument, and put words, gaps and arcs between.",
                )
            if region == BETWEEN:
                segments[index] = region, _with_arcs(elements)
    return found


def _with_arcs(elements: Elements) -> Elements:
    """Gaps of words as gaps of tokens, which also pass over the arcs that were left out."""
    spelled: list[Element] = []
    least = most = 0
    last_is_arc = False
    for element in (*elements, None):  # None is the second argument.
        if type(element) is Gap:
            least, most = least + element.least, most + element.most
            continue
        is_arc = _is_arc(element)
        if is_arc and last_is_arc:  # A word lies between any two arcs.
            least, most = max(least, 1), max(most, 1)
        arcs = 1 - is_arc - last_is_arc
        if 2 * most + arcs:
            spelled.append(Gap(2 * least + arcs, min(2 * most + arcs, ANY.most)))
        spelled += [element] if element else []
        least, most, last_is_arc = 0, 0, is_arc
    return tuple(spelled)


def _is_arc(element: Element | None) -> bool:
    options = element.options if type(element) is Alternatives else (element,)
    kinds = {type(option) is Word and option.text.startswith(ARC) for option in options}
    if len(kinds) > 1:
        raise Malformed("an arc and a word are alternatives", "Make them two patterns.")
    return kinds.pop()


def paths_of(corpus: Corpus, trees: Trees, candidates: Ints) -> Paths:
    """Each candidate's shortest path, from the argument that comes first in its sentence."""
    mentions, pairs = corpus.mentions, corpus.candidates[candidates]
    row, offsets, token, link = trace_paths(corpus, trees.head, candidates)
    arcs, size = np.diff(offsets) - 1, mentions.end - mentions.start
    lengths = (size[pairs.head] + size[pairs.tail])[row] + 2 * arcs - 1
    path = np.lexsort((arcs, row))
    path = path[changes(row[path]) & (lengths[path] <= MAX_TOKENS)]
    pairs, arcs, lengths = pairs[row[path]], arcs[path], lengths[path]
    forward = mentions.start[pairs.head] < mentions.start[pairs.tail]
    left = np.where(forward, pairs.head, pairs.tail)
    right = np.where(forward, pairs.tail, pairs.head)

    # The traced paths run from $1. Place 2n is the nth word of one, and 2n - 1 the arc to it.
    inner, start = 2 * arcs - 1, offsets_of(lengths)[:-1]
    onward, place = np.repeat(forward, inner), ranges(np.ones_like(inner), inner)
    place = np.where(onward, place, np.repeat(2 * arcs, inner) - place)
    item = np.repeat(offsets[path], inner) + (place + 1) // 2
    is_arc, rises = place % 2 == 1, link[item] == UP

    # Each token of a written path repeats one of the corpus; an arc, its dependent.
    between, source = ranges(start + size[left], inner), np.empty(lengths.sum(), np.int64)
    source[between] = token[item - (is_arc & rises)]
    first = corpus.offsets[mentions.sentence] + mentions.start
    arguments = np.r_[left, right]
    begins = np.r_[start, start + lengths - size[right]]
    source[ranges(begins, size[arguments])] = ranges(first[arguments], size[arguments])

    forms, labels = corpus.tokens.form, trees.deprel or Symbols.repeat("", len(trees))
    ids, arc = forms.ids[source], 2 * labels.ids[source[between]] + (rises == onward)
    ids[between[is_arc]] = len(forms.names) + arc[is_arc]
    names = [f"{ARC}{arrow}{label}" for label in labels.names for arrow in ("->", "<-")]

    # A word on the path that is part of another mention stands for that mention.
    outer, owner = outermost(mentions), np.full(len(forms), -1)
    owner[ranges(first[outer], size[outer])] = np.repeat(outer, size[outer])
    others = between[~is_arc & (owner[source[between]] >= 0)]
    begins, sizes = np.r_[begins, others], np.r_[size[arguments], np.ones_like(others)]
    order, sentence = np.argsort(begins), np.repeat(np.arange(len(path)), lengths)[begins]
    types, begins = mentions.type[np.r_[arguments, owner[source[others]]]], begins - start[sentence]
    left, right = np.split(np.argsort(order)[: len(arguments)], 2)
    written = Corpus(
        replace(corpus.sentences[mentions.sentence[pairs.head]], length=lengths),
        Tokens(Symbols(ids, forms.names + names).compact()),
        Mentions(sentence, begins, begins + sizes, types)[order],
        Candidates(np.where(forward, left, right), np.where(forward, right, left)),
        marked=True,
    )
    return Paths(written, candidates[row[path]])
