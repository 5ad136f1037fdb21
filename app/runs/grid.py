"""A grid of runs, swept and launched by Hydra."""

import logging
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf

from relsift.config import Config, checked, hydra_session, overrides_of, swept_keys
from relsift.core import UserError
from relsift.core.io.packing import digest_of
from relsift.core.io.record import Record
from relsift.core.io.sources import AnyPath
from relsift.plugins.shared.sheets import read_sheet, write_sheet
from relsift.runs import run_folder
from relsift.runs.cells import Cell, latest, stamp_for
from relsift.runs.comparison import Comparison
from relsift.runs.results import Result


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
        inputs = [Path(path).expanduser() for path in paths.values() if path]
        run_folder.check_writable(folder, overwrite, inputs)
        if (folder / run_folder.METRICS).exists() and not overwrite:
            remedy = "Choose another folder with -o, or pass --overwrite."
            raise UserError("this folder holds a single run", remedy, folder)
    for path in paths.values():
        if path == "-" or (path and not Path(path).expanduser().exists()):
            raise UserError("no such file or folder", "A grid reads its inputs from files.", path)

    request = digest_of([overrides, [path and str(path) for path in paths.values()]])
    # What an interpolation, a glob or a file stands for may have changed, and only Hydra can tell.
    literal = not re.search(r"\$\{|glob\(|searchpath|experiment", " ".join(overrides))
    if folder and literal and (finished := _finished(folder, request)):
        return finished

    with tempfile.TemporaryDirectory() as scratch, hydra_session() as hydra, _logging_kept():
        # Hydra's own records of the sweep go where they trouble no one.
        overrides = [*overrides_of({"hydra.sweep.dir": scratch}), *overrides]
        settings = hydra.compose_config("config", overrides, RunMode.MULTIRUN).hydra
        overrides = _with_sweeper_params(settings, overrides)
        cell = Cell(paths, swept_keys(overrides), folder, overwrite, Path.cwd(), progress)
        with _launcher_ready(settings.launcher):
            batches = hydra.multirun("config", cell, overrides, with_log_configuration=False)
    comparison = Comparison([job.return_value for batch in batches for job in batch], folder)
    if not comparison.results:
        raise UserError("the sweep has no values", "Give each setting at least one.")
    if folder:
        cells = list(dict.fromkeys(r.folder for r in comparison.results if r.folder))
        stamp = "" if comparison.failures else _stamp(request, map(latest, cells))
        publish(comparison, folder, overwrite, stamp, cells)
    return comparison


def publish(
    comparison: Comparison,
    folder: Path,
    overwrite: bool,
    stamp: str = "",
    cells: Sequence[Path] = (),
) -> None:
    """Write `results.tsv` and the report and, at the same instant, the `cells` that waited."""

    def fill(draft: Path) -> None:
        from relsift.reporting.page import write_report

        table = comparison.table
        columns = sorted(table.columns, key=lambda name: name in ("folder", "error"))
        rows = ([row.get(name) for name in columns] for row in table)
        write_sheet(draft / run_folder.RESULTS, columns, rows)
        write_report(comparison, draft)
        for cell in cells:
            if latest(cell) != cell:
                latest(cell).rename(draft / cell.name)
        shutil.rmtree(folder / run_folder.WAITING, ignore_errors=True)

    run_folder.write_run(folder, overwrite, fill, Record(stamp=stamp))


def runs_in(folder: Path) -> Iterator[Path]:
    """The folder of a run, or those of a grid's cells."""
    if (folder / run_folder.METRICS).exists():
        yield folder
        return
    if not (folder / run_folder.RESULTS).is_file():  # A grid that was interrupted.
        found = folder.glob(f"[!.]*/{run_folder.METRICS}")
        yield from sorted(metrics.parent for metrics in found) or [folder]
        return
    rows = [row.cells for row in read_sheet(folder / run_folder.RESULTS)]
    places = [dict(zip(rows[0], cells, strict=False)).get("folder") for cells in rows[1:]]
    if not any(places):
        raise UserError(
            "no finished run is listed", "Run the grid again.", folder / run_folder.RESULTS
        )
    yield from (folder / place for place in places if place)


def _finished(folder: Path, request: str) -> Comparison | None:
    """The grid that this request left, if it still holds. Hydra takes seconds to compose it."""
    stamp = run_folder.record_of(folder).stamp
    if not stamp.startswith(request) or not (folder / run_folder.REPORT).exists():
        return None
    with suppress(UserError):
        cells = list(runs_in(folder))
        results = list(map(Result.load, cells))
        configs = [Config(result.config) for result in results]
        stamps = [run_folder.record_of(cell).stamp for cell in cells]
        untouched = all(config["cache"] for config in configs) and stamp == _stamp(request, cells)
        if untouched and stamps == list(map(stamp_for, configs)):
            shutil.rmtree(folder / run_folder.WAITING, ignore_errors=True)
            return Comparison(results, folder)
    return None


def _stamp(request: str, cells: Iterable[Path]) -> str:
    return request + digest_of([run_folder.record_of(cell).stamp for cell in cells])


def _with_sweeper_params(settings: DictConfig, overrides: list[str]) -> list[str]:
    """A sweep in a config file, as overrides. Those that were given win, as in Hydra."""
    given = {override.partition("=")[0] for override in overrides}
    params = settings.sweeper.get("params") or {}
    listed = [f"{key}={value}" for key, value in params.items() if key not in given]
    return [*checked(listed, sweep=True), *overrides]


def _launcher_ready(launcher: DictConfig) -> AbstractContextManager[Any]:
    """Left to itself, the Ray launcher would start a Ray that listens to the whole network."""
    if not launcher["_target_"].endswith(".RayLauncher"):
        return nullcontext()
    from relsift.cluster import LOCAL, connected

    address = OmegaConf.select(launcher, "ray.init.address") or os.environ.get("RAY_ADDRESS")
    return connected(address or LOCAL)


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
