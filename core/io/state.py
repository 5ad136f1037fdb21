"""A fitted plugin's attributes as JSON and arrays, so that loading them runs no code."""

import math
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from relsift.core.errors import PluginError


def save(plugin: object, folder: Path) -> None:
    """Write a plugin's public attributes, but for its settings."""
    values = {}
    for name, value in vars(plugin).items():
        if name == "settings" or name.startswith("_"):
            continue
        if isinstance(value, np.ndarray) and value.dtype != object:
            np.save(folder / f"{name}.npy", value)
        elif _survives_json(value):
            values[name] = value
        else:
            raise PluginError(
                f"{type(plugin).__name__}.{name} is neither an array nor plain JSON data",
                "Make it one, or give the class its own save(folder) and load(folder).",
            )
    (folder / "state.json").write_bytes(msgspec.json.encode(values, enc_hook=float))


def load(plugin: object, folder: Path) -> None:
    """Set the attributes that `save` wrote."""
    vars(plugin).update(msgspec.json.decode((folder / "state.json").read_bytes()))
    vars(plugin).update({path.stem: np.load(path) for path in folder.glob("*.npy")})


def _survives_json(value: Any) -> bool:
    if type(value) is dict:
        return set(map(type, value)) <= {str} and _survives_json(list(value.values()))
    if type(value) is list:
        return set(map(type, value)) <= {str, int} or all(map(_survives_json, value))
    if isinstance(value, float):
        return math.isfinite(value)
    return value is None or isinstance(value, str | int)
