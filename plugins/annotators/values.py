"""Dates, numbers, amounts and web addresses: where they are, and their standard forms.

Each token becomes a letter, and a pattern reads those:

    i a date in digits   y a year     d a day    t an ordinal   m a month   o "of"
    n another number     k "million"  c a currency or percent   u an address   s a minus
"""

import datetime
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from decimal import Context, Decimal
from functools import cache, lru_cache
from itertools import product
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from relsift.core import Corpus, Symbols
from relsift.core.data.columns import Bools
from relsift.plugins.annotators import english
from relsift.plugins.annotators.settings import DateOrder
from relsift.plugins.annotators.spans import NamedSpans, follows
from relsift.plugins.annotators.tokens.words import split
from relsift.plugins.shared.languages import code_of, is_english

KINDS = ("DATE", "NUMBER", "URL")
_LONGEST = 2000  # characters of a token that may be a value
_EXACT = Context(prec=_LONGEST)

_CURRENCIES = {"$": "USD", "US$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR", "%": "%"}
_CURRENCIES |= {code: code for code in ("USD", "EUR", "GBP", "JPY", "CHF", "CNY", "INR")}
_CURRENCIES |= dict.fromkeys(["dollar", "dollars", "Dollar", "dólares", "dollari"], "USD")
_CURRENCIES |= dict.fromkeys(["euro", "euros", "Euro"], "EUR") | {"percent": "%", "Prozent": "%"}
_SCALES = {"hundred": 2, "thousand": 3, "million": 6, "billion": 9, "trillion": 12, "bn": 9}
_SIGNS = {",": ",", ".": ".", "of": "o", "de": "o", "del": "o", "-": "s"}
_SIGNS |= {"年": "Y", "月": "M", "日": "D"}
_NUMERALS = re.compile(
    r"""(?P<i>\d{4}([-/])\d\d?\2\d\d? | \d\d?([-./])\d\d?\3\d\d(\d\d)? | \d{4}-(0\d|1[012])
        | \d\d?-[A-Z][a-z]{2}-\d{4})
    | (?P<y>1\d{3}|20\d\d) | (?P<d>[0-3]?\d) | (?P<t>[0-3]?\d(st|nd|rd|th|er|º))
    | (?P<n>\d[\d.,]*) | (?P<u>(https?://|www\.).+|.+@.+\..+|[a-z0-9.-]+\.(com|org|net|edu|gov))""",
    re.VERBOSE,
)
_VALUE = re.compile(
    rb"""(?=[iydtnumcs]) (?:
      (?P<DATE> i | yY(?:dM(?:dD)?)? | [dt][.o]?m\.?(?:[,o]?y) | [dt][.o]?m | m\.?[dt](?:,?y)?
        | m\.?[,o]?y | y(?![kc]) )
    | (?P<NUMBER> (?: s (?! y(?![kc]) | d[.o]?m ) )?
        (?: cs?[ydn]k* | [ydn]k*(?:(?<=k)o)?c | [ydn]k* ) ) | (?P<URL> u ) )""",
    re.VERBOSE,
)
_HAS_VALUE = re.compile(r"\d|@|://|\.[a-z]{3}|www\.")
_MAY_HAVE_VALUE = re.compile(r"[\d@/.]")  # by its shape
_NUMERIC_DATE = re.compile(r"(\d\d?)([-./])(\d\d?)\2(\d{4})")
_GROUPED = re.compile(r"(?<=\d)[\xa0\u202f'](?=\d{3}\b)")
_TIME_OF_DAY = re.compile(r"(?<=\d)[T ]00:00(:00)?Z?$")  # as spreadsheets and databases add it


class Values:
    """The values of a language. English months and scales are understood in any."""

    def __init__(self, language: str = "en", order: DateOrder = "unknown") -> None:
        self.language, self.order = language, order
        self._months, self._scales, self._group = _words_of(code_of(language))
        self._letters = _SIGNS | dict.fromkeys(self._scales, "k") | dict.fromkeys(self._months, "m")
        self._letters |= dict.fromkeys(_CURRENCIES, "c")
        self._read = lru_cache(maxsize=1 << 14)(self._parse)
        self.standard = lru_cache(maxsize=1 << 14)(self._standard)

    def __reduce__(self) -> tuple[Any, ...]:
        return Values, (self.language, self.order)

    def find(
        self, corpus: Corpus, kinds: Collection[str], taken: Bools, units: bool = True
    ) -> NamedSpans:
        """The values of these kinds among the tokens not `taken`, with or without their units."""
        form, ends = corpus.tokens.form, corpus.offsets[1:]
        letters = np.full(len(form), ord(" "), np.uint8)
        telling = ~form.test_shape(str.isalpha) | form.among(self._letters.keys())
        some = form[telling].compact()
        spelled = "".join(map(self._letter, some.names)).encode()
        letters[telling] = np.frombuffer(spelled, np.uint8)[some.ids]
        letters[taken | ((letters == ord("c")) & (not units))] = ord(" ")
        if (signs := letters == ord("s")).any():
            letters[signs & ~_may_be_minus(corpus, letters)] = ord(" ")
        text = np.insert(letters, ends, ord("\n")).tobytes()
        found = [match for match in _VALUE.finditer(text) if match.lastgroup in kinds]
        spans = np.array([match.span() for match in found], np.int64).reshape(-1, 2).T
        start, end = spans - np.searchsorted(ends + np.arange(len(ends)), spans[0])
        return NamedSpans.spelled(corpus, start, end, Symbols.of(str(m.lastgroup) for m in found))

    def may_be_in(self, corpus: Corpus) -> bool:
        """Whether any token has a digit, or another sign of a value."""
        return any(map(_HAS_VALUE.search, corpus.tokens.form.names))

    def kind_of(self, name: str) -> str | None:
        """The kind of value that a whole name is, if any."""
        return self._read(name)[0]

    def are_values(self, names: Symbols) -> Bools:
        """Whether each whole name is a value."""
        found = names.test_shape(_MAY_HAVE_VALUE.search)
        found[found] = names[found].compact().test(self.kind_of)
        return found

    def are_ambiguous(self, names: Symbols) -> Bools:
        """Whether each name is a date whose day and month could be swapped."""
        found = names.test_shape(_NUMERIC_DATE.fullmatch) & (self.order == "unknown")
        found[found] = [len(_readings(name)) == 2 for name in names[found].tolist()]
        return found

    def _standard(self, name: str) -> str:
        """A date as in ISO 8601, and a number in plain digits. Any other name stays as it is.

        >>> [Values().standard(x) for x in ("10 December 1815", "$3.5 million", "03/04/2020")]
        ['1815-12-10', '3500000 USD', '03/04/2020']
        """
        kind, tokens = self._read(name)
        with suppress(ValueError, ArithmeticError):
            if kind in ("DATE", "NUMBER"):
                return (self._date if kind == "DATE" else self._number)(tokens) or name
        return name

    def _parse(self, name: str) -> tuple[str | None, list[str]]:
        if not _HAS_VALUE.search(name):
            return None, []
        chunks = _GROUPED.sub("", _TIME_OF_DAY.sub("", name)).split()
        tokens = [token for chunk in chunks for token in split(chunk, self._months.keys())]
        found = _VALUE.fullmatch("".join(map(self._letter, tokens)).encode())
        return found and found.lastgroup, tokens

    def _letter(self, form: str) -> str:
        found = None if form.isalpha() or len(form) > _LONGEST else _NUMERALS.fullmatch(form)
        if found:
            return str(found.lastgroup)
        return self._letters.get(form, " ")

    def _date(self, tokens: list[str]) -> str | None:
        letters = "".join(map(self._letter, tokens))
        if letters == "i":
            parts = re.split("[-./]", tokens[0])
            if len(parts[0]) == 4:
                return _iso(*map(int, parts))
            if parts[1] in self._months:
                return _iso(int(parts[2]), self._months[parts[1]], int(parts[0]))
            readings = _readings(tokens[0])
            return (
                readings.get(self.order)
                if len(readings) == 2
                else next(iter(readings.values()), None)
            )
        numbers = [
            int(re.sub(r"\D", "", x)) for x, c in zip(tokens, letters, strict=True) if c in "dt"
        ]
        month = [self._months[token] for token in tokens if token in self._months]
        if "y" not in letters:
            return "-" + _iso(2000, *month, *numbers)[4:]  # A leap year has every day.
        return _iso(int(tokens[letters.index("y")]), *month, *numbers)

    def _number(self, tokens: list[str]) -> str:
        digits = next(token for token in tokens if token[0].isdigit())
        marks = re.findall("[.,]", digits)
        grouped = re.fullmatch(r"[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*", digits)
        if marks and not (grouped and (len(marks) > 1 or marks[0] == self._group)):
            whole, _, fraction = digits.rpartition(marks[-1])
            if marks.count(marks[-1]) > 1:
                raise ValueError("a version or a section, not a number")
            digits = f"{re.sub('[.,]', '', whole)}.{fraction}"
        elif marks:
            digits = digits.replace(marks[0], "")
        elif len(tokens) == 1:
            return digits  # The zeros of "007" are part of it.
        value = Decimal(digits).scaleb(sum(self._scales.get(token, 0) for token in tokens), _EXACT)
        unit = next((_CURRENCIES[token] for token in tokens if token in _CURRENCIES), "")
        return f"{'-' * ('-' in tokens)}{value.normalize(_EXACT):f} {unit}".strip()


def _may_be_minus(corpus: Corpus, letters: NDArray[np.uint8]) -> Bools:
    """[tokens]: whether it touches the next one, and follows no number and touches no word."""
    tokens = corpus.tokens
    if tokens.start_char is None or tokens.end_char is None:
        return np.zeros(len(tokens), bool)
    touches = tokens.end_char == np.roll(tokens.start_char, -1)
    joins = touches & ~tokens.form.among({*"($€£¥"})
    minus: Bools = touches & ~follows(corpus, joins | np.isin(letters, list(b"ydnk")))
    return minus


def order_of(dates: Iterable[str]) -> DateOrder:
    """The order of day and month that a table's dates show, if they agree on one."""
    shown = {order for date in dates if len(found := _readings(date)) == 1 for order in found}
    shown.discard("unknown")
    return shown.pop() if len(shown) == 1 else "unknown"


def without_unit(standard: str) -> str:
    """An amount's bare number, which is how a table may give it."""
    number, _, unit = standard.rpartition(" ")
    return number if unit.upper() in _CURRENCIES and number[-1:].isdigit() else standard


def _readings(date: str) -> dict[DateOrder, str]:
    """What a date such as 03/04/2020 may stand for, under each order that it allows."""
    if not (found := _NUMERIC_DATE.fullmatch(date)):
        return {}
    first, second, year = int(found[1]), int(found[3]), int(found[4])
    orders: dict[DateOrder, tuple[int, int]] = {
        "day_first": (second, first),
        "month_first": (first, second),
    }
    readings = {}
    for order, (month, day) in ({"unknown": (first, first)} if first == second else orders).items():
        with suppress(ValueError):
            readings[order] = _iso(year, month, day)
    return cast(dict[DateOrder, str], readings)


def _iso(year: int, *month_and_day: int) -> str:
    """Raises `ValueError` for a day that the calendar lacks."""
    whole = datetime.date(year, *[*month_and_day, 1, 1][:2]).isoformat()
    return whole[: 4 + 3 * len(month_and_day)]


@cache
def _words_of(language: str) -> tuple[dict[str, int], dict[str, int], str]:
    """From Unicode's CLDR: the months, the named powers of ten, and the mark of thousands."""
    months = {
        name: 1 + at
        for at, full in enumerate(english.MONTH_NAMES)
        for name in (full, full[:3], f"{full[:3]}.")
    }
    months |= {"Sept": 9, "Sept.": 9}
    months |= {name.upper(): month for name, month in months.items()}
    if is_english(language):
        return months, _SCALES, ","
    import babel

    try:
        locale = babel.Locale.parse(language)
    except (ValueError, babel.UnknownLocaleError):
        return months, _SCALES, ","
    for context, width in product(("format", "stand-alone"), ("abbreviated", "wide")):
        for month, name in locale.months[context][width].items():
            spellings = (name, name.lower(), name.title(), name.rstrip("."))
            months |= {each: month for each in spellings if not _HAS_VALUE.search(each)}
    scales = dict(_SCALES)
    for patterns in locale.compact_decimal_formats["long"].values():
        for power, pattern in patterns.items():
            if found := re.fullmatch(r"0\s([^\W\d]+)", pattern.pattern):
                scales[found[1]] = len(power) - 1
    return months, scales, "." if locale.number_symbols["latn"]["decimal"] == "," else ","
