"""Whatever a user gives as MODEL: a model folder, a run folder, or a bare pattern file."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import numpy as np

from relsift.core import UserError, Weights
from relsift.core.io.sources import AnyPath
from relsift.core.model.model import Model
from relsift.core.model.store import MODELS
from relsift.core.run.collector import collecting_rarely
from relsift.models.folder import load_model
from relsift.models.pattern_file import read_patterns
from relsift.plugins.scorers import VETO
from relsift.runs.run_folder import MODEL


@collecting_rarely()
def open_model(
    path: AnyPath | Model, names: AnyPath | None = None, overrides: Sequence[str] = ()
) -> Model:
    """A pattern file that lies in a model folder is used with that model's other parts."""
    if isinstance(path, Model):
        if names or overrides:
            raise UserError("a loaded model cannot take names or settings", "Give its folder.")
        return path
    if not isinstance(path, str | PathLike):
        raise TypeError(f"a model is the path of its folder, not {type(path).__name__}")
    path = Path(path).expanduser()
    if not path.exists():
        raise UserError("no such model or pattern file", "Check the path.", path)
    if folder := model_folder(path):
        if overrides:
            problem = f"'{overrides[0]}' cannot be set: a model keeps the settings of its run"
            raise UserError(problem, "Set it in `relsift run`.")
        patterns = None if path.is_dir() else path
        model = load_model(folder, Path(names) if names else None, patterns)
    else:
        model = _bare_model(path, names, overrides)
    model.matcher  # noqa: B018  A faulty pattern is reported before any input is read.
    return model


def model_folder(path: AnyPath) -> Path | None:
    """The model that a path is, holds or lies in. None for a bare pattern file."""
    path = Path(path).expanduser()
    if path.is_dir():
        return path / MODEL if (path / MODEL / MODELS.manifest).is_file() else path
    return path.parent if (path.parent / MODELS.manifest).is_file() else None


def _bare_model(path: Path, names: AnyPath | None, overrides: Sequence[str]) -> Model:
    from relsift.config import compose
    from relsift.models import relationfactory

    foreign = path.is_file() and relationfactory.recognises(path)
    if foreign:
        rules, lines = relationfactory.read_relationfactory(path)
        weights = Weights(rules)
    else:
        weights, lines, _ = read_patterns(path)
    is_veto = weights.rules.weight == VETO
    unlike_precision = ((weights.rules.weight <= 0) & ~is_veto) | (weights.rules.weight > 1)
    if unlike_precision.any() and not weights.intercepts:
        raise UserError(
            "these weights mean nothing without the columns intercept and threshold",
            "Keep those columns, keep the file in its model folder, or delete the weights.",
            path,
            lines[int(np.argmax(unlike_precision))],
        )
    scorer = "weighted" if weights.intercepts else "rules" if is_veto.any() else "precision"
    config = compose(
        ["pattern=surface", f"scorer={scorer}", "status=cues", *overrides], names=names
    )
    return Model(
        config.untrained_preparer,
        config.choices["pattern"],
        config.choices["scorer"],
        weights,
        place_of=lambda rule: (path, lines[rule]),
    )
