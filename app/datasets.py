"""The corpora that `data=NAME` stands for."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

EXAMPLE = Path(__file__).with_name("example")


def locate(data: Mapping[str, Any]) -> str | Path:
    """Where the data of a configuration lies."""
    return data["path"] or EXAMPLE
