"""brat: a `.txt` file, with its annotations in the `.ann` file beside it."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, permutations, product
from pathlib import Path

from relsift.core import Corpus, Mention, Relation, Source, UserError
from relsift.core.data.corpus import MAX_MENTIONS
from relsift.plugins.readers.standoff import MarkedText, StandoffReader, check_quotation

EVENTS = "brat events, and relations of events"
_SPAN = re.compile(r"(T\S*)\t(\S+) (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)\t(.*)")
_RELATION = re.compile(r"R\S*\t(\S+) [^\s:]+:(\S+) [^\s:]+:(\S+)(?:\s.*)?")
_EQUIVALENCE = re.compile(r"\*\t(\S+)((?: \S+)+)\s*")
_Spans = list[tuple[int, re.Match[str]]]  # each with its line


class BratReader(StandoffReader):
    """A discontinuous mention reaches from its first piece to its last."""

    priority = 20

    def recognises(self, source: Source) -> bool:
        if source.suffix not in (".txt", ".ann"):
            return False
        return all(source.path.with_suffix(suffix).is_file() for suffix in (".txt", ".ann"))

    def read(self, source: Source) -> Iterator[Corpus]:
        if source.suffix == ".ann":
            return iter(())  # It is read with its text.
        skipped = Counter[str]()
        annotations = Source(source.path.with_suffix(".ann"))
        document = _document(source, list(annotations.lines()), annotations.name, skipped)
        return self.corpora_of([document], source, skipped)


def _document(
    source: Source, lines: list[tuple[int, str]], file: str, skipped: Counter[str]
) -> MarkedText:
    text = source.text()
    spans = [(line, found) for line, row in lines if (found := _SPAN.fullmatch(row))]
    mentions = _mentions_by_any_count(text, bool(source.bom), spans, file)
    index = {found[1]: row for row, (_, found) in enumerate(spans)}

    relations = []
    for line, row in lines:
        for kind, head, tail in _links(row, file, line, skipped):
            if head in index and tail in index:
                relations.append(Relation(index[head], index[tail], kind))
            elif missing := [id for id in (head, tail) if id not in index and id[0] != "E"]:
                raise UserError(
                    f"there is no {missing[0]}", "Add it, or remove this line.", file, line
                )
            else:
                skipped[EVENTS] += 1
    return MarkedText(Path(file).stem, 1, text, mentions, relations, is_sentence=False)


def _mentions_by_any_count(text: str, bom: bool, spans: _Spans, file: str) -> list[Mention]:
    """Tools count offsets in several ways. The right one leads to every quotation."""
    errors = []
    for offsets in _counts(text, bom):
        try:
            return _mentions(text, spans, file, offsets)
        except UserError as error:
            errors.append(error)
    raise max(errors, key=lambda error: error.line or 0)


def _counts(text: str, bom: bool) -> Iterator[Sequence[int]]:
    """Each character's offset: in characters, UTF-16 units or bytes; CRLF as two or as one."""
    yield range(len(text) + 1)
    for unit, size in (("utf-32-le", 4), ("utf-16-le", 2), ("utf-8", 1)):
        width = {char: len(char.encode(unit)) // size for char in {*text, "\ufeff"}}
        for crlf, start in product((2, 1), {0, width["\ufeff"] * bom}):
            widths = [width[char] for char in text]
            for found in re.finditer("\r\n", text):
                widths[found.end() - 1] = crlf - 1
            yield list(accumulate(widths, initial=start))


def _mentions(text: str, spans: _Spans, file: str, offsets: Sequence[int]) -> list[Mention]:
    mentions = []
    for line, found in spans:
        edges = [bisect_left(offsets, int(at)) for at in re.split("[ ;]", found[3])]
        pieces = (text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
        check_quotation(" ".join(pieces), found[4], file, line)
        mentions.append(Mention(min(edges), max(edges), found[2]))
    return mentions


def _links(row: str, file: str, line: int, skipped: Counter[str]) -> list[tuple[str, str, str]]:
    """The type, head and tail of each relation that a line states."""
    if found := _RELATION.fullmatch(row):
        return [(found[1], found[2], found[3])]
    if found := _EQUIVALENCE.fullmatch(row):
        return [(found[1], *pair) for pair in permutations(found[2].split()[:MAX_MENTIONS], 2)]
    if row.strip() and row[0] not in "AEMN#" and not _SPAN.fullmatch(row):
        remedy = "Write T1<TAB>Person 0 3<TAB>Ada, or R1<TAB>Founded Arg1:T1 Arg2:T2."
        raise UserError("not a brat annotation", remedy, file, line)
    skipped[EVENTS] += row.startswith("E")
    return []
