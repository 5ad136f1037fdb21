"""`relsift try`: what one pattern matches, or why it does not."""

import re
from dataclasses import dataclass, replace
from html import escape
from typing import Any, NamedTuple

import numpy as np

from relsift.config import Config, compose, overrides_of
from relsift.core import (
    BadPattern,
    Corpus,
    Matcher,
    PatternType,
    Sentence,
    Source,
    Trees,
    UserError,
    sentences_of,
)
from relsift.core.choice import Choice
from relsift.core.data.columns import Ints, Symbols
from relsift.core.data.corpus import MAX_TOKENS
from relsift.core.data.tables import UNTYPED, Mentions, Pairs
from relsift.core.io.decoding import encoding_scope, use_encoding
from relsift.core.io.inputs import Inputs
from relsift.core.io.sources import AnyPath
from relsift.core.model.classes import Classes, names_in
from relsift.core.model.model import checked_matches
from relsift.core.run.pipeline import Run
from relsift.frames import Frame
from relsift.plugins.patterns import syntax
from relsift.plugins.patterns.classes import words_like
from relsift.plugins.patterns.explain import explain
from relsift.runs import execution
from relsift.runs.timing import Stopwatch

NO_RELATION = "(none)"
_MARK = re.compile(r"\[\$([12])(?::(\S+))? +(.+?)\]")
_COLOURS = {"head": "#dbe7ff", "tail": "#d5f5e6", "pattern": "#ffedd5"}


class Attempt(NamedTuple):
    """The pattern on one candidate."""

    sentence_id: str
    words: list[tuple[str, str]]  # each with its role: head, tail, pattern, or none
    relations: list[str]
    failure: str  # why it does not match; empty if it does

    @property
    def text(self) -> str:
        return " ".join(word for word, _ in self.words)


@dataclass(repr=False)
class Trial:
    pattern: str
    candidates: int
    matched: int
    relations: Frame  # the pattern's precision and recall for each, if there are labels
    attempts: list[Attempt]
    classes: Classes  # the words that each of the pattern's classes stood for

    def to_pandas(self) -> Any:
        """A data frame with a row for each example."""
        rows = ({**each._asdict(), "words": each.text} for each in self.attempts)
        return Frame(rows, Attempt._fields).to_pandas().rename(columns={"words": "text"})

    def __repr__(self) -> str:
        return (
            f"<Trial {self.pattern!r} matches {self.matched:,} of {self.candidates:,} candidates>"
        )

    def _repr_html_(self) -> str:
        def shown(word: str, role: str) -> str:
            style = f"background:{_COLOURS.get(role)};color:#000"
            return f'<span style="{style}">{escape(word)}</span>' if role else escape(word)

        items = "".join(
            f"<li>{' '.join(shown(*word) for word in attempt.words)} "
            f"<i>{escape(attempt.failure or ', '.join(attempt.relations))}</i></li>"
            for attempt in self.attempts
        )
        table = self.relations._repr_html_() if self.relations else ""
        return f'{table}<ul class="tex2jax_ignore mathjax_ignore">{items}</ul>'


@encoding_scope()
def try_pattern(
    pattern: str,
    data: AnyPath | None = None,
    *overrides: str,
    sentence: str | None = None,
    facts: AnyPath | None = None,
    names: AnyPath | None = None,
    limit: int = 20,
    **settings: Any,
) -> Trial:
    """Match one pattern against the train and dev splits of `data`; test stays unseen.

    Args:
        sentence: Try the pattern on this instead, and say why it fails, if it does. Its arguments
            are those marked as in `[$1 Ada] founded [$2:ORG Acme]`, or else any two names.
        limit: How many matches to keep as examples.
    """
    plain = "mixed" if syntax.PATH in syntax.split(pattern) else "surface"
    kind = "graph" if syntax.is_graph(pattern) else plain
    given = [f"pattern={kind}", *overrides, *overrides_of(settings)]
    config = compose(given, data=data, facts=facts, names=names)
    use_encoding(config["encoding"])
    choice = config.choices["pattern"]
    names_of_classes = names_in([pattern])
    _compiled(choice, pattern, dict.fromkeys(names_of_classes, ()))  # Faults come before any work.

    corpus, trees = _prepared(config, sentence, parsed=kind != "surface")
    classes = {name: words_like(name, corpus, config["language"]) for name in names_of_classes}
    matches = checked_matches(
        choice, _compiled(choice, pattern, classes), corpus, trees, patterns=1
    )
    matched = matches.nonzero()[0]
    shown = matched if len(matched) or sentence is None else np.arange(len(corpus.candidates))
    # Spread over the whole corpus, the examples are less alike than the first few would be.
    shown = shown[np.linspace(0, len(shown) - 1, min(max(limit, 0), len(shown))).astype(int)]
    if trees:
        tokens = replace(corpus.tokens, head=trees.head, deprel=trees.deprel)
        corpus = replace(corpus, tokens=tokens)
    attempts = [_attempt(pattern, classes, corpus, row, bool(len(matched))) for row in shown]
    tally = _tally(corpus, matched)
    return Trial(pattern, len(corpus.candidates), len(matched), tally, attempts, classes)


def _compiled(choice: Choice, pattern: str, classes: Classes) -> Matcher:
    pattern_type: PatternType = choice.create()
    if classes:
        pattern_type.classes = classes
    try:
        return pattern_type.compile([pattern])
    except BadPattern as bad:
        raise UserError(bad.problem, bad.remedy) from None


def _prepared(config: Config, sentence: str | None, parsed: bool) -> tuple[Corpus, Trees | None]:
    if sentence is not None and not parsed:
        return _sentence_corpus(sentence, config), None
    data = execution.read_data(config, Stopwatch())
    run = Run(config.choices, data, config["seed"], config.cache)
    if sentence is not None:
        corpus = _sentence_corpus(sentence, config)
    else:
        labelled = "relations" in run.annotated["train"].has
        splits = run.splits if labelled else run.annotated
        corpus = Corpus.concat([part for name, part in splits.items() if name != "test"])
    return corpus, run.preparer.parse(corpus) if parsed else None


def _sentence_corpus(marked: str, config: Config) -> Corpus:
    marks = sorted(_MARK.finditer(marked), key=lambda mark: mark[1])
    if marks and [mark[1] for mark in marks] != ["1", "2"]:
        raise UserError("the sentence must mark $1 and $2 once each", "Write [$1 Ada] … [$2 Acme].")
    # Spaces take the place of the brackets, so that offsets hold and the arguments stand apart.
    text = _MARK.sub(lambda mark: f"{mark[3]} ".rjust(len(mark[0])), marked)
    source = Source("the sentence", text.replace("\n", " ").encode(errors="replace"))
    corpus = config.untrained_preparer.tokenize(Inputs([source], "text").read())
    if marks and len(corpus.tokens) > MAX_TOKENS:
        raise UserError(f"a sentence may have at most {MAX_TOKENS} tokens", "Shorten it.")
    if not marks:
        corpus = config.untrained_preparer.prepare(corpus)
        if not len(corpus.candidates):
            remedy = "Mark them, as in '[$1 Ada] founded [$2 Acme]', or give --names."
            raise UserError("two entities were not found in the sentence", remedy)
        return corpus

    lengths, starts = corpus.sentences.length, corpus.character_spans[:, 0]
    start, end = np.searchsorted(starts, [mark.span(3) for mark in marks]).T.astype(np.int32)
    whole = replace(corpus.sentences[:1], length=lengths.sum(keepdims=True))
    types = Symbols.of(mark[2] or UNTYPED for mark in marks)
    mentions = Mentions(np.zeros(2, np.int32), start, end, types)
    only = Pairs(np.array([0]), np.array([1]))
    return Corpus(whole, corpus.tokens).with_mentions(mentions, only, partial=np.array([True]))


def _tally(corpus: Corpus, matched: Ints) -> Frame:
    if "relations" not in corpus.has or not len(matched):
        return Frame()
    labels, kinds = corpus.labels[matched], corpus.relations.type
    counts = zip(kinds.names, labels.sum(axis=0).tolist(), kinds.counts().tolist(), strict=True)
    rows = [(name, hits, hits / gold) for name, hits, gold in counts if hits]
    if unrelated := int((np.diff(labels.indptr) == 0).sum()):
        rows.append((NO_RELATION, unrelated, None))
    return Frame(
        {"relation": name, "matches": hits, "precision": hits / len(matched), "recall": recall}
        for name, hits, recall in sorted(rows, key=lambda row: -row[1])
    )


def _attempt(
    pattern: str, classes: Classes, corpus: Corpus, candidate: int, matches: bool
) -> Attempt:
    ends = np.array([corpus.candidates.head[candidate], corpus.candidates.tail[candidate]])
    row = corpus.mentions.sentence[ends[0]]
    sentence: Sentence = next(sentences_of(corpus.take(np.array([row]))))
    head, tail = (ends - corpus.mention_offsets[row]).tolist()
    if not syntax.is_graph(pattern):
        used = explain(pattern, sentence, head, tail, classes)
    else:
        named = {word.text for word in syntax.parse(pattern) if isinstance(word, syntax.Word)}
        words = corpus.words[corpus.offsets[row] : corpus.offsets[row + 1]].tolist()
        found = [token for token, word in enumerate(words) if word in named]
        used = found if matches else "no path in this parser's tree has these words and arrows"

    roles = dict.fromkeys([] if isinstance(used, str) else used, "pattern")
    for role, mention in zip(("head", "tail"), ends, strict=True):
        roles |= dict.fromkeys(
            range(corpus.mentions.start[mention], corpus.mentions.end[mention]), role
        )
    relations = [r.type for r in sentence.relations or () if (r.head, r.tail) == (head, tail)]
    return Attempt(
        corpus.sentences.id[row],
        [(form, roles.get(token, "")) for token, form in enumerate(sentence.forms)],
        relations or ([] if sentence.relations is None else [NO_RELATION]),
        used if isinstance(used, str) else "",
    )
