"""The normal form of characters, and the spelling under which words are compared."""

import unicodedata

MARKUP = "\u206a"  # invisible, and deprecated, so no text has it
"""Stands for each character of markup, so that offsets stay those of the file. It is not shown."""
# The soft hyphen, marks of direction, spaces and joiners of no width, and variation selectors.
INVISIBLE = "\xad\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
INVISIBLE += "\u034f\u200b\u2060\u2061\u2062\u2063\u2064\ufeff\ufe0e\ufe0f" + MARKUP
NORMAL = dict.fromkeys(INVISIBLE, "") | dict.fromkeys("\u2010\u2011\u2212\ufe63\uff0d", "-")
NORMAL |= {ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"}
"""Characters that only typesetting tells from others, or from none."""

_TO_NORMAL = str.maketrans(NORMAL | {"’": "'", "ʼ": "'"})
# Treebanks and typesetters each have their own spellings of punctuation.
_PLAIN = {"-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "-lcb-": "{", "-rcb-": "}"}
_PLAIN |= dict.fromkeys(["``", "''", *"“”„«»"], '"') | {"‘": "'", "–": "--", "—": "--", "…": "..."}


def fold(text: str) -> str:
    """The spelling under which words are compared: no case, composed accents, plain punctuation."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_TO_NORMAL).casefold())
    return _PLAIN.get(text := text.lower(), text)
