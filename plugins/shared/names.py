"""When two spellings are one name."""

import re
from functools import lru_cache

from relsift.core.data.text import fold

_INSIGNIFICANT = re.compile(r"(?<![ .])[ .]++(?!\d)|(?<=[^\d .])[ .]+")


def name_key(name: str) -> str:
    """Equal for names that differ only in case, spaces and full stops, but for those in numbers.

    >>> name_key("J. R. R. Tolkien"), name_key("3.5 million"), name_key("No. 5 Ltd.")
    ('jrrtolkien', '3.5million', 'no5ltd')
    """
    if name.isascii() and (letters := name.replace(" ", "")).isalpha():  # as most are
        return letters.lower()
    return _key_of_any(name)


@lru_cache(maxsize=1 << 15)
def _key_of_any(name: str) -> str:
    return _INSIGNIFICANT.sub("", " ".join(map(fold, name.split())))
