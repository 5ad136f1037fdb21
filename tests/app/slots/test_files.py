"""The files of queries, keys and aliases, whole and damaged."""

import gzip
import html
import os
import random
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest

from relsift.core import UserError
from relsift.plugins.shared.sheets import write_sheet
from relsift.slots.aliases import AliasTable, read_aliases
from relsift.slots.key import read_key
from relsift.slots.queries import read_queries

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'
any_key = partial(read_key, any_document=True)


def dump_of(text):
    page = f"<title>A</title><ns>0</ns><revision><text>{html.escape(text)}</text></revision>"
    return f"{DECLARATION}<mediawiki><page>{page}</page></mediawiki>"


@pytest.fixture
def mined(tmp_path):
    def mine(text):
        (tmp_path / "dump.xml").write_text(dump_of(text))
        return AliasTable(read_aliases(tmp_path / "dump.xml")[0])

    return mine


@pytest.mark.parametrize("link", ["[[ |Foo]]", "[[_|Foo]]", f"[[Ada|Foo&#{'9' * 5000};]]"])
def test_a_broken_link_is_no_ones_alias(mined, link):
    aliases = mined(f"{link} [[Bo]]")
    assert aliases("Nobody") == aliases("Foo") == []


def test_a_title_may_be_written_with_html_entities(mined):
    assert set(mined("[[AT&amp;T|Ma Bell]] [[AT&T]]")("AT&T")) == {"AT&T", "Ma Bell"}


@pytest.mark.parametrize("encoding", ["bogus", "shift_jis"])
def test_a_dump_in_a_strange_encoding_is_refused(tmp_path, encoding):
    (tmp_path / "dump.xml").write_text(dump_of("[[Bo]]").replace("UTF-8", encoding))
    with pytest.raises(UserError, match="encoding"):
        read_aliases(tmp_path / "dump.xml")


def test_a_dump_that_is_damaged_far_in_is_refused(tmp_path):
    start = dump_of("[[Bo]]" + " " * 500_000).partition("</text>")[0]
    bad_block = gzip.compress(b"")[:10] + b"\xff" * 20
    (tmp_path / "dump.gz").write_bytes(gzip.compress(start.encode()) + bad_block)
    with pytest.raises(UserError, match="not a whole"):
        read_aliases(tmp_path / "dump.gz")


def test_a_key_may_be_a_workbook(tmp_path):
    write_sheet(tmp_path / "key.xlsx", ["head", "relation", "tail"], [["Ada", "born_in", "Rome"]])
    assert list(any_key(tmp_path / "key.xlsx").answers) == [("ada", "born_in")]


@pytest.mark.parametrize("read", [read_queries, read_aliases, any_key])
def test_a_table_in_a_pipe_is_not_read_without_its_start(read):
    reader, writer = os.pipe()
    os.write(writer, b"Ada\tborn_in\tRome\n")
    os.close(writer)
    with open(reader, "rb"), pytest.raises(UserError, match="pipe"):  # noqa: PTH123
        read(Path(f"/dev/fd/{reader}"))


@pytest.mark.parametrize(
    ("read", "whole"),
    [
        (read_queries, f'{DECLARATION}<k><query id="Q1"><name>Ada Li</name></query></k>'),
        (read_aliases, dump_of("[[Ada Li|Ada]] [[Bo_Xi (poet)]]")),
        (any_key, "1 Q1:per:age doc 1 7 42\n2 Q1:per:age doc -1 0 forty two\n"),
        (any_key, "1\tQ1:per:age\tdoc\t42\t5-5\t0-3\t0-9\tC\tC\tC\tC\t7\n"),
    ],
    ids=["queries", "dump", "key of 2011", "key of 2013"],
)
def test_a_damaged_file_is_read_or_refused(tmp_path, read, whole):
    choose, path = random.Random(0), tmp_path / "file"
    noise = [b"", b"&#0;", b"\xed\xa0\x80", *(bytes([byte]) for byte in b'\0\xff<&"\t\r\n x|:')]
    path.write_text(whole)
    assert read(path)
    for _ in range(300):
        damaged = bytearray(whole.encode())
        for _ in range(choose.randint(1, 3)):
            start = choose.randint(0, len(damaged))
            damaged[start : start + choose.choice([0, 1, 3, 30])] = choose.choice(noise)
        path.write_bytes(damaged)
        with suppress(UserError):
            read(path)
