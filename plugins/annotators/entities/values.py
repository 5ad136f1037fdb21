"""Dates, numbers and web addresses. Each token becomes a letter, and a pattern reads those."""

import re
from collections.abc import Collection

import numpy as np

from relsift.core import Corpus, Symbols
from relsift.core.data.columns import Bools
from relsift.plugins.annotators import english
from relsift.plugins.annotators.spans import NamedSpans
from relsift.plugins.annotators.tokens.words import split

KINDS = ("DATE", "NUMBER", "URL")

_OTHER_MONTHS = """
    Januar Februar März Mai Juni Juli Oktober Dezember janvier février mars avril mai juin juillet
    août septembre octobre novembre décembre enero febrero marzo abril mayo junio julio agosto
    septiembre octubre noviembre diciembre janeiro fevereiro março maio junho julho setembro outubro
    novembro dezembro gennaio febbraio aprile maggio giugno luglio settembre ottobre dicembre"""
_WORDS = {
    **dict.fromkeys([*english.MONTHS, *_OTHER_MONTHS.split()], "m"),
    **dict.fromkeys(["hundred", "thousand", "million", "billion", "trillion"], "k"),
    **dict.fromkeys(["of", "de"], "o"),
    **{mark: mark for mark in ",."},
    "年": "Y",
    "月": "M",
    "日": "D",
}
_NUMERALS = re.compile(
    r"""(?P<i>\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d\d(\d\d)?) | (?P<y>1\d{3}|20\d\d)
    | (?P<d>[0-3]?\d) | (?P<t>[0-3]?\d(st|nd|rd|th|er|º)) | (?P<n>\d[\d.,]*)
    | (?P<u>(https?://|www\.).+|.+@.+\..+|[a-z0-9.-]+\.(com|org|net|edu|gov))""",
    re.VERBOSE,
)
_VALUE = re.compile(
    rb"""(?=[iydtnum]) (?:
      (?P<DATE> i | yY(?:dM(?:dD)?)? | [dt][.o]?m(?:[,o]?y)? | m[dt](?:,?y)? | m[,o]?y | y(?!k) )
    | (?P<NUMBER> [ydn]k* ) | (?P<URL> u ) )""",
    re.VERBOSE,
)


def find_values(corpus: Corpus, kinds: Collection[str], taken: Bools) -> NamedSpans:
    """The values of these kinds among the tokens not `taken`."""
    form, ends = corpus.tokens.form, corpus.offsets[1:]
    letters = np.frombuffer("".join(map(_letter, form.names)).encode(), np.uint8)[form.ids]
    letters[taken] = ord(" ")
    text = np.insert(letters, ends, ord("\n")).tobytes()
    found = [match for match in _VALUE.finditer(text) if match.lastgroup in kinds]
    spans = np.array([match.span() for match in found], np.int64).reshape(-1, 2).T
    start, end = spans - np.searchsorted(ends + np.arange(len(ends)), spans[0])
    return NamedSpans.spelled(
        corpus, start, end, Symbols.of(str(match.lastgroup) for match in found)
    )


def kind_of(name: str) -> str | None:
    """The kind of value that a whole name is, if any."""
    if name.replace(" ", "").isalpha():
        return None
    tokens = (token for chunk in name.split() for token in split(chunk, english.MONTHS))
    found = _VALUE.fullmatch("".join(map(_letter, tokens)).encode())
    return found and found.lastgroup


def _letter(form: str) -> str:
    found = None if form.isalpha() or len(form) > 2000 else _NUMERALS.fullmatch(form)
    return str(found.lastgroup) if found else _WORDS.get(form, " ")
