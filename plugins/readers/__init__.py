"""File formats, a module each."""

from collections.abc import Iterator

from relsift.core import Plugin, hookimpl

_READERS = {
    "sentences": ("SentenceReader", "JSON Lines of tokens, entities and relations"),
    "conllu": ("ConlluReader", "CoNLL-U and CoNLL-X treebanks"),
}


@hookimpl
def relsift_readers() -> Iterator[Plugin]:
    for name, (reader, summary) in _READERS.items():
        yield Plugin(name, f"{__name__}.{name}:{reader}", summary=summary)
