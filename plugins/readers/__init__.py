"""File formats, a module each."""

from collections.abc import Iterator

from relsift.core import Plugin, hookimpl
from relsift.plugins.readers.columns import ColumnSettings

_READERS = {
    "sentences": ("sentences:SentenceReader", "JSON Lines of tokens, entities and relations"),
    "conllu": ("conllu:ConlluReader", "CoNLL-U and CoNLL-X treebanks"),
    "text": ("text:TextReader", "Plain text, hard-wrapped or not"),
    "lines": ("text:LineReader", "Plain text in which no sentence crosses a line's end"),
    "paragraphs": ("text:ParagraphReader", "Plain text with blank lines between paragraphs"),
    "documents": ("documents:DocumentReader", "JSON Lines with a document a record"),
    "table": ("tabular:TableReader", "CSV, TSV or .xlsx with a document a row"),
    "parquet": ("tabular:ParquetReader", "Parquet with a document a row"),
    "pdf": ("pdf:PdfReader", "PDF that has text, in its reading order"),
    "docx": ("docx:DocxReader", "Word documents"),
    "html": ("html:HtmlReader", "The article of a web page"),
    "markdown": ("markdown:MarkdownReader", "Markdown, without its markup and code"),
    "pubmed_xml": ("pubmed:XmlReader", "Titles and abstracts in PubMed's XML"),
    "medline": ("pubmed:MedlineReader", "The same in the export 'PubMed'"),
    "pubmed_text": ("pubmed:AbstractReader", "The same in the export 'Abstract (text)'"),
    "doccano": ("doccano:DoccanoReader", "doccano's JSONL with relations"),
    "label_studio": ("label_studio:LabelStudioReader", "Label Studio's JSON"),
    "prodigy": ("prodigy:ProdigyReader", "Prodigy's JSONL with relations"),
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
        settings = ColumnSettings if name in ("documents", "table", "parquet") else None
        yield Plugin(name, f"{__name__}.{reader}", settings, summary)
