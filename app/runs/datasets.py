"""The corpora that `data=NAME` stands for. Those in conf/data/ with a `url` are downloaded once."""

import logging
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from relsift.core import UserError
from relsift.core.io.outputs import staged
from relsift.core.run.cache import cache_folder

EXAMPLE = Path(__file__).parents[1] / "example"
TIMEOUT = 20  # seconds without an answer


def locate(data: Mapping[str, Any]) -> str | Path:
    """Where the data of a configuration lies."""
    if data["path"] or "url" not in data:
        return data["path"] or EXAMPLE
    folder: Path = cache_folder() / "datasets" / data["name"]
    for file in data["files"]:
        # An archive lies beside the folder, which holds only what is read.
        target = (folder.parent if "members" in file else folder) / file["name"]
        _download(f"{data['url']}/{file['name']}", file["sha256"], target)
        for member in file.get("members", ()):
            with zipfile.ZipFile(target) as archive, staged(folder / Path(member).name) as draft:
                draft.write_bytes(archive.read(member))
    return folder


def _download(url: str, sha256: str, target: Path) -> None:
    import pooch

    if target.is_file() and pooch.file_hash(target) == sha256:
        return
    logging.getLogger("relsift").info("downloading %s", url)
    remedy = f"Download it on any machine and save it as {target}, or give a copy with --data."
    with staged(target) as draft:
        try:
            pooch.HTTPDownloader(timeout=TIMEOUT)(url, str(draft), None)
        except OSError as error:
            problem = f"cannot download {url} ({type(error).__name__}); are you offline?"
            raise UserError(problem, remedy) from None
        if pooch.file_hash(draft) != sha256:
            raise UserError(f"{url} does not have the checksum {sha256}", remedy)
