"""Word documents: the text with all changes accepted, then the footnotes and endnotes."""

import zipfile
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from relsift.core import Corpus, Reader, Source
from relsift.plugins.readers import layout
from relsift.plugins.readers.text import paragraphs
from relsift.plugins.readers.xml import elements
from relsift.plugins.shared.office import has_part, office_file

HIDDEN = "paragraphs of Word documents whose hidden text is not read"
_SIGNS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Deleted text, an old copy of a text box, and the readings above Japanese words.
_UNSEEN = ("{*}del", "{*}moveFrom", "{*}Fallback", "{*}rt")
_NOTES = ("word/footnotes.xml", "word/endnotes.xml")


class DocxReader(Reader):
    """Tables and text boxes are read too, but not comments, hidden text, headers or footers."""

    priority = 10
    of_documents = True

    def recognises(self, source: Source) -> bool:
        return source.suffix in (".docx", ".docm") or has_part(source, b"word/")

    def read(self, source: Source) -> Iterator[Corpus]:
        texts, hidden = list[str](), 0
        with office_file(source, ".docx") as file, zipfile.ZipFile(file) as archive:
            links = elements(archive.open("_rels/.rels"), source, "{*}Relationship")
            targets = {x.attrib["Type"].rpartition("/")[2]: x.attrib["Target"] for x in links}
            notes = filter(archive.namelist().__contains__, _NOTES)
            for part in (targets["officeDocument"].lstrip("/"), *notes):
                for paragraph in elements(archive.open(part), source, "{*}p"):
                    runs = _runs(paragraph)
                    shown = list(filter(_is_shown, runs))
                    texts += layout.unwrapped(_text(shown))
                    hidden += len(shown) < len(runs)
                    paragraph.clear()  # Or a text box would be read again with its anchor.
        return paragraphs(source, texts, {HIDDEN: hidden})


def _runs(paragraph: Any) -> list[Any]:
    runs = paragraph.iter("{*}r")
    return [run for run in runs if next(run.iterancestors(*_UNSEEN), None) is None]


def _is_shown(run: Any) -> bool:
    return _property(run, "vanish") in (None, "0", "false", "off")


def _text(runs: list[Any]) -> str:
    pieces = []
    for position, alike in groupby(runs, lambda run: _property(run, "vertAlign")):
        text = "".join(_content(part) for run in alike for part in run.iterchildren("{*}*"))
        pieces.append(layout.raised(text) if position == "superscript" else text)
    return "".join(pieces)


def _content(part: Any) -> str:
    name = part.tag.rpartition("}")[2]
    return (part.text or "").replace("\n", " ") if name == "t" else _SIGNS.get(name, "")


def _property(run: Any, name: str) -> str | None:
    """Its value, which is empty if it is merely there."""
    found = run.find(f"{{*}}rPr/{{*}}{name}")
    return None if found is None else "".join(found.attrib.values())
