"""Quoted sentences, with the tokens in them that a pattern matches."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product

import numpy as np
from msgspec import Struct

from relsift.core import Corpus, Mention, Rules, Sentence, Trees, sentences_of
from relsift.core.data.tables import UNTYPED
from relsift.core.data.text import fold
from relsift.core.model.classes import Classes
from relsift.plugins.patterns import syntax
from relsift.plugins.patterns.explain import explain

Span = tuple[int, int]

_ARGUMENT = re.compile(r"\[\$([12]) (.*?)\](?= |$)")
_BRACKETS = re.compile(r"\[\$[12] |\]")


class Example(Struct, array_like=True):
    """What a quote such as `[$1 Ada] founded [$2 Acme]` stands for."""

    words: list[str]
    head: Span = (0, 0)
    tail: Span = (0, 0)
    marks: dict[str, list[int]] = {}  # for each pattern, the tokens that it matches


def examples_of(
    corpus: Corpus, trees: Trees | None, patterns: Mapping[int, Iterable[str]], classes: Classes
) -> dict[str, Example]:
    """By quote: some candidates, each with the marks of its `patterns`."""
    pairs = corpus.candidates[np.fromiter(patterns, np.int64)]
    rows = corpus.mentions.sentence[pairs.head]
    sentences = dict(zip(np.unique(rows), sentences_of(corpus.take(rows)), strict=True))
    ends = np.column_stack([pairs.head, pairs.tail]) - corpus.mention_offsets[rows, None]
    examples: dict[str, Example] = {}
    for candidate, row, (head, tail) in zip(patterns, rows, ends.tolist(), strict=True):
        sentence = sentences[row]
        assert sentence.mentions
        spans = sentence.mentions[head][:2], sentence.mentions[tail][:2]
        example = examples.setdefault(corpus.quote(candidate), Example([*sentence.forms], *spans))
        if trees:
            tree = trees[corpus.offsets[row] : corpus.offsets[row + 1]]
            labels = tree.deprel.tolist() if tree.deprel else None
            sentence = replace(sentence, heads=tree.head.tolist(), deprels=labels)
        for pattern in patterns[candidate]:
            with suppress(syntax.Malformed):  # A plugin may have a language of its own.
                if trees and sentence.heads and syntax.is_graph(pattern):
                    used = _path_tokens(pattern, example, sentence.heads)
                else:
                    used = explain(pattern, sentence, head, tail, classes)
                if isinstance(used, list):
                    example.marks[pattern] = used
    return examples


def examples_of_rules(
    rules: Rules, classes: Classes, train: Corpus, trees: Trees | None
) -> dict[str, Example]:
    """The examples of the rules, found again among the labelled candidates."""
    patterns: dict[str, set[str]] = {}
    for quote, pattern in zip(rules.example, rules.pattern, strict=True):
        patterns.setdefault(quote, set()).add(pattern)
    quoted = {c: patterns[q] for c, q in _likely_quotes(train, patterns) if q in patterns}
    return examples_of(train, trees, {c: sorted(found) for c, found in quoted.items()}, classes)


def read_quote(quote: str) -> Example:
    """An example from its quote alone, which lacks the other mentions and the tree."""
    parts = _ARGUMENT.split(quote)
    if sorted(parts[1::3]) != ["1", "2"]:
        return Example(quote.split())
    before, first, between, second, after = (parts[n].split() for n in (0, 2, 3, 5, 6))
    words = before + first + between + second + after
    left = len(before), len(before) + len(first)
    right = left[1] + len(between), len(words) - len(after)
    return Example(words, left, right) if parts[1] == "1" else Example(words, right, left)


def marks_of(pattern: str, example: Example) -> list[int]:
    """The tokens that a pattern matches, as far as the words alone can prove."""
    with suppress(syntax.Malformed):
        elements = syntax.parse(pattern)
        if any(type(e) is syntax.Entity or e in (syntax.UP, syntax.DOWN) for e in elements):
            return _unambiguous_tokens(elements, example)
        types = {e.number: e.type or UNTYPED for e in elements if type(e) is syntax.Variable}
        mentions = [Mention(*example.head, types[1]), Mention(*example.tail, types[2])]
        if isinstance(used := explain(pattern, Sentence(example.words, mentions), 0, 1), list):
            return used
    return []


def _likely_quotes(corpus: Corpus, wanted: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Quoting is slow, so only the labelled candidates of the wanted sentences are quoted."""
    texts = {_BRACKETS.sub("", quote) for quote in wanted}
    labelled = np.flatnonzero(np.diff(corpus.labels.indptr))
    rows = corpus.mentions.sentence[corpus.candidates.head[labelled]]
    joined = corpus.join(rows, np.zeros_like(rows), corpus.sentences.length[rows]).to_pylist()
    for candidate, text in zip(labelled.tolist(), joined, strict=True):
        if (_BRACKETS.sub("", text) if "]" in text or "[" in text else text) in texts:
            yield candidate, corpus.quote(candidate)


def _path_tokens(pattern: str, example: Example, heads: Sequence[int]) -> list[int] | str:
    """The tokens of the path between the arguments that has a graph pattern's words."""

    def ancestry(token: int) -> list[int]:
        return [token, *ancestry(heads[token] - 1)] if token >= 0 else []

    elements = syntax.parse(pattern)
    wanted = [element.text for element in elements if type(element) is syntax.Word]
    spans = [range(*example.head), range(*example.tail)]
    if elements[0] == syntax.Variable(2):
        spans.reverse()
    for up, down in product(*(map(ancestry, span) for span in spans)):
        shared = len(set(up) & set(down))
        path = [*up[: len(up) - shared + 1], *reversed(down[: len(down) - shared])][1:-1]
        if [fold(example.words[token]) for token in path] == wanted:
            return sorted(path)
    return "no path has these words"


def _unambiguous_tokens(elements: Sequence[syntax.Element], example: Example) -> list[int]:
    """The pattern's words, where the sentence has them just as often as the pattern does."""
    inside = {*range(*example.head), *range(*example.tail)}
    words = {token: fold(word) for token, word in enumerate(example.words) if token not in inside}
    wanted = Counter(
        e.text for e in elements if type(e) is syntax.Word and e == syntax.Word(e.text)
    )
    there = Counter(words.values())
    return [token for token, word in words.items() if wanted[word] == there[word]]
