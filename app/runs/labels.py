"""Short names for runs, made of the settings that tell them apart."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile
from typing import Any

LONGEST = 28  # characters of one value
_UNNAMED = ("parser", "pattern", "data", "data.path")


def label_of(settings: Mapping[str, Any]) -> str:
    """One run's settings in a line."""
    given = ((key, value) for key, value in settings.items() if value is not None)
    return " · ".join(str(value) if key in _UNNAMED else f"{key}={value}" for key, value in given)


def shorten_settings(runs: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """The runs' settings, with paths and long values cut down to where they differ."""

    def is_text(value: Any) -> bool:
        return isinstance(value, str | list | dict)

    short = {
        key: shorten(str(run[key]) for run in runs if is_text(run[key]))
        for key in (runs or [{}])[0]
    }
    return [{k: short[k][str(x)] if is_text(x) else x for k, x in run.items()} for run in runs]


def shorten(paths: Iterable[str]) -> dict[str, str]:
    """For each path, a short part of it that no other has.

    >>> [*shorten(["/data/2023/news/all.jsonl", "/data/2024/wiki/all.jsonl"]).values()]
    ['news', 'wiki']
    """
    backwards = {path: re.split(r"[\\/]", path.rstrip("\\/"))[::-1] for path in paths}
    shared = _shared_start(*(parts[:-1] for parts in backwards.values())) * (len(backwards) > 1)
    short = {}
    for path, parts in backwards.items():
        others = (other for key, other in backwards.items() if key != path)
        alike = max((_shared_start(parts, other) for other in others), default=0)
        ends = parts[shared : alike + 1][::-1]
        short[path] = "/".join(ends if len(ends) < 3 else [ends[0], "…", ends[-1]])
    for names in (_cut(short), short):
        if len(set(names.values())) == len(backwards):
            return names
    return {path: path for path in backwards}


def _shared_start(*sequences: Sequence[str]) -> int:
    """For how many items all the sequences agree."""
    return len([*takewhile(lambda items: len(set(items)) == 1, zip(*sequences, strict=False))])


def _cut(names: Mapping[str, str]) -> dict[str, str]:
    """Of a long name, keep the part where it starts to differ from the one most like it."""

    def cut(name: str) -> str:
        if len(name) <= LONGEST:
            return name
        alike = max((_shared_start(name, x) for x in names.values() if x != name), default=0)
        start = min(alike - LONGEST // 3, len(name) - LONGEST) if alike >= LONGEST // 2 else 0
        rest = name[start + LONGEST :]
        return "…" * (start > 0) + name[start : start + LONGEST] + "…" * bool(rest)

    return {path: cut(name) for path, name in names.items()}
