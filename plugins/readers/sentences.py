"""The project's own format: JSON Lines of tokens, entities and relations."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from relsift.core import Corpus, Reader, Sentence, Source, Symbols, UserError, corpus_of
from relsift.core.data.arrow import from_strings, to_ints
from relsift.core.data.assembly import assemble
from relsift.core.data.columns import Bools, Ints, strings
from relsift.core.data.corpus import NONE
from relsift.core.data.tables import UNTYPED, Mentions, Pairs, Relations, Sentences, Tokens
from relsift.plugins.readers.records import refuse_bare_returns
from relsift.plugins.readers.sentence_record import SentenceRecord

_INT, _TEXT = pa.int32(), pa.string()
_SCHEMA = {
    "tokens": pa.list_(_TEXT),
    "tags": pa.list_(_TEXT),
    "entities": pa.list_(pa.struct({"start": _INT, "end": _INT, "type": _TEXT})),
    "relations": pa.list_(pa.struct({"head": _INT, "tail": _INT, "type": _TEXT})),
    "candidates": pa.list_(pa.list_(_INT)),
}


class SentenceReader(Reader):
    line_based = True

    def recognises(self, source: Source) -> bool:
        first = source.head.lstrip().partition(b"\n")[0]
        return first.startswith(b"{") and bool(re.search(rb'"tokens"\s*:', first))

    def read(self, source: Source) -> Iterator[Corpus]:
        for line, block in source.blocks():
            try:
                yield _read_columns(block, source.name, line)
            except (pa.ArrowInvalid, UnicodeDecodeError):
                # PyArrow is fast, but cannot say where a fault is, nor take ids of mixed types.
                yield corpus_of(_read_lines(source.decode(block, line), source.name, line))


def _read_columns(block: bytes, name: str, first_line: int) -> Corpus:
    numbered = re.search(rb'"id"\s*:\s*\d', block[:4096])
    schema = pa.schema({"id": pa.int64() if numbered else _TEXT, **_SCHEMA})
    table = pyarrow.json.read_json(
        pa.BufferReader(block),
        pyarrow.json.ReadOptions(use_threads=False, block_size=len(block) + 1),
        pyarrow.json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="ignore"),
    )
    lines = _record_lines(block) + first_line
    if len(lines) != len(table):
        raise pa.ArrowInvalid("not one record a line")
    column = {key: table[key].chunk(0) for key in schema.names}
    tokens, tags, candidates = _full(column["tokens"]), column["tags"], column["candidates"]
    entities, relations = (_full(column[key].flatten()) for key in ("entities", "relations"))
    judged = _full(candidates.flatten())
    if (_lengths(judged) != 2).any():
        raise pa.ArrowInvalid("a candidate is not a pair")
    ends = _ints(judged.flatten())

    ids = _full_ids(column["id"], lines)
    corpus = Corpus(
        Sentences(
            id=strings(ids),
            length=_lengths(tokens),
            document=np.arange(len(table)),
            source=Symbols.repeat(name, len(table)),
            line=lines,
            labelled=_present(column["relations"]),
        ),
        Tokens(_symbols(tokens.flatten()), tag=_symbols(tags.flatten())),
        marked=column["entities"].null_count < len(table),
    )
    types = pc.coalesce(entities.field("type"), from_strings([UNTYPED]).cast(_TEXT)[0])
    return assemble(
        corpus,
        tag_counts=np.where(_present(tags), _lengths(tags), -1),
        mentions=Mentions(
            _owners(column["entities"]),
            _ints(entities.field("start")),
            _ints(entities.field("end")),
            _symbols(types),
        ),
        relations=Relations(
            _ints(relations.field("head")),
            _ints(relations.field("tail")),
            _symbols(relations.field("type")),
        ),
        relation_sentence=_owners(column["relations"]),
        judged=Pairs(ends[0::2], ends[1::2]),
        judged_sentence=_owners(candidates),
        partial=_present(candidates),
    )


def _read_lines(text: str, name: str, first_line: int) -> Iterator[Sentence]:
    decoder = msgspec.json.Decoder(SentenceRecord, strict=False)  # An offset may be 2.0 or "2".
    for number, line in enumerate(text.split("\n"), first_line):
        if not line.strip():
            continue
        try:
            yield decoder.decode(line).sentence(number, name, number)
        except (msgspec.DecodeError, RecursionError) as error:
            refuse_bare_returns(line, name, number)
            remedy = 'Each line must be one JSON object, such as {"tokens": ["Hello", "."]}.'
            raise UserError(str(error).replace("`$.", "`"), remedy, name, number) from None


def _record_lines(block: bytes) -> Ints:
    """The lines, from 0, that are long enough to hold a record."""
    ends = np.flatnonzero(np.frombuffer(block, np.uint8) == ord("\n"))
    return np.flatnonzero(np.diff(ends, prepend=-1, append=len(block)) > len("\r\n"))


def _full_ids(ids: Any, lines: Ints) -> list[str]:
    ids.validate(full=True)
    given: list[str] = ids.cast(_TEXT).to_pylist()
    if not ids.null_count:
        return given
    return [name or str(line) for name, line in zip(given, lines.tolist(), strict=True)]


def _full(array: Any) -> Any:
    if array.null_count:
        raise pa.ArrowInvalid("a value is missing")
    return array


def _ints(array: Any) -> Ints:
    return to_ints(_full(array)) if len(array) else NONE


def _symbols(array: Any) -> Symbols:
    return Symbols.from_arrow(_full(array)) if len(array) else Symbols.of([])


def _lengths(lists: Any) -> Ints:
    return np.diff(to_ints(lists.offsets)).astype(np.int64) if len(lists) else NONE


def _owners(lists: Any) -> Ints:
    return np.repeat(np.arange(len(lists)), _lengths(lists))


def _present(array: Any) -> Bools:
    return to_ints(array.is_valid().cast(pa.int8())).astype(bool)
