"""What a run keeps beyond its metrics, so that it can later be compared without its data."""

from __future__ import annotations

import hashlib
from dataclasses import replace

import numpy as np
from msgspec import Struct, structs

from relsift.core import Corpus, Rules, Symbols, Trees, Weights, installed
from relsift.core.data.columns import Ints, among, ranges
from relsift.core.model.facts import representatives, scored
from relsift.core.model.firing import are_correct, rows_of
from relsift.core.model.rules import Predictions
from relsift.core.run.pipeline import Run
from relsift.reporting.examples import Example, examples_of_rules
from relsift.reporting.mistakes import Confusion, confusions_of

MAX_STANDALONE = 2000
PARSED_EXAMPLES = 6


class Claims(Struct):
    """Relations of held-out candidates that the model, or one of its rules alone, asserts."""

    candidate: list[int]
    relation: list[str]
    sentence: list[int]
    correct: list[bool]
    predicted: list[bool]  # by the model


class StandaloneRule(Struct):
    """A rule that could stand alone in another model."""

    relation: str
    pattern: str
    claims: list[int]


class ParsedExample(Struct):
    """A labelled training sentence with its tree, and the patterns that its path gives."""

    words: list[str]
    relation: str
    arguments: list[tuple[int, int]]
    heads: list[int]
    patterns: dict[str, list[str]]  # by pattern type


class Analysis(Struct, rename={"standalone": "offers", "examples": "specimens"}):  # as stored
    held_out: str  # a hash, equal between runs that were scored on the same candidates
    gold: list[int]  # relations per held-out sentence
    claims: Claims
    standalone: list[StandaloneRule]
    confusions: list[Confusion]
    examples: list[ParsedExample]
    quoted: dict[str, Example] = {}  # the examples of the confusions and of the rules, by quote
    version: int = 1  # 1 has no causes, nothing quoted, and a funnel of distinct patterns


def analyse(run: Run) -> Analysis:
    """What the report needs of a run's held-out split."""
    findings = run.findings(run.held_out)
    corpus = findings.corpus
    gold = np.bincount(corpus.expected.sentence, minlength=len(corpus))
    identity = corpus.sentences.length, corpus.candidates.head, corpus.candidates.tail, gold
    held_out = hashlib.sha256(np.concatenate(identity).tobytes()).hexdigest()
    _, parsed = run.inputs("train", run.pattern_type.needs & {"trees"} if run.learns else set())
    examples = _parsed_examples(run.splits["train"], parsed) if parsed else []
    _, trees = run.inputs(run.held_out, run.pattern_type.needs_to_match)
    confusions, quoted = confusions_of(run.model, findings, trees)
    return Analysis(held_out, gold.tolist(), *_claims(run), confusions, examples, quoted, version=2)


def with_rule_examples(analysis: Analysis, run: Run, summary: Weights | None) -> Analysis:
    """Add the tokens that each rule matches in its example, which only the page needs."""
    needs = run.pattern_type.needs_to_match
    if needs and not run.learns:  # Nothing else would parse the training split.
        return analysis
    parts = [run.model.weights, *([summary] if summary else [])]
    rules = Rules.concat([part.rules for part in parts])
    classes = {name: words for part in parts for name, words in part.classes.items()}
    quoted = examples_of_rules(rules, classes, *run.inputs("train", needs))
    for quote in quoted.keys() & analysis.quoted.keys():
        quoted[quote].marks.update(analysis.quoted[quote].marks)
    return structs.replace(analysis, quoted=analysis.quoted | quoted)


def _claims(run: Run) -> tuple[Claims, list[StandaloneRule]]:
    findings = run.findings(run.held_out)
    corpus, rules = findings.corpus, findings.rules
    found = scored(findings.predictions, corpus)
    # A weighted rule is only a vote, unless it is mostly right by itself.
    alone = np.flatnonzero(~(rules.weight <= 0) & ~(rules.precision < _least_precision(run)))
    alone = alone[np.argsort(-rules.support[alone], kind="stable")[:MAX_STANDALONE]]
    fired = findings.fired[:, alone].T.tocsr()

    width, fact = np.int64(len(rules.relation.names)), representatives(corpus)
    offered = fact[fired.indices] * width + rules.relation.ids[alone][rows_of(fired)]
    predicted = fact[found.candidate] * width + found.relation.ids
    keys, claim = np.unique(np.r_[offered, predicted], return_inverse=True)
    relation = Symbols(keys % width, rules.relation.names)
    asserted = Predictions(keys // width, relation, np.ones(len(keys)))
    correct = are_correct(asserted, corpus)
    correct[claim[len(offered) :]] = are_correct(found, corpus)
    claims = Claims(
        asserted.candidate.tolist(),
        relation.tolist(),
        corpus.mentions.sentence[corpus.candidates.head[asserted.candidate]].tolist(),
        correct.tolist(),
        among(keys, predicted).tolist(),
    )
    runs = zip(alone, fired.indptr, fired.indptr[1:], strict=False)
    return claims, [
        StandaloneRule(
            rules.relation.at(rule), rules.pattern[rule], np.unique(claim[start:stop]).tolist()
        )
        for rule, start, stop in runs
        if stop > start
    ]


def _least_precision(run: Run) -> float:
    return 0.5 if run.model.weights.intercepts else 0.0


def _parsed_examples(train: Corpus, trees: Trees) -> list[ParsedExample]:
    """Chosen by the corpus alone, so that every parser shows the same ones."""
    reached = np.flatnonzero(train.find_candidates(train.relations) >= 0)
    relations, mentions = train.relations[reached], train.mentions
    sentence = mentions.sentence[relations.head]
    apart = np.abs(mentions.start[relations.head] - mentions.start[relations.tail])
    misfit = np.abs(train.sentences.length[sentence] - 13) + np.abs(apart - 6)
    order = np.argsort(misfit, kind="stable")
    _, first_of_kind = np.unique(relations.type.ids[order], return_index=True)
    return [
        _parsed_example(train, trees, row)
        for row in reached[order[np.sort(first_of_kind)]][:PARSED_EXAMPLES]
    ]


def _parsed_example(train: Corpus, trees: Trees, row: Ints) -> ParsedExample:
    relation = train.relations[np.array([row])]
    sentence = train.mentions.sentence[relation.head]
    tokens = ranges(train.offsets[sentence], train.sentences.length[sentence])
    alone = replace(train, relations=relation).take(sentence)
    words = alone.tokens.form.tolist()
    alone = replace(alone, tokens=replace(alone.tokens, form=Symbols.of(words)))
    tree = Trees(trees.head[tokens])

    def given_by(name: str) -> list[str]:
        pattern_type = installed().choose("pattern", {"name": name, "min_support": 1}).create()
        return sorted(pattern_type.propose(alone, tree).patterns, key=len)

    spans = train.mentions[np.r_[relation.head, relation.tail]]
    return ParsedExample(
        words,
        relation.type.at(0),
        list(zip(spans.start.tolist(), spans.end.tolist(), strict=True)),
        tree.head.tolist(),
        {name: given_by(name) for name in ("graph", "surface")},
    )
