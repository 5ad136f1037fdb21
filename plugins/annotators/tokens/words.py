"""From text to tokens. Each distinct chunk between spaces is cut up only once."""

import re
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pyarrow as pa
import regex

from relsift.core import Symbols
from relsift.core.data.columns import Ints, Table, offsets_of, ranges

# These scripts put no space around names, so that each of their characters is made a token.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}_\u200c\u200d]--{UNSPACED}--[\p{{Katakana}}ー]]"
_TOKEN = regex.compile(
    rf"""
      (?: https?:// | www\. ) [[!-~]--["<>]]{{0,2000}} [a-zA-Z0-9/]
    | [a-zA-Z0-9] [a-zA-Z0-9_.+-]{{0,63}}+ @ [a-zA-Z0-9-]++ (?: \. [a-zA-Z0-9-]++ )+
    | -[LR][RSC]B-                                      # a treebank's bracket
    | (?i: n['’]t | ['’] (?: s|re|ve|ll|d|m ) ) \b      # a clitic
    | (?<= \p{{L}}\p{{M}}? ) ['’] \p{{Ll}} {_LETTER}*+  # Ankara 'da
    | (?i: [cdjlmnst] | \p{{L}}{{0,5}}qu | (?: d?[ae] | ne | su ) ll | un ) ['’]
      (?= \p{{Lu}} | [aeiouhàâéèêîô] )                  # l' Italie
    | \p{{L}} (?: \. \p{{L}} ){{1,40}}+ \.              # U.S.
    | {_LETTER}{{1,6}}? (?= (?i: n['’]t ) \b )         # did n't
    | {_LETTER}++ (?:                                   # co-found, AT&T, 3.5, O'Neal, a.org
        (?: [-&] | (?<= \d ) [.,:/] (?= \d ) | ['’] (?= \p{{Lu}}\p{{Ll}} )
          | \. (?! \p{{Lu}}\p{{Ll}} | \d ) )
        {_LETTER}++
      )*+
    | \p{{Katakana}} [\p{{Katakana}}ー\p{{M}}]*+
    | \p{{RI}}{{2}} (?= \p{{RI}} )                      # a flag, where \X would count all before it
    | \.{{2,}} | -{{2,}} | `` | '' | [!?]++ | \X
    """,
    regex.VERBOSE | regex.VERSION1,
)
_WORD_AND_MARKS = re.compile(  # a short cut for most chunks
    r"""([("]?)([A-Za-zÀ-ÖØ-öø-ž]+|[0-9]+)([)"]?)([,.;:]?)"""
)
_COMPOUND = regex.compile(  # "Leeds-based" and "heparin-induced", but not "co-founded"
    r"(?!(?i:co|re|de|un|non|pre|post|self|well|ill|so|long|short|high|low|best)-[^-]*$)"
    r"(?>(.{2,})(-))"
    r"(\p{Ll}{2,}ed|led|born|run|made|built|area|era|inducing|dependent|resistant|sensitive|free)"
)
_YEARS = regex.compile(r"([12]\d{3})(-)([12]\d{3})")
_INITIAL = regex.compile(r"(\p{Lu}\p{M}*\.?-)?\p{Lu}\p{M}*")
_WIDE_SPACE = re.compile("[\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]")


@dataclass(frozen=True, eq=False)
class Pieces(Table):
    """Pieces of some texts. Their offsets count as if a line feed followed each text."""

    form: Symbols
    start: Ints
    end: Ints


def text_offsets(texts: Sequence[str]) -> Ints:
    """Where each text starts, if a line feed follows each."""
    return offsets_of(np.fromiter(map(len, texts), np.int64, len(texts)) + 1)


def chunks_of(texts: Sequence[str]) -> Pieces:
    """What stands between spaces."""
    text = "\n".join(texts)
    data = np.frombuffer(
        (text if text.isascii() else _WIDE_SPACE.sub(" ", text)).encode(), np.uint8
    )
    inside = data > ord(" ")
    padded = np.concatenate([[False], inside, [False]])
    edges = (padded[1:] != padded[:-1]).nonzero()[0]
    start, size = edges[0::2], edges[1::2] - edges[0::2]
    if not len(start):
        return Pieces(Symbols.of([]), start, start)
    if len(start) < 100:  # PyArrow would take longer to start than to work.
        raw = data.tobytes()
        form = Symbols.of(raw[a:b].decode() for a, b in edges.reshape(-1, 2).tolist())
    else:
        buffers = [None, pa.py_buffer(offsets_of(size)), pa.py_buffer(data[inside])]
        form = Symbols.from_arrow(pa.Array.from_buffers(pa.large_string(), len(start), buffers))
    length = size if text.isascii() else _lengths(form.names)[form.ids]
    start = start - offsets_of(size - length)[:-1]  # from bytes to characters
    return Pieces(form, start, start + length)


def tokens_of(chunks: Pieces, split: Callable[[str], Sequence[str]]) -> Pieces:
    """The tokens of some chunks, with their offsets."""
    cut = list(map(split, chunks.form.names))
    pieces, count = Symbols.of(chain.from_iterable(cut)), _lengths(cut)
    first, length = offsets_of(count)[:-1], _lengths(pieces.names)[pieces.ids]
    before = offsets_of(length)
    inset = before[:-1] - np.repeat(before[first], count)

    counts = count[chunks.form.ids]
    piece = ranges(first[chunks.form.ids], counts)
    start = np.repeat(chunks.start, counts) + inset[piece]
    return Pieces(pieces[piece], start, start + length[piece])


def split(chunk: str, abbreviations: Set[str] = frozenset()) -> list[str]:
    """The tokens of text that has no space in it. Together they spell it.

    >>> split("(Dr.", {"Dr."}), split("didn't."), split("Seattle-based")
    (['(', 'Dr.'], ['did', "n't", '.'], ['Seattle', '-', 'based'])
    """
    if chunk.isascii() and chunk.isalpha():
        return [chunk]
    plain = _WORD_AND_MARKS.fullmatch(chunk)
    found: list[str] = list(filter(None, plain.groups())) if plain else _TOKEN.findall(chunk)
    if "-" in chunk:
        compounds = (
            (_COMPOUND.fullmatch(token) or _YEARS.fullmatch(token), token) for token in found
        )
        found = [
            part for parts, token in compounds for part in (parts.groups() if parts else [token])
        ]
    if "." not in found:
        return found
    tokens = found[:1]
    for token in found[1:]:
        if token == "." and (tokens[-1] + "." in abbreviations or _INITIAL.fullmatch(tokens[-1])):
            tokens[-1] += "."
        else:
            tokens.append(token)
    return tokens


def _lengths(items: Sequence[Sequence[str]]) -> Ints:
    return np.fromiter(map(len, items), np.int64, len(items))
