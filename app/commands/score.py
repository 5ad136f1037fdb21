"""`relsift score`: evaluate an edited pattern file, against the original."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from relsift.config import SHARED, Config, compose, overrides_of
from relsift.core import Corpus, Rules, UserError, Weights
from relsift.core.io.decoding import encoding_scope, use_encoding
from relsift.core.io.sources import AnyPath
from relsift.core.model.firing import are_correct
from relsift.core.model.model import Findings, Model
from relsift.core.run.cache import NO_CACHE
from relsift.core.run.funnel import Funnel
from relsift.core.run.pipeline import Run
from relsift.core.run.preparer import Preparer
from relsift.frames import Frame
from relsift.models.folder import LEARNED, PATTERNS, learned_weights
from relsift.models.opening import model_folder, open_model
from relsift.plugins.evaluators.relations import score_relations
from relsift.runs import execution, run_folder
from relsift.runs.results import Result
from relsift.runs.timing import Stopwatch


@dataclass(repr=False)
class Scored:
    """The frames are empty where there is no original to compare with."""

    result: Result
    edits: Frame  # rules that were added, removed or changed
    scores: Frame  # before and after, on each held-out split
    changes: Frame  # predictions that were gained or lost, on dev

    def __repr__(self) -> str:
        return f"<Scored {len(self.edits)} edits: {self.result!r}>"

    def _repr_html_(self) -> str:
        frames = (self.edits, self.scores, self.changes) if self.scores else (self.result.scores,)
        return "".join(frame._repr_html_() for frame in frames)


@encoding_scope()
def score(
    patterns: AnyPath,
    data: AnyPath | None = None,
    *overrides: str,
    against: AnyPath | None = None,
    facts: AnyPath | None = None,
    names: AnyPath | None = None,
    output: AnyPath | None = None,
    overwrite: bool = False,
    progress: Callable[[str], None] | None = None,
    **settings: Any,
) -> Scored:
    """Evaluate a pattern file as it is, with nothing learned or chosen again.

    A file in a model folder is compared with the patterns as they were learned and, without
    `data`, is scored on that run's data. The other arguments are those of `run`.

    Args:
        against: Another pattern file, or a model, to compare with.
    """
    given, home = [*overrides, *overrides_of(settings)], model_folder(patterns)
    own = home and not (data or given) and (home.parent / run_folder.CONFIG).is_file()
    if home and own:
        tables = {key: str(path) for key, path in (("facts", facts), ("names", names)) if path}
        config = Config(execution.config_of(home.parent).values | tables)
    elif data or any(override.startswith("data") for override in given):
        config = compose(["pattern=surface", *given], data=data, facts=facts, names=names)
    else:
        raise UserError("there is no data to score the patterns on", "Give it with --data.")
    use_encoding(config.values.get("encoding"))
    folder, watch = None if output is None else Path(output).expanduser(), Stopwatch(progress)
    if folder:
        # With `overwrite`, a run's own model may be scored in place, as it is written back.
        models = [against, None if overwrite else home and home / PATTERNS]
        read = [*config.paths.values(), *(Path(path).expanduser() for path in models if path)]
        run_folder.check_writable(folder, overwrite, read, rescoring=True)
    for path in (facts, names):  # Annotated data would not have them opened.
        if path and path != "-" and not Path(path).expanduser().exists():
            raise UserError("no such file or folder", "Check the path.", path)

    model = open_model(patterns, names if own else config["names"], () if home else given)
    config = _as_in_model(config, model, given)
    splits = execution.read_data(config, watch, model)
    run = _Rescore(config.choices, splits, config["seed"], config.cache, watch)
    run.adopt(model, whole=not own)
    result = execution.evaluate(run, config, watch)

    scored = Scored(result, Frame(), Frame(), Frame())
    if against:
        scored = _compared(result, run, open_model(against))
    elif home and (home / LEARNED).is_file():
        learned = learned_weights(home)
        scored = _compared(result, run, replace(model, weights=learned, place_of=None))
    if folder:
        record = execution.record_for(config, folder, by_hand=not _is_as_learned(patterns, home))
        scored.result = execution.write(result, run, folder, overwrite, record)
    return scored


def _as_in_model(config: Config, model: Model, given: list[str]) -> Config:
    """The model's own plugins and language, since those are what does the work."""
    nodes = {group: stage.choice.node for group, stage in model.preparer.stages.items()}
    if any(override.lstrip("+").startswith("labeller") for override in given):
        nodes.pop("labeller", None)
    language = next((n["language"] for n in nodes.values() if "language" in n), config["language"])
    nodes = {g: {k: x for k, x in node.items() if k not in SHARED} for g, node in nodes.items()}
    # The tagger and the parser are left out, as their settings may name files that are gone.
    kept = {g: nodes[g] for g in ("tokenizer", "entities", "labeller") if g in nodes}
    matching = {"pattern": model.pattern.node, "scorer": model.scorer.node}
    return Config(config.values | kept | matching | {"language": language})


def _is_as_learned(patterns: AnyPath, home: Path | None) -> bool:
    """Whether this is a model that lies in its run, and owes nothing to a person's hand."""
    path = Path(patterns).expanduser()
    if home is None or not (path.is_dir() or path.name == PATTERNS):
        return False
    record = run_folder.record_of(home.parent)
    return bool(record.files) and not (record.by_hand or run_folder.edited_files(home.parent))


class _Rescore(Run):
    """A run that takes its rules from a model, where another would learn them."""

    learns = False

    def adopt(self, model: Model, whole: bool) -> None:
        """If `whole`, data that comes as one file is scored whole, and not split."""
        self._given, self._whole = model, whole
        # The labels come from the data that is scored, and all else is done as `extract` does it.
        prepared = {g: stage for g, stage in model.preparer.stages.items() if g != "labeller"}
        self.preparer = Preparer.learning(
            self.choices, self.data["train"], self.seed, NO_CACHE, self.watch, fitted=prepared
        )

    @cached_property
    def splits(self) -> dict[str, Corpus]:
        splits = super().splits
        if not self._whole or len(self.data) > 1:
            return splits
        corpus = self.annotated["train"]
        return {"train": corpus.take(slice(0)).uncounted(), "dev": corpus}

    @cached_property
    def weights(self) -> Weights:
        return self._given.weights

    @cached_property
    def model(self) -> Model:
        stages = {**self.preparer.keeping({"relations"}).stages, **self._given.preparer.stages}
        return replace(self._given, preparer=Preparer(stages))

    @property
    def funnel(self) -> Funnel:
        return Funnel.of(self.splits["train"] or self.splits["dev"], rules=self.weights.rules)


def _compared(result: Result, run: _Rescore, original: Model) -> Scored:
    scores, changes = Frame(), Frame()
    for split in dict.fromkeys(["dev", run.held_out]):
        corpus = run.splits[split]
        before, after = original.extract(corpus), run.findings(split)
        for version, findings in (("before", before), ("after", after)):
            figures = score_relations(findings.predictions, findings.corpus)
            names = "precision", "recall", "f1", "correct", "predicted"
            scores.append({"split": split, "patterns": version} | {n: figures[n] for n in names})
        if split == "dev":  # Edits should be guided by dev, and leave test unseen.
            changes += _only_in(after, before, "gained") + _only_in(before, after, "lost")
    return Scored(result, _edits(original.weights.rules, run.weights.rules), scores, changes)


def _only_in(these: Findings, those: Findings, change: str) -> Frame:
    def keys(findings: Findings) -> list[tuple[int, str]]:
        found = findings.predictions
        return list(zip(found.candidate.tolist(), found.relation.tolist(), strict=True))

    others, correct = set(keys(those)), are_correct(these.predictions, these.corpus).tolist()
    return Frame(
        {"change": change, "relation": relation, "correct": right, "text": these.corpus.quote(row)}
        for (row, relation), right in zip(keys(these), correct, strict=True)
        if (row, relation) not in others
    )


def _edits(before: Rules, after: Rules) -> Frame:
    def indexed(rules: Rules) -> dict[tuple[str, str], tuple[Any, str]]:
        weights = np.where(np.isnan(rules.weight), np.array("always", object), rules.weight)
        keys = zip(rules.relation.tolist(), rules.pattern, strict=True)
        return dict(zip(keys, zip(weights.tolist(), rules.types, strict=True), strict=True))

    old, new = indexed(before), indexed(after)
    return Frame(
        {
            "edit": "added" if key not in old else "removed" if key not in new else "changed",
            "relation": key[0],
            "pattern": key[1],
            "weight before": old[key][0] if key in old else None,
            "weight after": new[key][0] if key in new else None,
        }
        for key in new | old
        if old.get(key) != new.get(key)
    )
