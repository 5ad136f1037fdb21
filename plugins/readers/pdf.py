"""PDF, by PDFium: from the words on each page to paragraphs in reading order."""

import logging
import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from threading import Lock
from typing import Any

from relsift.core import Corpus, Reader, Source, Unreadable
from relsift.plugins.readers import layout
from relsift.plugins.readers.pdf_layout import Line, lines_of, without_running_heads
from relsift.plugins.readers.pdf_paragraphs import paragraphs_of
from relsift.plugins.readers.text import paragraphs

RUNNING = "page numbers, heads and feet of PDFs"
_ONE_AT_A_TIME = Lock()  # PDFium is not safe for threads.
_HYPHEN = "\ufffe"  # PDFium's for a hyphen and the line end after it
_WORD = re.compile(rf"[^\s{_HYPHEN}]+{_HYPHEN}?|{_HYPHEN}")
_GARBLED = re.compile(r"[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_STAMP = 100  # characters that a scanned page may have besides its picture
_OCR = "Run OCR on it, as with OCRmyPDF."


class PdfReader(Reader):
    priority = 10
    of_documents = True

    def recognises(self, source: Source) -> bool:
        return source.suffix == ".pdf" or source.head.lstrip().startswith(b"%PDF-")

    def read(self, source: Source) -> Iterator[Corpus]:
        pages, scanned = _pages(source)
        text = "".join(word.text for page in pages for word in page)
        if scanned and len(text) < _STAMP * len(scanned):
            raise Unreadable("this PDF is scanned: it has pictures, and no text", _OCR, source.name)
        if 3 * len(_GARBLED.findall(text)) > len(text):
            raise Unreadable(
                "this PDF's fonts do not say what their letters are", _OCR, source.name
            )
        if scanned:
            numbers = ", ".join(map(str, scanned[:20])) + ", …" * (len(scanned) > 20)
            note = f"pages that are scanned or pictures, and have no text: {numbers}"
            logging.getLogger("relsift").warning("%s: %s", source.name, note)
        lines = list(map(lines_of, pages))
        found = paragraphs_of(kept := without_running_heads(lines))
        left_out = {RUNNING: sum(map(len, lines)) - sum(map(len, kept))}
        return paragraphs(source, [text for text, _ in found], left_out, [at for _, at in found])


def _pages(source: Source) -> tuple[list[list[Line]], list[int]]:
    """The words of each page, and the numbers of the pages that are pictures."""
    import pypdfium2 as pdfium

    pages, scanned = [], []
    try:
        with _ONE_AT_A_TIME, closing(pdfium.PdfDocument(source.binary())) as document:
            for number in range(1, len(document) + 1):
                with closing(document[number - 1]) as page:
                    pages.append(words := _words(page.get_textpage()))
                    if sum(len(word.text) for word in words) < _STAMP and _is_picture(page, words):
                        scanned.append(number)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            problem = "this PDF is locked with a password"
            raise Unreadable(problem, "Save a copy without one.", source.name) from None
        raise Unreadable("this PDF is damaged, or is none", "Copy it again.", source.name) from None
    return pages, scanned


def _is_picture(page: Any, words: list[Line]) -> bool:
    """Whether it has drawings or pictures and no word, or pictures on most of it."""
    import pypdfium2 as pdfium

    if not words:
        return next(page.get_objects(), None) is not None
    boxes = (image.get_bounds() for image in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(2 * area > math.prod(page.get_size()))


def _words(page: Any) -> list[Line]:
    """Each word as a line of its own, in the file's order, with the page turned upright."""
    from pypdfium2 import raw

    count, handle = page.count_chars(), page.raw
    text = page.get_text_range()
    if len(text) != count:  # Then only single characters can be told by their number.
        codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(count))
        text = "".join(chr(code) if code < 0x110000 else " " for code in codes)
    text = text.replace("\x02", _HYPHEN)
    box, matrix = raw.FS_RECTF(), raw.FS_MATRIX()

    def glyph(index: int) -> tuple[complex, complex, complex, float]:
        """Two opposite corners, the direction of writing, and the size."""
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        raw.FPDFText_GetMatrix(handle, index, matrix)
        size = abs(raw.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d)
        direction = 1j ** round(math.atan2(matrix.b, matrix.a) / (math.pi / 2))
        return complex(box.left, box.top), complex(box.right, box.bottom), direction, size

    words, directions = [], list[complex]()
    for found in _WORD.finditer(text):
        first, last = glyph(found.start()), glyph(found.end() - 1)
        word, direction, size = found[0], first[2], max(first[3], last[3])
        if note := re.search(r"(?<=\D)\d[\d,–-]*$", word):  # as in "Paris.12"
            mark = glyph(found.start() + note.start())
            if mark[3] < 0.85 * size and _middle(mark) > _middle(first):
                word = word[: note.start()] + layout.raised(note[0])
        x = [(corner / direction).real for corner in (*first[:2], *last[:2])]
        y = -_middle(first if first[3] >= last[3] else last)
        word = (
            word.replace(_HYPHEN, "-").encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        )
        if all(map(math.isfinite, [*x, y, size])):
            words.append(Line(word, min(x), max(x), y, max(size, 1.0)))
            directions.append(direction)
    usual = max(counts := Counter(directions), key=counts.__getitem__, default=0j)
    return [w._replace(sideways=d != usual) for w, d in zip(words, directions, strict=True)]


def _middle(glyph: tuple[complex, complex, complex, float]) -> float:
    """How high a character stands."""
    return ((glyph[0] + glyph[1]) / 2 / glyph[2]).imag
