"""`relsift run`: learn patterns, and evaluate them."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, overload

from relsift.config import compose, overrides_of
from relsift.core.io.decoding import encoding_scope, use_encoding
from relsift.core.io.sources import AnyPath
from relsift.plugins.shared.answers import ANSWERS, holds_answers
from relsift.runs import execution, run_folder
from relsift.runs.comparison import Comparison
from relsift.runs.in_memory import as_files, drop_unused
from relsift.runs.results import Result
from relsift.runs.timing import Stopwatch
from relsift.teaching.run import TaughtRun


@overload
def run(
    data: Any = ..., *overrides: str, multirun: Literal[True], **options: Any
) -> Comparison: ...
@overload
def run(
    data: Any = ..., *overrides: str, multirun: Literal[False] = ..., **options: Any
) -> Result: ...
@encoding_scope()
def run(
    data: Any = None,
    *overrides: str,
    relations: Any = None,
    facts: Any = None,
    names: Any = None,
    answers: Any = None,
    output: AnyPath | None = None,
    multirun: bool = False,
    overwrite: bool = False,
    progress: Callable[[str], None] | None = None,
    **settings: Any,
) -> Result | Comparison:
    """Learn patterns, and evaluate them on held-out data.

    Args:
        data: A folder with train, dev and test files, one file, or text to go with `relations`
            or `facts`. By default, the bundled example. It and the tables may be objects too.
        overrides: Hydra overrides, such as `"pattern.min_support=2"`.
        relations: A table that describes relations by their types and a phrase or two.
        facts: A table of known facts, which then label the text.
        names: A table of entity names.
        answers: A person's answers. By default, those in the folder `output`.
        output: The folder for the model, the metrics and the report.
        multirun: Run every combination of the settings that are given as lists.
        overwrite: Replace a run's edited files, or write into a folder that is not a run's.
        progress: Called with the name of each stage as it starts.
        settings: Overrides as keywords, such as `parser="dmv"`.
    """
    given = [*overrides, *overrides_of(settings, sweep=multirun)]
    folder = None if output is None else Path(output).expanduser()
    if folder and answers is None and not any(x.startswith("answers=") for x in given):
        answers = folder / ANSWERS if holds_answers(folder / ANSWERS) else None
    tables = {"relations": relations, "facts": facts, "names": names, "answers": answers}
    paths = as_files({"data": data, **tables}, folder, overwrite)
    if multirun:
        from relsift.runs.grid import sweep

        comparison = sweep(given, paths, folder, overwrite, progress)
        drop_unused(folder, paths)
        return comparison

    config, watch = compose(given, **paths), Stopwatch(progress)
    use_encoding(config["encoding"])
    if folder:
        run_folder.check_writable(folder, overwrite, config.paths.values())
    pipeline = TaughtRun(config, execution.read_data(config, watch), watch, folder)
    result = execution.evaluate(pipeline, config, watch)
    if folder is None:
        return result
    with watch("write"):
        record = execution.record_for(config, folder)
        result = execution.write(result, pipeline, folder, overwrite, record)
    drop_unused(folder, paths)
    return result
