"""One set of names for the types of entities, however the data or a pattern spells them."""

from collections.abc import Collection
from functools import lru_cache

from relsift.core.data.text import fold

BUILT_IN = ("person", "organization", "place", "date", "number", "other")

_SYNONYMS = {
    "person": "per pers peop people persons human",
    "organization": "org orgs organisation organizations organisations",
    "place": "loc location locations places",
    "date": "dates",
    "number": "num numbers",
    "other": "misc miscellaneous oth",
}
# Some corpora tell these from the built-in type, and others use them in its place.
_NEAR = {
    "organization": "company companies corporation institution",
    "place": "gpe city country town",
    "date": "time year",
    "number": "cardinal amount quantity money",
    "other": "work work_of_art product event award",
}
_KEYS, _BROADER = (
    {name: kind for kind, names in table.items() for name in names.split()}
    for table in (_SYNONYMS, _NEAR)
)


@lru_cache(maxsize=4096)
def type_key(name: str) -> str:
    """Equal for the names of one type.

    >>> {type_key(name) for name in ("PER", "PERSON", "Peop", "Pers.")}
    {'person'}
    """
    return _KEYS.get(folded := fold(name).rstrip("."), folded)


@lru_cache(maxsize=4096)
def broad_type(name: str) -> str:
    """The built-in type that a type is or comes near, as `GPE` does `place`; else its own key."""
    return _BROADER.get(key := type_key(name), key)


def nearest_type(name: str, keys: Collection[str]) -> str:
    """The key of a type if it is among these; else that of one that stands in for it, if any."""
    key, broad = type_key(name), broad_type(name)
    if key in keys:
        return key
    near = [other for other in keys if broad_type(other) == broad and broad in (key, other)]
    return near[0] if len(near) == 1 else key
