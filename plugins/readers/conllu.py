"""Treebanks in CoNLL-U and CoNLL-X: ten columns, and a blank line after each sentence."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from relsift.core import Corpus, Reader, Source, Symbols, UserError
from relsift.core.assembly import assemble
from relsift.core.columns import Bools, Ints, offsets_of, ranges, strings
from relsift.core.tables import Sentences, Tokens

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = COLUMNS = range(10)
WORD_LINE = r"^[0-9]+\t"  # not a comment, a range (1-2) or an empty node (1.1)
FORESTS = "sentences with several roots (the others were attached to the first)"
PARTLY_PARSED = "sentences whose trees were set aside, because others have none"

_OPENING = re.compile(rb"(?:[ \t\r]*\n|#.*\n)*[01](?:[-.]\d+)?(?:\t[^\t\n]*){9}")
_SENT_ID = re.compile(r"^#\s*sent_id *=? *(.*\S)", re.MULTILINE)
_LAST_GAP = re.compile(rb"(?s:.*)\n[ \t\r]*\n")


class ConlluReader(Reader):
    priority = 10

    def recognises(self, source: Source) -> bool:
        return source.suffix in (".conllu", ".conllx") or bool(_OPENING.match(source.head))

    def read(self, source: Source) -> Iterator[Corpus]:
        for line, block in _whole_sentences(source):
            corpus = _read_block(source.decode(block, line), source.name, line)
            if len(corpus):
                yield corpus


def join_forests(head: Ints, lengths: Ints) -> Ints:
    """The heads with each further root of a sentence attached to its first."""
    roots = np.flatnonzero(head == 0)
    offsets = offsets_of(lengths)
    start = offsets[np.searchsorted(offsets, roots, side="right") - 1]
    first = roots[np.searchsorted(roots, start)]
    joined = head.copy()
    joined[roots] = np.where(roots == first, 0, first - start + 1)
    return joined


def _whole_sentences(source: Source) -> Iterator[tuple[int, bytes]]:
    line, rest = 1, b""
    for _, block in source.blocks():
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

    lines = pc.split_pattern(pa.array([text]), "\n").flatten()
    lines = pc.utf8_ltrim(
        pc.ascii_rtrim_whitespace(lines), "\ufeff"
    )  # Joined files keep their BOMs.
    filled = np.flatnonzero(np.asarray(pc.binary_length(lines)))
    lines, number = lines.take(filled), filled + first_line
    opens = np.diff(filled, prepend=-2) > 1
    nodes = np.flatnonzero(~np.asarray(pc.starts_with(lines, "#")))
    cells = pc.split_pattern(lines.take(nodes), "\t")

    def refuse(wrong: Bools, problem: Callable[[Any], str], remedy: str) -> None:
        if wrong.any():
            row = wrong.argmax()
            raise UserError(problem(row), remedy, file, int(number[nodes[row]]))

    width = np.asarray(pc.list_value_length(cells))
    refuse(
        width != len(COLUMNS),
        lambda row: f"expected 10 columns, found {width[row]}",
        "Separate the columns with tabs, and write _ in an empty one.",
    )

    def column(index: int) -> Symbols:
        return Symbols.from_arrow(pc.list_element(cells, index))

    ids = column(ID)
    position = _numbers(ids)
    extra = np.array([bool(re.fullmatch(r"\d+[-.]\d+", name)) for name in ids.names], bool)[ids.ids]
    ids, position, nodes, cells = ids[~extra], position[~extra], nodes[~extra], cells.filter(~extra)
    paragraph = np.cumsum(opens) - 1
    kept, lengths = np.unique(
        paragraph[nodes], return_counts=True
    )  # Comments alone are no sentence.
    expected = ranges(np.ones_like(lengths), lengths)
    refuse(
        position != expected,
        lambda row: f"expected word {expected[row]}, found the ID '{ids.at(row)}'",
        "Number each sentence's words from 1, and leave a blank line between sentences.",
    )

    def words_with(values: Symbols) -> Ints:
        """[sentences]: how many words have something else than `_`."""
        return np.diff(offsets_of(values.encode(["_"]) < 0)[offsets_of(lengths)])

    form, lemma, tag, heads, deprel = map(column, (FORM, LEMMA, UPOS, HEAD, DEPREL))
    refuse(form.encode([""]) == 0, lambda _: "the word is empty", "Fill in the second column.")
    tag = tag if words_with(tag).any() else column(XPOS)
    head, parsed = _numbers(heads), words_with(heads) > 0
    refuse(
        (head < 0) & np.repeat(parsed, lengths),
        lambda row: f"the head '{heads.at(row)}' is not a word's number",
        "Give a head to every word of a sentence, or _ to all of them.",
    )
    joined = join_forests(head, lengths)
    tokens = Tokens(
        form,
        tag,
        _or_else(lemma, form) if words_with(lemma).any() else None,
        joined if parsed.all() else None,
        deprel if parsed.all() and words_with(deprel).any() else None,
    )
    skipped = {
        FORESTS: len(np.unique(paragraph[nodes[joined != head]])),
        PARTLY_PARSED: 0 if parsed.all() else int(parsed.sum()),
    }

    starts = np.flatnonzero(opens)
    paragraphs = pa.ListArray.from_arrays(np.append(starts, len(lines)), lines)
    written = strings(pc.binary_join(paragraphs, "\n").take(kept).to_pylist())
    line = number[starts[kept]]
    sentences = Sentences(
        id=strings(map(_sentence_id, written, line.tolist())),
        length=lengths,
        source=Symbols.repeat(file, len(kept)),
        line=line,
        labelled=np.zeros(len(kept), bool),
        conllu=written,
    )
    corpus = Corpus(sentences, tokens, skipped=+Counter(skipped))
    return _checked(corpus, tagged=words_with(tag) > 0)


def _checked(corpus: Corpus, tagged: Bools) -> Corpus:
    none = corpus.candidates.head
    return assemble(
        corpus,
        tag_counts=np.where(tagged, corpus.sentences.length, -1),
        mentions=corpus.mentions,
        relations=corpus.relations,
        relation_sentence=none,
        judged=corpus.candidates,
        judged_sentence=none,
        partial=np.zeros(len(corpus), bool),
    )


def _numbers(cells: Symbols) -> Ints:
    """Each cell as a number, or -1."""
    values = [int(name) if re.fullmatch(r"[0-9]{1,9}", name) else -1 for name in cells.names]
    return np.array(values, np.int32)[cells.ids]


def _or_else(values: Symbols, others: Symbols) -> Symbols:
    both, rows = Symbols.concat([values, others]), np.arange(len(values))
    return both[np.where(values.encode(["_"]) == 0, rows + len(values), rows)]


def _sentence_id(lines: str, line: int) -> str:
    named = _SENT_ID.search(lines)
    return named[1] if named else str(line)
