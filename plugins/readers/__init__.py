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
    "brat": ("brat:BratReader", "A .txt file with its .ann"),
    "casrel": ("casrel:CasRelReader", "Sentences with triples of names"),
    "cotype": ("cotype:CoTypeReader", "Sentences with typed names and their relations"),
    "docred": ("docred:DocRedReader", "Documents; the facts within a sentence are read"),
    "fewrel": ("fewrel:FewRelReader", "The examples of each relation"),
    "indore": ("indore:IndoReReader", "Rows of a relation, a marked sentence and two types"),
    "opennre": ("opennre:OpenNreReader", "A pair a line, by tokens or by characters"),
    "pubtator": ("pubtator:PubTatorReader", "Abstracts with concepts and their relations"),
    "semeval": ("semeval:SemEvalReader", "SemEval-2010 Task 8 and KBP37"),
    "spert": ("spert:SpertReader", "A JSON list of tokens, entities and relations"),
    "tacred": ("tacred:TacredReader", "A JSON list with one ordered pair a sentence"),
}


@hookimpl
def relsift_readers() -> Iterator[Plugin]:
    for name, (reader, summary) in _READERS.items():
        yield Plugin(name, f"{__name__}.{reader}", summary=summary)
