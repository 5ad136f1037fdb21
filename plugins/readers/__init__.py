"""File formats, a module each."""

from collections.abc import Iterator

from relsift.core import Plugin, hookimpl

_READERS = {
    "sentences": ("sentences:SentenceReader", "JSON Lines of tokens, entities and relations"),
    "conllu": ("conllu:ConlluReader", "CoNLL-U and CoNLL-X treebanks"),
    "text": ("text:TextReader", "Plain text, hard-wrapped or not"),
    "lines": ("text:LineReader", "Plain text in which no sentence crosses a line's end"),
    "paragraphs": ("text:ParagraphReader", "Plain text with blank lines between paragraphs"),
    "documents": ("documents:DocumentReader", 'JSON Lines with a "text" field'),
}


@hookimpl
def relsift_readers() -> Iterator[Plugin]:
    for name, (reader, summary) in _READERS.items():
        yield Plugin(name, f"{__name__}.{reader}", summary=summary)
