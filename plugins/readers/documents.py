"""JSON Lines of documents: `{"id": "d1", "text": "..."}`."""

from collections.abc import Iterator

import msgspec
import numpy as np

from relsift.core import Corpus, Reader, Source, Symbols
from relsift.plugins.readers.records import batched, has_keys, records
from relsift.plugins.readers.text import passages


class _Document(msgspec.Struct):
    text: str
    id: str | int | None = None


class DocumentReader(Reader):
    priority = -10

    def recognises(self, source: Source) -> bool:
        return has_keys(source, "text") or source.suffix in (".jsonl", ".ndjson")

    def read(self, source: Source) -> Iterator[Corpus]:
        for batch in batched(records(source, _Document, 'JSON Lines with a "text" field')):
            names = [
                f"{source.name}:{line}" if document.id is None else str(document.id)
                for line, document in batch
            ]
            texts = [document.text for _, document in batch]
            lines = np.array([line for line, _ in batch])
            yield passages(
                texts, names, Symbols.of(names), lines, np.zeros_like(lines), np.arange(len(lines))
            )
