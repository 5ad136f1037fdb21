"""The names of relations: when two are one, and how a column of them looks."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from unicodedata import normalize

NEGATIVES = frozenset({"NA", "N/A", "None", "Other", "no_relation"})
"""What corpora write where there is no relation."""

_TYPICAL = re.compile(
    r"[a-z]{2,}([_:/][a-z]|[A-Z][a-z])\S*|[A-Z][a-z]+(_[a-z]+)+|[A-Z]+(_[A-Z]+)+|/\w+/\w+/\S+|P\d+"
    r"|(?i:.+[ _-](at|by|for|from|in|of|on|to|with)|(is|has)[ _-].+)|[A-Z][a-z]+(At|By|For|In|Of)"
)


@lru_cache(maxsize=4096)
def relation_key(relation: str) -> str:
    """Equal for names that differ only in case, spaces, hyphens and underscores.

    >>> relation_key("Born_in") == relation_key("born in") == relation_key("bornIn")
    True
    """
    return re.sub(r"[\s_\-‐‑]", "", normalize("NFC", relation.casefold())) or relation


def commonest_spellings(relations: Iterable[str]) -> dict[str, str]:
    """From each spelling of a relation to its commonest one, or else its first."""
    counts, best = Counter(relations), dict[str, str]()
    return {name: best.setdefault(relation_key(name), name) for name, _ in counts.most_common()}


def likeness(values: list[str]) -> int:
    """2 if most values are written as only relations are, 1 if in lower case, and else 0.

    >>> likeness(["born_in", "Born in"]), likeness(["founded"]), likeness(["New_York"])
    (2, 1, 0)
    """
    typical = [bool(_TYPICAL.fullmatch(value)) for value in values]
    lower = [sure or value[:1].islower() for sure, value in zip(typical, values, strict=True)]
    return (2 * sum(typical) >= len(values) > 0) + (2 * sum(lower) >= len(values) > 0)
