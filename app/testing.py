"""Contract tests for plugins, which the built-in ones pass too.

Call them from your own tests, with the name of an installed plugin and any of its settings.
Each raises an `AssertionError` or a `PluginError` that says what is wrong.
"""

import json
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from relsift.config import compose, overrides_of
from relsift.core import Corpus, Sentence, Symbols, corpus_of, installed
from relsift.core.data.corpus import MAX_TOKENS, NO_RELATIONS
from relsift.core.data.trees import chain
from relsift.core.model.model import checked_matches
from relsift.core.run.pipeline import Run
from relsift.core.run.stages import Stage
from relsift.models.folder import load_model, save_model
from relsift.runs.datasets import EXAMPLE
from relsift.runs.splits import read_splits
from relsift.runs.timing import Stopwatch
from relsift.teaching.run import TaughtRun


def check_parser(name: str, **settings: Any) -> None:
    """It gives a tree for any sentence, repeatably, and the same after saving and loading."""
    data = example()
    choice = installed().choose("parser", {"name": name, **settings})
    stage = Stage(choice, lambda: data["train"])
    heads = stage.parse(data["test"]).head

    def agrees(other: Stage, why: str) -> None:
        assert np.array_equal(other.parse(data["test"]).head, heads), f"{choice} {why}"

    stage.parse(_awkward_sentences())
    alone = stage.parse(data["test"].take(slice(-1, None))).head
    assert np.array_equal(alone, heads[-len(alone) :]), f"{choice} depends on the other sentences"
    agrees(Stage(choice, lambda: data["train"]), "gives other trees with the same seed")
    with tempfile.TemporaryDirectory() as folder:
        stage.save(Path(folder, "parser"))
        agrees(
            Stage.load(choice, Path(folder, "parser")), "gives other trees once saved and loaded"
        )


def check_pattern_type(name: str, **settings: Any) -> None:
    """Its patterns are distinct, match where they came from, and survive `patterns.tsv`."""
    run = _run("pattern", name, settings)
    choice, proposals = run.choices["pattern"], run.proposals
    patterns = proposals.patterns
    assert len(set(patterns)) == len(patterns), f"{choice} proposes a pattern twice"
    corpus, trees = run.inputs("train", run.pattern_type.needs_to_match)
    shape = len(patterns), len(corpus.relations.type.names)
    assert proposals.support.shape == shape, f"{choice} must give support of shape {shape}"
    matcher = run.pattern_type.compile(patterns)
    matches = checked_matches(choice, matcher, corpus, trees, len(patterns))
    assert matches.nnz, f"{choice} proposes patterns that match nothing in training"
    if proposals.matches is not None:
        differing = (matches != proposals.matches).nnz
        assert not differing, f"{choice} proposes matches that its matcher does not find"
    _check_round_trip(run)


def check_scorer(name: str, **settings: Any) -> None:
    """Its scores lie in (0, 1], and its model decides the same after saving and loading."""
    run = _run("scorer", name, settings)
    scores = run.scores("test").score
    assert ((scores >= 0) & (scores <= 1)).all(), f"scorer={name} gives scores outside 0 to 1"
    _check_round_trip(run)


def check_evaluator(name: str, **settings: Any) -> None:
    """It returns plain JSON with a number at its top level, the same each time."""
    first, second = (_run("evaluator", name, settings).evaluate() for _ in range(2))
    assert json.loads(json.dumps(first, allow_nan=False)) == first, f"{name} must give plain JSON"
    assert any(isinstance(x, int | float) for x in first.values()), f"{name} gives no number"
    assert first == second, f"evaluator={name} gives other figures the second time"


def check_teacher(name: str, **settings: Any) -> None:
    """It answers every question with a probability or None, and what it teaches runs without it."""
    own = {f"teacher.{key}": value for key, value in settings.items()}
    overrides = overrides_of({"teacher": name, "questions": 10, "cache": False, **own})
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "relations.tsv")
        table.write_text("born_in\tPER\tLOC\t$1 was born in $2\n")
        config = compose([*overrides, "pattern.paths=false"], relations=table)
        text = replace(example()["train"], relations=NO_RELATIONS)
        run = TaughtRun(config, {"train": text}, Stopwatch())
        (lesson,) = run.course.lessons.values()
        save_model(run.final, Path(folder, "model"))
        found = load_model(Path(folder, "model")).extract(example()["test"]).predictions
    assert len(lesson.judged) == 10, f"teacher={name} was not asked"
    assert len(found), f"teacher={name} teaches that nobody was born anywhere"


@cache
def example() -> dict[str, Corpus]:
    """The bundled example's splits, with chains standing in for a treebank's trees."""
    return {name: _with_chains(corpus) for name, corpus in read_splits(EXAMPLE).items()}


def _with_chains(corpus: Corpus) -> Corpus:
    head = chain(corpus.sentences.length).head
    deprel = Symbols((head == 0).astype(np.int32), ["dep", "root"])
    return replace(corpus, tokens=replace(corpus.tokens, head=head, deprel=deprel))


def _awkward_sentences() -> Corpus:
    """One word, a tag that training lacks, and the longest sentence that is allowed."""
    tagged = [
        ["NOUN"],
        ["INTJ", "unheard-of", "X"],
        ["DET", "NOUN", "VERB", "ADP"] * (MAX_TOKENS // 4),
    ]
    return _with_chains(
        corpus_of(Sentence([t.lower() for t in tags], tags=tags) for tags in tagged)
    )


def _run(group: str, name: str, settings: dict[str, Any]) -> Run:
    own = {f"{group}.{key}": value for key, value in settings.items()}
    chosen = {"parser": "left_branching", "pattern": "surface", group: name, **own}
    return Run(compose(overrides_of(chosen)).choices, example())


def _check_round_trip(run: Run) -> None:
    with tempfile.TemporaryDirectory() as folder:
        save_model(run.model, Path(folder, "model"))
        loaded = load_model(Path(folder, "model")).extract(run.splits["test"])
    before, after = run.findings("test").predictions, loaded.predictions
    assert len(before), "the model finds nothing in the example"
    same = np.array_equal(before.candidate, after.candidate) and np.allclose(
        before.score, after.score
    )
    assert same, "the model finds other facts once saved and loaded"
