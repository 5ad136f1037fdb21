"""A model's mistakes on held-out sentences: their kinds, their causes, and some of each."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct
from scipy.sparse import csr_array

from relsift.core import Trees
from relsift.core.data.columns import Bools, Floats, Ints, Symbols, among
from relsift.core.model.facts import representatives, scored
from relsift.core.model.firing import are_correct, keep_entries, rows_of
from relsift.core.model.model import Findings, Model
from relsift.core.model.rules import Predictions
from relsift.reporting.examples import Example, examples_of

MAX_CONFUSIONS, EXAMPLES = 20, 3
NOTHING = "(none)"

Cause = Literal[
    "", "no pattern", "veto", "low score", "rival", "status", "arguments", "no candidate"
]


class Mistake(Struct, array_like=True):
    quote: str
    pattern: str  # the strongest behind a wrong prediction, a veto or a low score
    cause: Cause = ""  # why the labelled relation was not predicted
    score: float | None = None  # the predicted relation's, or else the missed one's if it has any


class Confusion(Struct):
    gold: str
    predicted: str
    count: int
    examples: list[Mistake]
    causes: dict[str, int] = {}


class _Case(NamedTuple):
    gold: str
    predicted: str
    sentence: int
    candidate: int = -1
    rule: int = -1
    cause: Cause = ""
    score: float | None = None


def confusions_of(
    model: Model, findings: Findings, trees: Trees | None
) -> tuple[list[Confusion], dict[str, Example]]:
    """The commonest kinds of mistake, and the examples that they quote."""
    corpus, lengths = findings.corpus, findings.corpus.sentences.length.tolist()
    kinds: dict[tuple[str, str], list[_Case]] = defaultdict(list)
    for case in sorted(_cases(model, findings), key=lambda case: lengths[case.sentence]):
        kinds[case.gold, case.predicted].append(case)

    def text_of(case: _Case) -> str:
        tokens = slice(*corpus.offsets[case.sentence : case.sentence + 2])
        return " ".join(corpus.tokens.form[tokens].tolist())

    def varied(cases: list[_Case]) -> Iterator[_Case]:
        """The causes take turns, each with its shortest sentence that is not yet shown."""
        causes = Counter(case.cause for case in cases).most_common()
        queues = [iter([case for case in cases if case.cause == cause]) for cause, _ in causes]
        for queue in queues * EXAMPLES:
            if case := next((case for case in queue if text_of(case) not in shown), None):
                yield case

    def described(case: _Case) -> Mistake:
        shown.add(text_of(case))
        pattern = findings.rules.pattern[case.rule] if case.rule >= 0 else ""
        if case.candidate < 0:
            return Mistake(text_of(case), pattern, case.cause)
        quoted[case.candidate] += [pattern] if pattern else []
        return Mistake(corpus.quote(case.candidate), pattern, case.cause, case.score)

    shown: set[str] = set()
    quoted: dict[int, list[str]] = defaultdict(list)
    confusions = []
    for kind, cases in sorted(kinds.items(), key=lambda each: -len(each[1]))[:MAX_CONFUSIONS]:
        causes = Counter[str](case.cause for case in cases if case.cause)
        chosen = islice(varied(cases), max(EXAMPLES, len(causes)))
        examples = list(map(described, chosen)) or [described(cases[0])]
        confusions.append(Confusion(*kind, len(cases), examples, dict(causes.most_common())))
    return confusions, examples_of(corpus, trees, quoted, model.weights.classes)


def _cases(model: Model, findings: Findings) -> Iterator[_Case]:
    """A wrong prediction and a miss on the same candidate make one case."""
    corpus = findings.corpus
    sentence = corpus.mentions.sentence[corpus.candidates.head]
    found = scored(findings.predictions, corpus)
    wrong = found[~are_correct(found, corpus)]
    rules, _ = _strongest(findings, wrong.candidate, wrong.relation)
    missed: dict[int, list[_Case]] = defaultdict(list)
    for case in _misses(model, findings):
        missed[case.candidate].append(case)
    columns = wrong.candidate, wrong.relation, wrong.score, rules, sentence[wrong.candidate]
    for candidate, said, score, rule, row in zip(*(c.tolist() for c in columns), strict=True):
        miss = missed[candidate].pop() if missed[candidate] else _Case(NOTHING, NOTHING, row)
        yield _Case(miss.gold, said, row, candidate, rule, miss.cause, score)
    for cases in missed.values():
        yield from cases

    unpaired = corpus.relations[corpus.find_candidates(corpus.relations) < 0]
    rows = np.r_[corpus.mentions.sentence[unpaired.head], corpus.unreachable.sentence].tolist()
    for gold, row in zip(
        unpaired.type.tolist() + corpus.unreachable.type.tolist(), rows, strict=True
    ):
        yield _Case(gold, NOTHING, row, cause="no candidate")


def _misses(model: Model, findings: Findings) -> Iterator[_Case]:
    """The labelled relations of candidates that were not predicted, each with its cause."""
    corpus, found, rules = findings.corpus, findings.predictions, findings.rules
    labels, names = corpus.labels, corpus.relations.type.names
    width = np.int64(len(names) + 1)
    fact = representatives(corpus)

    def facts(found: Predictions) -> Ints:
        return fact[found.candidate] * width + found.relation.encode(names, missing=len(names))

    expected, missed = np.unique(fact[rows_of(labels)] * width + labels.indices, return_index=True)
    unfound = ~among(expected, facts(found))
    if not unfound.any():
        return
    expected, missed = expected[unfound], missed[unfound]
    candidate, gold = rows_of(labels)[missed], Symbols(labels.indices[missed], names)
    pairs, fired = corpus.candidates[candidate], findings.fired[candidate]
    wanted = gold.encode(rules.relation.names)
    best, worst = _strongest(findings, candidate, gold)
    # A weighted model has dozens of faint votes against any fact. A veto is the strongest of them,
    # or one that outweighs all the votes in favour.
    row = rows_of(fired)
    own = rules.relation.ids[fired.indices] == wanted[row]
    weight = np.nan_to_num(rules.weight[fired.indices]) * own
    in_favour = np.bincount(row, weight.clip(0), len(candidate))
    vetoes = (fired.indices == worst[row]) | (-weight > in_favour[row])
    score = _scores(model, fired, wanted)
    unvetoed = _scores(model, keep_entries(fired, ~vetoes), wanted)
    threshold = model.weights.thresholds_of(gold)
    tests: dict[Cause, Bools] = {
        "status": among(expected, facts(findings.unstated)),
        "no pattern": best < 0,
        "arguments": score >= threshold,
        "veto": unvetoed >= threshold,
        "rival": among(candidate, found.candidate) & model.weights.exclusive,
    }
    cause = np.select(list(tests.values()), list(tests), "low score")
    rule, sentence = np.where(cause == "veto", worst, best), corpus.mentions.sentence[pairs.head]
    score = np.where(np.isnan(score), np.array(None), score)
    for name, *rest in zip(
        *(column.tolist() for column in (gold, sentence, candidate, rule, cause, score)),
        strict=True,
    ):
        yield _Case(name, NOTHING, *rest)


def _scores(model: Model, fired: csr_array, relation: Ints) -> Floats:
    """For each row of `fired`, the score of its `relation`, or NaN if the model gives none."""
    found, scores = model.score(fired), np.full(len(relation), np.nan)
    found = found[found.relation.ids == relation[found.candidate]]
    scores[found.candidate] = found.score
    return scores


def _strongest(findings: Findings, candidate: Ints, relation: Symbols) -> tuple[Ints, Ints]:
    """For each candidate, the rule that most favours its relation and most opposes it, or -1."""
    rules, fired = findings.rules, findings.fired[candidate]
    wanted = relation.encode(rules.relation.names)
    fired = keep_entries(fired, rules.relation.ids[fired.indices] == wanted[rows_of(fired)])
    weight, row = np.nan_to_num(rules.weight[fired.indices], nan=np.inf), rows_of(fired)

    def greatest(strength: Floats) -> Ints:
        order = np.argsort(-strength, kind="stable")[: np.count_nonzero(strength > 0)]
        rows, first = np.unique(row[order], return_index=True)
        chosen = np.full(len(candidate), -1)
        chosen[rows] = fired.indices[order[first]]
        return chosen

    return greatest(weight), greatest(-weight)
