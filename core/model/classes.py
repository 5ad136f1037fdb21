"""Word classes: a pattern names one, and the model lists its words."""

import re
from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import TypeAlias

from relsift.core.data.text import fold

Classes: TypeAlias = Mapping[str, Sequence[str]]
"""The folded words of each class, under its name as patterns write it: `{like:city,town}`."""

NO_CLASSES: Classes = MappingProxyType({})
CLASS_WORD = re.compile(r"[^\s,|{}\[\]\\~]+")
CLASS_NAME = re.compile(rf"\{{like:{CLASS_WORD.pattern}(?:,{CLASS_WORD.pattern})*\}}")
_NAMED = re.compile(rf"\\.|({CLASS_NAME.pattern})")  # A backslash makes a plain token of one.


def class_name(words: Iterable[str]) -> str:
    """The name that shows these words."""
    return f"{{like:{','.join(words)}}}"


def naming_words(name: str) -> list[str]:
    """The inverse of `class_name`, folded."""
    return [fold(word) for word in name.removeprefix("{like:")[:-1].split(",")]


def names_in(patterns: Iterable[str]) -> list[str]:
    """The classes that some patterns name, each once."""
    found = _NAMED.findall(" ".join(pattern for pattern in patterns if "{like:" in pattern))
    return [name for name in dict.fromkeys(found) if name]


def classes_in(patterns: Iterable[str], classes: Classes) -> dict[str, Sequence[str]]:
    """Those of the classes that some patterns name."""
    return {name: classes[name] for name in names_in(patterns) if name in classes}
