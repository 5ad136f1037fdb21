"""SpERT: a JSON list of sentences, each with its entities and all their relations."""

from collections.abc import Iterator

from relsift.core import Corpus, Reader, Source, corpus_of
from relsift.plugins.readers.records import batched, has_keys, records
from relsift.plugins.readers.sentence_record import SentenceRecord


class SpertReader(Reader):
    """It also takes sentences of the project's own format that were saved as one list."""

    def recognises(self, source: Source) -> bool:
        return source.head.lstrip().startswith(b"[") and has_keys(source, "tokens")

    def read(self, source: Source) -> Iterator[Corpus]:
        sentences = (
            record.sentence(number if record.orig_id is None else record.orig_id, source.name, line)
            for number, (line, record) in enumerate(records(source, SentenceRecord, "SpERT"), 1)
        )
        return map(corpus_of, batched(sentences))
