"""What the exports of annotation tools share: spans of characters with ids, and links between."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate

from relsift.core import Mention, Relation, UserError
from relsift.plugins.readers.standoff import MarkedText, check_quotation
from relsift.plugins.shared.relation_names import NEGATIVES, relation_key

DANGLING = "relations with an argument that is no marked text"
_NONE = {*map(relation_key, [*NEGATIVES, "no-rel"])}


def marked_text(
    id: str,
    text: str,
    spans: Mapping[Hashable, Mention],
    links: Iterable[tuple[Hashable, Hashable, str]] | None,
    place: tuple[str, int],
    skipped: Counter[str],
) -> MarkedText:
    """A document whose pairs were all judged, unless `links` is None.

    A span's `name` is its text, where the export repeats that. `place` is a file and a line.
    """
    mentions = _counted_rightly(text, list(spans.values()), place)
    distinct = {mention: row for row, mention in enumerate(dict.fromkeys(mentions))}
    rows = {key: distinct[mention] for key, mention in zip(spans, mentions, strict=True)}
    relations = []
    for head, tail, kind in links or ():
        if head not in rows or tail not in rows:
            skipped[DANGLING] += 1
        elif relation_key(kind) not in _NONE:
            relations.append(Relation(rows[head], rows[tail], kind))
    judged = None if links is None else relations
    return MarkedText(id, place[1], text, list(distinct), judged, is_sentence=False)


def _counted_rightly(text: str, spans: list[Mention], place: tuple[str, int]) -> list[Mention]:
    """The spans by the count that leads to their texts or, failing those, to whole words."""
    readings, errors = [], []
    for offsets in _counts(text):
        mentions = [
            Mention(offsets.get(span.start, span.start), offsets.get(span.end, span.end), span.type)
            for span in spans
        ]
        try:
            for mention, span in zip(mentions, spans, strict=True):
                if span.name is not None:
                    check_quotation(text[mention.start : mention.end], span.name, *place)
            readings.append(mentions)
        except UserError as error:
            errors.append(error)
    if not readings:
        raise errors[0]
    return min(readings, key=lambda mentions: _faults(text, mentions))


def _counts(text: str) -> Iterator[Mapping[int, int]]:
    """From offsets to characters. A browser counts an emoji as two, and CRLF as one or two."""
    wide = max(text, default="") > "\uffff"
    for emoji in (2, 1) if wide else (1,):
        for crlf in (2, 1) if "\r\n" in text else (2,):
            if (emoji, crlf) == (1, 2):
                yield {}
                continue
            widths = [emoji if char > "\uffff" else 1 for char in text]
            for found in re.finditer("\r\n", text):
                widths[found.start()] = crlf - 1
            offsets = list(enumerate(accumulate(widths, initial=0)))
            yield {offset: at for at, offset in reversed(offsets)}


def _faults(text: str, mentions: Sequence[Mention]) -> int:
    """How many edges are outside the text, within a word, or at a space."""
    faults = 0
    for start, end, *_ in mentions:
        if not 0 <= start < end <= len(text):
            faults += 2 * len(mentions)
            continue
        faults += text[start].isspace() + text[end - 1].isspace()
        faults += sum(0 < at < len(text) and text[at - 1 : at + 1].isalnum() for at in (start, end))
    return faults
