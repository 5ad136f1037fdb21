"""One cell of a grid: run, or reused if nothing that it depends on has changed."""

import logging
import os
import re
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig, OmegaConf

from relsift import conf
from relsift.config import Config
from relsift.core import Corpus, UserError
from relsift.core.choice import digest_of_files
from relsift.core.io.decoding import encoding_scope, use_encoding
from relsift.core.io.folders import recover
from relsift.core.io.outputs import staged, to_json
from relsift.core.io.packing import digest_of
from relsift.core.io.record import Record
from relsift.core.io.sources import AnyPath
from relsift.plugins.shared.inputs import MARK, not_input
from relsift.runs import execution, run_folder
from relsift.runs.datasets import locate
from relsift.runs.results import Result
from relsift.runs.timing import Stopwatch
from relsift.teaching.run import TaughtRun

log = logging.getLogger("relsift")

MAX_NAME = 120


@dataclass
class Cell:
    """Hydra's task function. A launcher may call it in a fresh process, on another machine."""

    paths: Mapping[str, AnyPath | None]
    swept: list[str]
    folder: Path | None
    overwrite: bool
    working_folder: Path
    progress: Callable[[str], None] | None
    last_read: dict[str, dict[str, Corpus]] = field(default_factory=dict)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"progress": None, "last_read": {}}

    def __call__(self, composed: DictConfig) -> Result:
        os.chdir(self.working_folder)
        given = HydraConfig.get().overrides.task
        name = ",".join(each for each in given if each.partition("=")[0] in self.swept) or "run"
        values: Any = OmegaConf.to_container(composed)
        try:
            config = Config.of(composed, self.paths)
            values = config.values
            return self._run(config, name)
        except Exception as error:
            if os.environ.get("RELSIFT_DEBUG"):
                log.exception("%s failed", name)
            cause = (
                str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
            )
            return Result(values, failure=cause)

    @encoding_scope()
    def _run(self, config: Config, name: str) -> Result:
        use_encoding(config["encoding"])
        data = _data_digest(config)
        stamp = stamp_for(config, data)
        folder = self.folder and self.folder / _folder_name(name)
        if folder:
            if config["cache"] and (result := _reused(folder, stamp)):
                return result
            shutil.rmtree(_waiting(folder), ignore_errors=True)
            run_folder.check_writable(folder, self.overwrite, config.paths.values())

        announce = self.progress
        watch = Stopwatch(announce and (lambda stage: announce(f"{name}: {stage}")))
        if data not in self.last_read:
            self.last_read = {data: execution.read_data(config, watch)}
        run = TaughtRun(config, self.last_read[data], watch, self.folder)
        result = execution.evaluate(run, config, watch)
        if folder:
            # What the grid's table lists stays as it is until there is a new table.
            listed = folder.exists() and (folder.parent / run_folder.RESULTS).exists()
            _mark(folder.parent)
            record = execution.record_for(config, folder, stamp)
            target = _waiting(folder) if listed else folder
            execution.write(result, run, target, self.overwrite, record)
        # The model holds on to all the run's data, and cannot leave its process.
        light = replace(result, model=None, folder=folder)
        light.rules = result.rules
        return light


def stamp_for(config: Config, data: str | None = None) -> str:
    """A hash of the settings, the code and the data, whose digest a caller may have already."""
    plugins = [choice.fingerprint for choice in config.choices.values()]
    plugins += [
        tuple(digest_of_files(path) for keys, path in config.paths.items() if len(keys) == 1)
    ]
    return digest_of([config.values, data or _data_digest(config), plugins, _own_code()])


def latest(folder: Path) -> Path:
    """Where a cell's newest results lie: in its folder, or waiting to move there."""
    return _waiting(folder) if _waiting(folder).exists() else folder


def _waiting(folder: Path) -> Path:
    return folder.parent / run_folder.WAITING / folder.name


def _reused(folder: Path, stamp: str) -> Result | None:
    recover(folder)
    if run_folder.record_of(folder).stamp == stamp:
        shutil.rmtree(_waiting(folder), ignore_errors=True)
    if run_folder.record_of(latest(folder)).stamp == stamp:
        with suppress(UserError):  # If it is damaged, it is run again.
            result = Result.load(latest(folder))
            result.rules  # noqa: B018  They are read before the folder moves.
            result.folder = folder
            return result
    return None


def _mark(grid: Path) -> None:
    if not (grid / MARK).exists():
        with staged(grid / MARK) as draft:
            draft.write_bytes(to_json(Record()))


def _data_digest(config: Config) -> str:
    files = digest_of_files(Path(locate(config["data"])).expanduser(), not_input())
    return digest_of([config["data"], config.shared, files])


@cache
def _own_code() -> list[str]:
    return [digest_of_files(Path(__file__).parents[1]), digest_of_files(Path(conf.__file__).parent)]


def _folder_name(overrides: str) -> str:
    safe = re.sub(r"[^\w=,.+-]", "_", overrides)
    if safe == overrides and len(safe.encode()) <= MAX_NAME:
        return safe
    return f"{safe[: MAX_NAME // 3]}-{digest_of(overrides)[:8]}"
