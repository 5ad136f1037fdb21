"""`relsift review`: check the facts, and teach by yes and no."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from relsift.config import overrides_of
from relsift.core import UserError
from relsift.core.io.sources import AnyPath
from relsift.reviewing.folder import started, stored_config
from relsift.reviewing.review import Review
from relsift.runs.in_memory import as_files


def review(
    run: AnyPath | None = None,
    *overrides: str,
    data: Any = None,
    relations: Any = None,
    facts: Any = None,
    names: Any = None,
    answers: Any = None,
    output: AnyPath | None = None,
    serve: bool = True,
    port: int = 0,
    browser: bool = True,
    progress: Callable[[str], None] | None = None,
    **settings: Any,
) -> Review:
    """Open a run for review or, with `data` and `output`, start one. See `run` for the tables.

    Args:
        run: The folder of an earlier run or review.
        serve: Show the page until it is finished or interrupted, and then write the model.
            If false, return at once, for `ask`, `answer` and `finish`.
        port: Of the page, on this machine alone. By default, a free one.
        browser: Open the page in a browser.
    """
    given = [*overrides, *overrides_of(settings)]
    paths = {
        "data": data,
        "relations": relations,
        "facts": facts,
        "names": names,
        "answers": answers,
    }
    folder = run or output
    if folder is None or (run and output):
        raise UserError("a review needs one folder", "Name a run, or start one with --data and -o.")
    folder = Path(folder).expanduser()
    if data is None and (given or any(each is not None for each in paths.values())):
        raise UserError(
            "a run is reviewed with its own tables and settings", "To change them, give --data too."
        )
    config = (
        stored_config(folder)
        if data is None
        else started(folder, given, as_files(paths, folder, False))
    )
    opened = Review(folder, config, progress)
    if serve:
        from relsift.reviewing.server import serve_page

        serve_page(opened, port, browser)
    else:
        opened.update()
    return opened
