"""What a run keeps beyond its metrics, so that it can later be compared without its data."""

from __future__ import annotations

import hashlib
from dataclasses import replace

import numpy as np
from msgspec import Struct

from relsift.core import Corpus, Symbols, Trees, installed
from relsift.core.data.columns import Ints, among, ranges
from relsift.core.model.firing import are_correct, rows_of
from relsift.core.model.model import Findings
from relsift.core.model.rules import Predictions
from relsift.core.run.pipeline import Run

MAX_STANDALONE = 2000
MAX_CONFUSIONS, EXAMPLES = 10, 3
PARSED_EXAMPLES = 6
NOTHING = "(none)"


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


class Confusion(Struct):
    gold: str
    predicted: str
    count: int
    examples: list[tuple[str, str]]  # a marked sentence, and the strongest pattern on it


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


def analyse(run: Run) -> Analysis:
    """What the report needs of a run's held-out split."""
    findings = run.findings(run.held_out)
    corpus = findings.corpus
    gold = np.bincount(corpus.mentions.sentence[corpus.relations.head], minlength=len(corpus))
    gold += np.bincount(corpus.unreachable.sentence, minlength=len(corpus))
    identity = corpus.sentences.length, corpus.candidates.head, corpus.candidates.tail, gold
    held_out = hashlib.sha256(np.concatenate(identity).tobytes()).hexdigest()
    parsed = "trees" in run.pattern_type.needs and run.learns
    examples = _parsed_examples(run.splits["train"], run.trees("train")) if parsed else []
    return Analysis(held_out, gold.tolist(), *_claims(run), _confusions(findings), examples)


def _claims(run: Run) -> tuple[Claims, list[StandaloneRule]]:
    findings = run.findings(run.held_out)
    corpus, rules, found = findings.corpus, findings.rules, findings.predictions
    # A weighted rule is only a vote, unless it is mostly right by itself.
    alone = np.flatnonzero(~(rules.weight <= 0) & ~(rules.precision < _least_precision(run)))
    alone = alone[np.argsort(-rules.support[alone], kind="stable")[:MAX_STANDALONE]]
    fired = findings.fired[:, alone].T.tocsr()

    width = np.int64(len(rules.relation.names))
    offered = fired.indices * width + rules.relation.ids[alone][rows_of(fired)]
    predicted = found.candidate * width + found.relation.ids
    keys, claim = np.unique(np.r_[offered, predicted], return_inverse=True)
    relation = Symbols(keys % width, rules.relation.names)
    asserted = Predictions(keys // width, relation, np.ones(len(keys)))
    claims = Claims(
        asserted.candidate.tolist(),
        relation.tolist(),
        corpus.mentions.sentence[corpus.candidates.head[asserted.candidate]].tolist(),
        are_correct(asserted, corpus).tolist(),
        among(keys, predicted).tolist(),
    )
    runs = zip(alone, fired.indptr, fired.indptr[1:], strict=False)
    return claims, [
        StandaloneRule(rules.relation.at(rule), rules.pattern[rule], claim[start:stop].tolist())
        for rule, start, stop in runs
        if stop > start
    ]


def _least_precision(run: Run) -> float:
    return 0.5 if run.model.weights.intercepts else 0.0


def _confusions(findings: Findings) -> list[Confusion]:
    corpus, found, rules = findings.corpus, findings.predictions, findings.rules
    labels, names = corpus.labels, corpus.relations.type.names
    wrong = np.flatnonzero(~are_correct(found, corpus))
    width = np.int64(len(names) + 1)
    predicted = found.candidate * width + found.relation.encode(names, missing=len(names))
    candidate = rows_of(labels)
    missed = ~among(candidate * width + labels.indices, predicted)
    instead = np.full(len(corpus.candidates), len(names))
    instead[candidate[missed]] = labels.indices[missed]
    missed &= ~among(candidate, found.candidate[wrong])

    def strongest(prediction: int) -> str:
        fired = findings.reasons.indices[slice(*findings.reasons.indptr[prediction:][:2])]
        return str(rules.pattern[fired[rules.weight[fired].argmax()]]) if len(fired) else ""

    # Wrong predictions come first, then relations for which nothing was predicted.
    where = np.r_[found.candidate[wrong], candidate[missed]]
    gold = np.r_[instead[found.candidate[wrong]], labels.indices[missed]]
    said = np.r_[found.relation.ids[wrong], np.full(missed.sum(), len(found.relation.names))]
    kinds, kind, counts = np.unique(said * width + gold, return_inverse=True, return_counts=True)
    length = corpus.sentences.length[corpus.mentions.sentence[corpus.candidates.head[where]]]
    confusions = []
    for common in np.argsort(-counts, kind="stable")[:MAX_CONFUSIONS]:
        errors = np.flatnonzero(kind == common)
        examples = [
            (corpus.quote(where[error]), strongest(wrong[error]) if error < len(wrong) else "")
            for error in errors[np.argsort(length[errors], kind="stable")[:EXAMPLES]]
        ]
        truth = [*names, NOTHING][kinds[common] % width]
        claim = [*found.relation.names, NOTHING][kinds[common] // width]
        confusions.append(Confusion(truth, claim, int(counts[common]), examples))
    return confusions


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
