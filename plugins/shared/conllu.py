"""CoNLL-U's columns, and trees written in them. What was read from it stays but for the trees."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from relsift.core import Corpus, Symbols, Trees
from relsift.core.data.arrow import from_ints, from_strings, to_ints
from relsift.core.data.columns import Bools, Ints, offsets_of, ranges
from relsift.core.data.tagsets import PENN_TO_UNIVERSAL, UNIVERSAL
from relsift.core.run.threads import in_order

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = COLUMNS = range(10)
BATCH = 4_000  # sentences


def write_conllu(corpus: Corpus, trees: Trees) -> Iterator[bytes]:
    """The file's bytes, a batch at a time. Tags go where the input's lines have none."""

    def write_batch(start: int) -> bytes:
        stop = min(start + BATCH, len(corpus))
        words = slice(corpus.offsets[start], corpus.offsets[stop])
        batch = Corpus(corpus.sentences[start:stop], corpus.tokens[words], tagset=corpus.tagset)
        write = _anew if batch.sentences.conllu is None else _amended
        return write(batch, trees[words])

    return in_order(write_batch, range(0, len(corpus), BATCH))


def word_lines(corpus: Corpus, columns: dict[int, Any]) -> Any:
    """Each sentence's words, numbered, with these columns and `_` in the others."""
    lengths = corpus.sentences.length
    position = _digits(ranges(np.ones_like(lengths), lengths))
    columns = {ID: position, FORM: cells(corpus.tokens.form), **columns}
    lines = _side_by_side([columns.get(index, _text("_")) for index in COLUMNS], "\t")
    return _grouped(lines, corpus.offsets)


def cells(values: Symbols) -> Any:
    """Values as a column can hold them: on one line, and never empty."""
    used, ids = np.unique(values.ids, return_inverse=True)
    names = [_one_line(values.names[symbol]) or "_" for symbol in used.tolist()]
    return from_strings(names).take(from_ints(ids))


def paragraphs(sentences: Any) -> bytes:
    """Some sentences' lines, with a blank one after each sentence."""
    return "".join(f"{lines}\n\n" for lines in sentences.to_pylist() if lines).encode()


def _anew(corpus: Corpus, trees: Trees) -> bytes:
    rows, tokens = corpus.sentences, corpus.tokens
    columns = _tree_columns(trees) | _tag_columns(corpus)
    if tokens.lemma is not None:
        columns[LEMMA] = cells(tokens.lemma)
    glued = np.zeros(len(tokens), bool)
    if tokens.start_char is not None and tokens.end_char is not None:
        glued[:-1] = tokens.end_char[:-1] == tokens.start_char[1:]
        glued[corpus.offsets[1:] - 1] = False
    columns[MISC] = _either(glued, "SpaceAfter=No", "_")
    spaced = _side_by_side([cells(tokens.form), _either(glued, "", " ")], "")
    text = pc.ascii_rtrim(_grouped(spaced, corpus.offsets, ""), " ")
    ids = from_strings([re.sub(r"\s", "_", name) for name in rows.id])
    parts = [_text("# sent_id = "), ids, _text("\n# text = "), text, _text("\n")]
    written = _side_by_side([*parts, word_lines(corpus, columns)], "")
    return paragraphs(written.take(from_ints(np.flatnonzero(rows.length))))


def _amended(corpus: Corpus, trees: Trees) -> bytes:
    assert corpus.sentences.conllu is not None
    sentences = pc.split_pattern(from_strings(corpus.sentences.conllu.tolist()), "\n")
    lines = sentences.flatten()
    is_word = pc.match_substring_regex(lines, r"^[0-9]+\t")  # no comment, range or empty node
    flat = pc.split_pattern(lines.filter(is_word), "\t").flatten()
    columns = [flat.take(from_ints(np.arange(index, len(flat), len(COLUMNS)))) for index in COLUMNS]
    for index, column in _tree_columns(trees).items():
        columns[index] = column
    for index, column in _tag_columns(corpus).items():
        columns[index] = pc.if_else(pc.equal(columns[index], _text("_")), column, columns[index])
    lines = pc.replace_with_mask(lines, is_word, _side_by_side(columns, "\t"))
    return paragraphs(_grouped(lines, offsets_of(to_ints(pc.list_value_length(sentences)))))


def _tree_columns(trees: Trees) -> dict[int, Any]:
    labels = (
        _either(trees.head == 0, "root", "dep") if trees.deprel is None else cells(trees.deprel)
    )
    return {HEAD: _digits(trees.head), DEPREL: labels}


def _tag_columns(corpus: Corpus) -> dict[int, Any]:
    """Tags of another set than the universal one are XPOS, and UPOS is the nearest it can be."""
    tags = corpus.tokens.tag
    if tags is None:
        return {}
    if corpus.tagset == "universal":
        return {UPOS: cells(tags.map(lambda tag: tag if tag in UNIVERSAL else "X"))}
    known = PENN_TO_UNIVERSAL if corpus.tagset == "penn" else {}
    return {UPOS: cells(tags.map(lambda tag: known.get(tag, "X"))), XPOS: cells(tags)}


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _text(text: str) -> Any:
    return from_strings([text])[0]


def _digits(numbers: Ints) -> Any:
    return from_ints(numbers).cast(pa.large_string())


def _either(condition: Bools, yes: str, no: str) -> Any:
    return from_strings([no, yes]).take(from_ints(condition.astype(np.int8)))


def _side_by_side(columns: list[Any], separator: str) -> Any:
    return pc.binary_join_element_wise(*columns, _text(separator))


def _grouped(pieces: Any, offsets: Ints, separator: str = "\n") -> Any:
    groups = pa.LargeListArray.from_arrays(from_ints(offsets), pieces)
    return pc.binary_join(groups, _text(separator))
