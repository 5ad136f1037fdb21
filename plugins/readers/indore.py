"""IndoRE: rows of a relation, a sentence with two marks, and the types of those."""

from collections import Counter
from collections.abc import Iterator

from relsift.core import Corpus, Source, UserError
from relsift.plugins.readers.pairs import BOTH_WAYS, BROKEN_MARKS, relations_of, unmark
from relsift.plugins.readers.standoff import MarkedText, StandoffReader


class IndoReReader(StandoffReader):
    def recognises(self, source: Source) -> bool:
        cells = source.head.lstrip().partition(b"\n")[0].split(b"\t")
        return len(cells) >= 4 and b"<e1>" in cells[1] and bool(cells[2])

    def read(self, source: Source) -> Iterator[Corpus]:
        skipped = Counter[str]()
        return self.corpora_of(_documents(source, skipped), source, skipped)


def _documents(source: Source, skipped: Counter[str]) -> Iterator[MarkedText]:
    for line, text in source.lines():
        if not text.strip():
            continue
        cells = [cell.strip() for cell in text.strip().split("\t")]
        if len(cells) != 4:
            remedy = "Give the relation, the sentence and the two types, with tabs between."
            raise UserError(f"{len(cells)} cells, not 4", remedy, source.name, line)
        if found := unmark(cells[1]):
            typed = [m._replace(type=kind) for m, kind in zip(found[1], cells[2:], strict=True)]
            yield MarkedText(str(line), line, found[0], typed, relations_of(cells[0]), BOTH_WAYS)
        else:
            skipped[BROKEN_MARKS] += 1
