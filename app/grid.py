"""A grid of runs, swept and launched by Hydra."""

import hashlib
import logging
import os
import re
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec
from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig, OmegaConf

from relsift import execution, run_folder
from relsift.comparison import Comparison
from relsift.config import Config, checked, hydra_session, overrides_of, swept_keys
from relsift.core import Corpus, UserError
from relsift.core.choice import digest_of_files
from relsift.core.files import MARK, AnyPath
from relsift.core.pipeline import Run
from relsift.datasets import locate
from relsift.results import Result
from relsift.timing import Stopwatch

log = logging.getLogger("relsift")

MAX_NAME = 120


def sweep(
    overrides: Sequence[str],
    paths: Mapping[str, AnyPath | None],
    folder: Path | None,
    overwrite: bool,
    progress: Callable[[str], None] | None,
) -> Comparison:
    """Run every combination. A cell that is already in `folder`, and still valid, is reused."""
    overrides = checked(overrides, sweep=True)
    if folder:
        run_folder.check_writable(folder, overwrite)
        if (folder / run_folder.METRICS).exists() and not overwrite:
            remedy = "Choose another folder with -o, or pass --overwrite."
            raise UserError("this folder holds a single run", remedy, folder)
    for path in paths.values():
        if path == "-" or (path and not Path(path).expanduser().exists()):
            raise UserError("no such file or folder", "A grid reads its inputs from files.", path)

    cell = _Cell(paths, swept_keys(overrides), folder, overwrite, Path.cwd(), progress)
    with (
        tempfile.TemporaryDirectory() as scratch,
        hydra_session() as hydra,
        _logging_kept(),
        _launcher_ready(overrides),
    ):
        # Hydra's own records of the sweep go where they trouble no one.
        scratched = [*overrides_of({"hydra.sweep.dir": scratch}), *overrides]
        batches = hydra.multirun("config", cell, scratched, with_log_configuration=False)
    comparison = Comparison([job.return_value for batch in batches for job in batch], folder)
    if folder:
        publish(comparison, folder, overwrite)
    return comparison


def publish(comparison: Comparison, folder: Path, overwrite: bool) -> None:
    """Write `results.tsv` and the report, unless they are already those of these very runs."""
    stamps = [
        r.folder and not r.failure and run_folder.stamp_of(r.folder) for r in comparison.results
    ]
    stamp = _hash([stamps, comparison.table]) if all(stamps) else ""
    written = all((folder / name).exists() for name in (run_folder.RESULTS, run_folder.REPORT))
    if written and stamp and stamp == run_folder.stamp_of(folder):
        return

    def fill(draft: Path) -> None:
        from relsift.core.sheets import write_sheet
        from relsift.reporting.page import write_report

        table = comparison.table
        columns = sorted(table.columns, key=lambda name: name in ("folder", "error"))
        rows = ([row.get(name) for name in columns] for row in table)
        write_sheet(draft / run_folder.RESULTS, columns, rows)
        write_report(comparison, draft)

    run_folder.write_run(folder, overwrite, fill, stamp)


@dataclass
class _Cell:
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

    def _run(self, config: Config, name: str) -> Result:
        data = _hash([config["data"], digest_of_files(Path(locate(config["data"])).expanduser())])
        code = [choice.fingerprint for choice in config.choices.values()], digest_of_files(_APP)
        stamp = _hash([config.values, data, code])
        folder = self.folder and self.folder / _folder_name(name)
        if folder and config["cache"] and run_folder.stamp_of(folder) == stamp:
            with suppress(UserError):  # If it is damaged, it is run again.
                return Result.load(folder)
        if folder:
            run_folder.check_writable(folder, self.overwrite)

        announce = self.progress
        watch = Stopwatch(announce and (lambda stage: announce(f"{name}: {stage}")))
        if data not in self.last_read:
            self.last_read = {data: execution.read_data(config, watch)}
        run = Run(config.choices, self.last_read[data], config["seed"], config.cache, watch)
        result = execution.evaluate(run, config, watch)
        if self.folder and folder:
            self.folder.mkdir(parents=True, exist_ok=True)
            (self.folder / MARK).touch()
            result = execution.write(result, run, folder, self.overwrite, stamp)
        # The model holds on to all the run's data, and cannot leave its process.
        light = replace(result, model=None)
        light.rules = result.rules
        return light


_APP = Path(__file__).parent


def _launcher_ready(overrides: Sequence[str]) -> AbstractContextManager[Any]:
    """Left to itself, the Ray launcher would start a Ray that listens to the whole network."""
    given = dict(override.lstrip("+").partition("=")[::2] for override in overrides)
    if given.get("hydra/launcher") != "ray":
        return nullcontext()
    from relsift.cluster import LOCAL, connected

    address = given.get("hydra.launcher.ray.init.address") or os.environ.get("RAY_ADDRESS", LOCAL)
    return connected(address.strip("'\""))


def _folder_name(overrides: str) -> str:
    safe = re.sub(r"[^\w=,.+-]", "_", overrides)
    if safe == overrides and len(safe.encode()) <= MAX_NAME:
        return safe
    return f"{safe[: MAX_NAME // 3]}-{_hash(overrides)[:8]}"


def _hash(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()


@contextmanager
def _logging_kept() -> Iterator[None]:
    """Hydra's launchers reconfigure logging for the whole process."""
    root = logging.getLogger()
    level, handlers = root.level, root.handlers[:]
    try:
        yield
    finally:
        root.setLevel(level)
        root.handlers[:] = handlers
