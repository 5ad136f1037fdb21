"""Treebanks in CoNLL-U and CoNLL-X: ten columns, and a blank line after each sentence."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from relsift.core import Corpus, Reader, Source, Symbols, UserError
from relsift.core.data.assembly import checked_tokens
from relsift.core.data.columns import Bools, Ints, ranges, strings
from relsift.core.data.tables import Sentences, Tokens
from relsift.core.data.trees import join_forests
from relsift.core.run.threads import in_order
from relsift.plugins.shared.conllu import COLUMNS, DEPREL, FORM, HEAD, ID, LEMMA, UPOS, XPOS

BLOCK_BYTES = 2 << 20
FORESTS = "sentences with several roots (the others were attached to the first)"
PARTLY_PARSED = "sentences whose trees were set aside, because others have none"

_OPENING = re.compile(rb"(?:[ \t\r]*\n|#.*\n)*[01](?:[-.]\d+)?(?:\t[^\t\n]*){9}")
_SENT_ID = re.compile(r"(?:#.*\n)*?# *sent_id *=? *(.*\S)")
_LAST_GAP = re.compile(rb"(?s:.*)\n[ \t\r]*\n")


class ConlluReader(Reader):
    priority = 10

    def recognises(self, source: Source) -> bool:
        return source.suffix in (".conllu", ".conllx") or bool(_OPENING.match(source.head))

    def read(self, source: Source) -> Iterator[Corpus]:
        def read_block(numbered: tuple[int, bytes]) -> Corpus:
            line, block = numbered
            return _read_block(source.decode(block, line), source.name, line)

        return filter(len, in_order(read_block, _whole_sentences(source)))


class _Rows(NamedTuple):
    """The lines of a block that are neither blank nor comments."""

    cells: Any  # a PyArrow list of strings for each
    file: str
    line: Ints

    def column(self, index: int) -> Symbols:
        from relsift.core.data.arrow import from_ints

        every = np.arange(len(self.line)) * len(COLUMNS) + index
        return Symbols.from_arrow(self.cells.flatten().take(from_ints(every)))

    def refuse(self, wrong: Bools, problem: Callable[[Any], str], remedy: str) -> None:
        if wrong.any():
            row = wrong.argmax()
            raise UserError(problem(row), remedy, self.file, int(self.line[row]))


def _whole_sentences(source: Source) -> Iterator[tuple[int, bytes]]:
    line, rest = 1, b""
    for _, block in source.blocks(BLOCK_BYTES):
        rest += block
        if whole := _LAST_GAP.match(rest):
            yield line, whole[0]
            line += whole[0].count(b"\n")
            rest = rest[whole.end() :]
    if rest:
        yield line, rest


def _read_block(text: str, file: str, first_line: int) -> Corpus:
    import pyarrow as pa
    import pyarrow.compute as pc

    from relsift.core.data.arrow import from_ints, from_strings, to_ints

    if re.match(r"[^\r\n]*\r+[^\r\n]", text):
        problem = "the lines end in a bare carriage return"
        raise UserError(problem, "Save the file with LF or CRLF line ends.", file, first_line)
    lines = pc.split_pattern(from_strings([text]), "\n").flatten()
    # Files that were joined end to end keep their byte order marks.
    lines = pc.utf8_ltrim(pc.ascii_rtrim_whitespace(lines), "\ufeff")
    filled = np.flatnonzero(to_ints(pc.binary_length(lines)))
    lines, number = lines.take(from_ints(filled)), filled + first_line
    opens = np.diff(filled, prepend=-2) > 1
    nodes = np.flatnonzero(to_ints(pc.starts_with(lines, "#").cast("int8")) == 0)
    rows = _Rows(pc.split_pattern(lines.take(from_ints(nodes)), "\t"), file, number[nodes])
    width = to_ints(pc.list_value_length(rows.cells))
    rows.refuse(
        width != len(COLUMNS),
        lambda row: f"expected 10 columns, found {width[row]}",
        "Separate the columns with tabs, and write _ in an empty one.",
    )

    ids = rows.column(ID)
    words = np.flatnonzero(~np.array([*map(_is_range_or_empty_node, ids.names)], bool)[ids.ids])
    rows = _Rows(rows.cells.take(from_ints(words)), file, rows.line[words])
    # A paragraph of comments alone is no sentence.
    kept, lengths = np.unique(np.cumsum(opens)[nodes[words]] - 1, return_counts=True)
    ids, expected = ids[words], ranges(np.ones_like(lengths), lengths)
    rows.refuse(
        _numbers(ids) != expected,
        lambda row: f"expected word {expected[row]}, found the ID '{ids.at(row)}'",
        "Number each sentence's words from 1, and leave a blank line between sentences.",
    )

    starts = np.flatnonzero(opens)
    paragraphs = pa.LargeListArray.from_arrays(from_ints(np.append(starts, len(lines))), lines)
    joined = pc.binary_join(paragraphs, from_strings(["\n"])[0]).take(from_ints(kept))
    written, line = strings(joined.to_pylist()), number[starts[kept]]
    sentences = Sentences(
        id=strings(map(_sentence_id, written, line.tolist())),
        length=lengths,
        document=np.arange(len(kept)),
        source=Symbols.repeat(file, len(kept)),
        line=line,
        labelled=np.zeros(len(kept), bool),
        conllu=written,
    )
    return _with_words(Corpus(sentences), rows)


def _with_words(corpus: Corpus, rows: _Rows) -> Corpus:
    lengths, offsets = corpus.sentences.length, corpus.offsets

    def in_sentence(words: Bools) -> Bools:
        return np.diff(np.searchsorted(np.flatnonzero(words), offsets)) > 0

    form, lemma, tag, heads, deprel = map(rows.column, (FORM, LEMMA, UPOS, HEAD, DEPREL))
    rows.refuse(form.encode([""]) == 0, lambda _: "the word is empty", "Fill in the second column.")
    xpos = rows.column(XPOS)
    both = _given(tag).any() and _given(xpos).any()
    tag = tag if _given(tag).any() else xpos
    head, parsed = _numbers(heads), in_sentence(_given(heads))
    rows.refuse(
        (head < 0) & np.repeat(parsed, lengths),
        lambda row: f"the head '{heads.at(row)}' is not a word's number",
        "Give a head to every word of a sentence, or _ to all of them.",
    )
    joined = join_forests(head, lengths)
    tokens = Tokens(
        form,
        tag,
        _or_else(lemma, form) if _given(lemma).any() else None,
        joined if parsed.all() else None,
        deprel if parsed.all() and _given(deprel).any() else None,
        xpos=xpos if both else None,
    )
    skipped = {
        FORESTS: int(in_sentence(joined != head).sum()),
        PARTLY_PARSED: 0 if parsed.all() else int(parsed.sum()),
    }
    corpus = Corpus(corpus.sentences, tokens, skipped=+Counter(skipped))
    return checked_tokens(corpus, np.where(in_sentence(_given(tag)), lengths, -1))


def _is_range_or_empty_node(name: str) -> bool:
    return bool(re.fullmatch(r"[0-9]+[-.][0-9]+", name))


def _given(cells: Symbols) -> Bools:
    return cells.encode(["_", ""]) < 0


def _numbers(cells: Symbols) -> Ints:
    """Each cell as a number, or -1."""
    values = [int(name) if re.fullmatch(r"[0-9]{1,9}", name) else -1 for name in cells.names]
    return np.array(values, np.int32)[cells.ids]


def _or_else(values: Symbols, others: Symbols) -> Symbols:
    both, rows = Symbols.concat([values, others]), np.arange(len(values))
    return both[np.where(_given(values), rows, rows + len(values))]


def _sentence_id(lines: str, line: int) -> str:
    named = _SENT_ID.match(lines)
    return named[1] if named else str(line)
