"""brat: a `.txt` file, with its annotations in the `.ann` file beside it."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations
from pathlib import Path

from relsift.core import Corpus, Mention, Relation, Source, UserError
from relsift.core.data.corpus import MAX_MENTIONS
from relsift.plugins.readers.standoff import MarkedText, StandoffReader, check_quotation

EVENTS = "brat events, and relations of events"
_SPAN = re.compile(r"(T\S*)\t(\S+) (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)\t(.*)")
_RELATION = re.compile(r"R\S*\t(\S+) [^\s:]+:(\S+) [^\s:]+:(\S+)(?:\s.*)?")
_EQUIVALENCE = re.compile(r"\*\t(\S+)((?: \S+)+)\s*")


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
        document = _document(source.text(), list(annotations.lines()), annotations.name, skipped)
        return self.corpora_of([document], source, skipped)


def _document(
    text: str, lines: list[tuple[int, str]], file: str, skipped: Counter[str]
) -> MarkedText:
    spans = [(line, found) for line, row in lines if (found := _SPAN.fullmatch(row))]
    try:
        mentions = _mentions(text, spans, file)
    except UserError:
        if "\r\n" not in text:
            raise
        # Some versions of brat count CRLF as two characters, and some as one.
        mentions = _mentions(
            text, spans, file, [m.start() - n for n, m in enumerate(re.finditer("\r\n", text))]
        )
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


def _mentions(
    text: str, spans: list[tuple[int, re.Match[str]]], file: str, uncounted: Sequence[int] = ()
) -> list[Mention]:
    """`uncounted` has the offsets at which the text has a character that they do not count."""
    mentions = []
    for line, found in spans:
        edges = [at + bisect_left(uncounted, at) for at in map(int, re.split("[ ;]", found[3]))]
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
