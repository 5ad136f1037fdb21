"""The text to repair, and edits as changes to its characters."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from relsift.applications.correction.edits import EditKind, Edits
from relsift.config import Config
from relsift.core import Corpus, Source, UserError
from relsift.core.data.columns import Floats
from relsift.core.io.sources import AnyPath
from relsift.frames import Frame

COLUMNS = (
    *("line", "column", "kind", "original", "replacement", "confidence", "reason", "context"),
    *("start_char", "end_char"),
)
CONTEXT = 4  # tokens on each side
_BREAK = re.compile(r"\r\n?|\n")


@dataclass(frozen=True, eq=False)
class Translation:
    source: Source
    text: str
    corpus: Corpus

    @classmethod
    def read(cls, path: AnyPath, config: Config) -> "Translation":
        """Read and tokenise a file of plain text."""
        source = Source(path)
        text = source.text()
        # Markdown is repaired as the text that it is.
        name = f"{path}.txt" if source.suffix in (".md", ".markdown") else path
        passages = config.inputs([Source(name, text.encode())]).read()
        rows = passages.sentences
        if "tokens" not in passages.has and rows.text is not None and rows.start_char is not None:
            places = zip(rows.text.tolist(), rows.start_char.tolist(), strict=True)
            if all(text.startswith(passage, start) for passage, start in places):
                corpus = config.preparer(passages).tokenize(passages)
                if len(corpus.tokens):
                    return cls(source, text, corpus)
        raise UserError("this is not plain text", "Give the sentences alone.", source.name)

    def suggestions(self, edits: Edits, confidence: Floats) -> Frame:
        """A row for each edit. `original` is exactly the text from `start_char` to `end_char`."""
        line_starts = np.array([0, *(found.end() for found in _BREAK.finditer(self.text))])
        rows = Frame(columns=COLUMNS)
        for edit, trust in zip(Frame.of(edits), confidence.tolist(), strict=True):
            kind = EditKind(edit["kind"])
            start, end, replacement = self._change(kind, edit["start"], edit["end"], edit["word"])
            line = int(np.searchsorted(line_starts, start, "right"))
            cells = (
                *(
                    line,
                    start - int(line_starts[line - 1]) + 1,
                    kind.name.lower().replace("_", " "),
                ),
                *(self.text[start:end], replacement, round(trust, 3), self._reason(kind, edit)),
                *(self._context(edit["start"], edit["end"]), start, end),
            )
            rows.append(dict(zip(COLUMNS, cells, strict=True)))
        return rows

    def rewritten(self, suggestions: Frame) -> str:
        """The text with these changes, and with all else as it was."""
        pieces, done = [self.source.bom.decode()], 0
        for row in suggestions:
            pieces += [self.text[done : row["start_char"]], row["replacement"]]
            done = row["end_char"]
        return "".join([*pieces, self.text[done:]])

    def _change(self, kind: EditKind, first: int, after: int, word: str) -> tuple[int, int, str]:
        """The characters to replace, and what with."""
        spans, form = self.corpus.character_spans, self.corpus.tokens.form.at
        start, end = int(spans[first, 0]), int(spans[after - 1, 1])
        opening, closing = self._sentence_of(first)
        capital = first == opening and form(first)[0].isupper()
        if kind == EditKind.PREPOSITION:
            shouted = form(first).isupper() and len(form(first)) > 1
            return start, end, word.upper() if shouted else _cased(word, form(first)[0].isupper())
        if kind == EditKind.ORDER:
            space = self.text[spans[first, 1] : spans[first + 1, 0]]
            second = self._uncapitalised(form(first)) if capital else form(first)
            return start, end, _cased(form(first + 1), capital) + space + second

        # A removal takes a space with it, but never a line break.
        kept = ""
        if first > opening and (kind == EditKind.REPETITION or self.text[start - 1].isspace()):
            start = int(spans[first - 1, 1])
        elif after < closing and capital:
            end, kept = int(spans[after, 1]), _cased(form(after), True)
        elif after < closing:
            end = int(spans[after, 0])
        if breaks := "".join(_BREAK.findall(self.text, start, end)):
            end += self.text.startswith(" ", end) and not kept  # The break now parts the words.
        return start, end, breaks + kept

    def _uncapitalised(self, word: str) -> str:
        """A sentence's first word in lower case, if the document has it so; names stay."""
        return word.lower() if word.lower() in self._spellings else word

    @cached_property
    def _spellings(self) -> set[str]:
        return set(self.corpus.tokens.form.names)

    def _sentence_of(self, token: int) -> tuple[int, int]:
        offsets = self.corpus.offsets
        sentence = np.searchsorted(offsets, token, "right") - 1
        return int(offsets[sentence]), int(offsets[sentence + 1])

    def _words(self, first: int, after: int) -> str:
        return " ".join(self.corpus.tokens.form[first:after].tolist())

    def _context(self, first: int, after: int) -> str:
        opening, closing = self._sentence_of(first)
        before = self._words(max(opening, first - CONTEXT), first)
        following = self._words(after, min(closing, after + CONTEXT))
        return f"{before} [{self._words(first, after)}] {following}".strip()

    def _reason(self, kind: EditKind, edit: dict[str, Any]) -> str:
        first, after = edit["start"], edit["end"]
        written = self._words(first, after)
        if kind == EditKind.REPETITION:
            return f"'{written}' repeats the words before it"
        swapped = " ".join(reversed(written.split()))
        better = {EditKind.PREPOSITION: f"'{edit['word']}'", EditKind.ORDER: f"'{swapped}'"}
        times = float(f"{np.exp(min(edit['odds'], 20)):.2g}")
        choice = better.get(kind, "leaving it out")
        return f"the model finds {choice} {times:,.10g} times as likely here as '{written}'"


def _cased(word: str, capital: bool) -> str:
    return word[0].upper() + word[1:] if capital else word
