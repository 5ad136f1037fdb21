"""A grid of runs, swept and launched by Hydra."""

import logging
import os
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from relsift.config import Config, checked, hydra_session, overrides_of, swept_keys
from relsift.core import UserError
from relsift.core.io.packing import digest_of
from relsift.core.io.sources import AnyPath
from relsift.plugins.shared.sheets import read_sheet, write_sheet
from relsift.runs import run_folder
from relsift.runs.cells import Cell, stamp_for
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
        run_folder.check_writable(folder, overwrite)
        if (folder / run_folder.METRICS).exists() and not overwrite:
            remedy = "Choose another folder with -o, or pass --overwrite."
            raise UserError("this folder holds a single run", remedy, folder)
    for path in paths.values():
        if path == "-" or (path and not Path(path).expanduser().exists()):
            raise UserError("no such file or folder", "A grid reads its inputs from files.", path)

    request = digest_of([overrides, [path and str(path) for path in paths.values()]])
    # What an interpolation or a glob stands for may have changed, and only Hydra can tell.
    literal = not any("${" in override or "glob(" in override for override in overrides)
    if folder and literal and (finished := _finished(folder, request)):
        return finished

    cell = Cell(paths, swept_keys(overrides), folder, overwrite, Path.cwd(), progress)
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
        publish(comparison, folder, overwrite, "" if comparison.failures else request)
    return comparison


def publish(comparison: Comparison, folder: Path, overwrite: bool, stamp: str = "") -> None:
    """Write `results.tsv` and the report."""

    def fill(draft: Path) -> None:
        from relsift.reporting.page import write_report

        table = comparison.table
        columns = sorted(table.columns, key=lambda name: name in ("folder", "error"))
        rows = ([row.get(name) for name in columns] for row in table)
        write_sheet(draft / run_folder.RESULTS, columns, rows)
        write_report(comparison, draft)

    run_folder.write_run(folder, overwrite, fill, stamp)


def runs_in(folder: Path) -> Iterator[Path]:
    """The folder of a run, or those of a grid's cells."""
    if not (folder / run_folder.RESULTS).is_file():  # A run, or a grid that was interrupted.
        cells = sorted(metrics.parent for metrics in folder.glob(f"[!.]*/{run_folder.METRICS}"))
        yield from [folder] if (folder / run_folder.METRICS).exists() or not cells else cells
        return
    header, *rows = read_sheet(folder / run_folder.RESULTS)
    places = [dict(zip(header.cells, row.cells, strict=False)).get("folder") for row in rows]
    if not any(places):
        raise UserError(
            "no finished run is listed", "Run the grid again.", folder / run_folder.RESULTS
        )
    yield from (folder / place for place in places if place)


def _finished(folder: Path, request: str) -> Comparison | None:
    """The grid that this request left, if it still holds. Hydra takes seconds to compose it."""
    if run_folder.stamp_of(folder) != request or not (folder / run_folder.REPORT).exists():
        return None
    with suppress(UserError):
        cells = list(runs_in(folder))
        results, stamps = list(map(Result.load, cells)), list(map(run_folder.stamp_of, cells))
        configs = [Config(result.config) for result in results]
        if all(config["cache"] for config in configs) and stamps == list(map(stamp_for, configs)):
            return Comparison(results, folder)
    return None


def _launcher_ready(overrides: Sequence[str]) -> AbstractContextManager[Any]:
    """Left to itself, the Ray launcher would start a Ray that listens to the whole network."""
    given = dict(override.lstrip("+").partition("=")[::2] for override in overrides)
    if given.get("hydra/launcher") != "ray":
        return nullcontext()
    from relsift.cluster import LOCAL, connected

    address = given.get("hydra.launcher.ray.init.address") or os.environ.get("RAY_ADDRESS", LOCAL)
    return connected(address.strip("'\""))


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
