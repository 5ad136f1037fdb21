"""JSON records, one a line or all in a list, checked against a type and each with its line."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Annotated, Any, TypeVar

import msgspec

from relsift.core import Source, UserError

Record = TypeVar("Record")
Offset = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]
BATCH, BATCH_CHARACTERS = 20_000, 3_000_000
_STRING_OR_NAN = re.compile(r"""("(?:[^"\\]++|\\.)*+"?)|NaN""")


def has_keys(source: Source, *keys: str) -> bool:
    """Whether the input starts as JSON objects do, and has all these keys early on."""
    return bool(re.match(rb"\s*(\[\s*)?\{", source.head)) and all(
        re.search(rb'(?<!\\)"%b"\s*:' % key.encode(), source.head) for key in keys
    )


def records(source: Source, kind: type[Record], format: str) -> Iterator[tuple[int, Record]]:
    """Each record with its line. `format` names the format in a message."""
    decode = msgspec.json.Decoder(kind, strict=False).decode  # A number may be written as "2".
    lines = ((line, _without_nan(text)) for line, text in source.lines())
    texts = _listed(source, format) if is_one_value(source) else lines
    for line, text in texts:
        try:
            if text.strip():
                yield line, decode(text)
        except (msgspec.DecodeError, RecursionError) as error:
            refuse_bare_returns(text, source.name, line)
            raise _malformed(error, source, line, format) from None


def is_one_value(source: Source) -> bool:
    """Whether the input is a list or a single object, and not a record a line."""
    return bool(re.match(rb"\s*(\[|\{\s*\n)", source.head))


def refuse_bare_returns(text: str | bytes, file: str, line: int) -> None:
    """Name the cause if a malformed line is several records, with only a CR between them."""
    if isinstance(text, str) and "}\r{" in text:
        problem = "the lines end in a bare carriage return"
        raise UserError(problem, "Save the file with LF or CRLF line ends.", file, line) from None


def whole(source: Source, data: bytes, kind: Any, format: str) -> Any:
    """All of the input's `data` as one value."""
    try:
        return msgspec.json.decode(data, type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        byte = re.search(r"\(byte (\d+)\)", str(error))
        end = int(byte[1]) if byte else len(data.rstrip()) if "truncated" in str(error) else 0
        raise _malformed(error, source, data.count(b"\n", 0, end) + 1, format) from None


def batched(
    items: Iterable[Record], characters: Callable[[Record], int] = lambda item: 0
) -> Iterator[list[Record]]:
    """Lists of up to `BATCH` items, which end once they have `BATCH_CHARACTERS`."""
    batch, size = list[Record](), 0
    for item in items:
        batch.append(item)
        size += characters(item)
        if len(batch) == BATCH or size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _without_nan(text: str) -> str:
    """Python writes a missing value as NaN, which JSON lacks."""
    if "NaN" in text:
        return _STRING_OR_NAN.sub(lambda found: found[1] or "null", text)
    return text


def _listed(source: Source, format: str) -> Iterator[tuple[int, bytes]]:
    data = _without_nan(source.text()).encode()
    listed = source.head.lstrip().startswith(b"[")
    found = whole(source, data, list[msgspec.Raw] if listed else msgspec.Raw, format)
    line, position = 1, 0
    for text in map(bytes, found if listed else [found]):
        start = data.find(text, position)
        line += data.count(b"\n", position, start)
        yield line, text
        line, position = line + text.count(b"\n"), start + len(text)


def _malformed(error: Exception, source: Source, line: int, format: str) -> UserError:
    remedy = f"Mend the record or, if the file is not {format}, name its format with data.format."
    return UserError(str(error).replace("`$.", "`"), remedy, source.name, line)
