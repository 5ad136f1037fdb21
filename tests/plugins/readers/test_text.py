import textwrap

import pytest

from relsift.core import Source, UserError
from relsift.core.io.inputs import Inputs
from relsift.plugins.readers.text import TextReader

PROSE = "Ada Byron founded Acme in Leeds, where Mr. Li had long run a small mill by the river. " * 4
WRAPPED = f"A heading\n{textwrap.fill(PROSE, 60)}\n\n{textwrap.fill(PROSE, 60)}\n- An item\n"


def read(text, name="a.txt", format=None):
    return Inputs([Source(name, text.encode())], format).read().sentences


def flat(rows):
    return [" ".join(text.split()) for text in rows.text]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_wrapped_lines_are_joined_but_headings_and_items_are_not(end):
    text = WRAPPED.replace("\n", end)
    rows = read("\ufeff" + text)
    assert flat(rows) == ["A heading", PROSE.strip(), PROSE.strip(), "- An item"]
    assert rows.line.tolist() == [1, 2, 9, 15]
    assert all(map(text.startswith, rows.text, rows.start_char))


def test_one_long_line_does_not_hide_the_wrapping():
    assert len(read(f"{textwrap.fill(PROSE, 60)}\n\nSee www.{'x' * 200}.org\n")) == 2


def test_lines_without_full_stops_stand_alone():
    lines = [
        "Ada founded Acme",
        "Bo Li has for a very long time led the Big Company",
        "Cy won",
        "Di",
    ]
    assert flat(read("\n".join(lines))) == lines
    assert flat(read("\n".join(lines), format="paragraphs")) == [" ".join(lines)]
    assert len(read(WRAPPED, format="lines")) == 14


def test_a_paragraph_is_not_cut_at_the_end_of_a_block(monkeypatch, passages):
    text, blocks = WRAPPED * 300, Source.blocks
    whole = read(text)
    monkeypatch.setattr(Source, "blocks", lambda source: blocks(source, 1000))
    pieces = passages("a.txt", text)  # Only a file comes in blocks.
    for column in ("text", "line", "start_char"):
        assert getattr(pieces, column).tolist() == getattr(whole, column).tolist()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("facts.txt", b"Ada\tfounded\tAcme\n"),
        ("facts.csv", b"Ada,founded,Acme\n"),
        ("a.txt", b'{"tokns": ["Ada"'),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"),
        ("a.txt", "Ada".encode("utf-16")),
        ("page", b"<!DOCTYPE html><p>Ada"),
    ],
)
def test_what_is_not_prose(name, content):
    assert not TextReader().recognises(Source(name, content))


def test_json_documents():
    rows = read('{"id": 7, "text": "One."}\n\n{"text": "Two.", "url": "x"}\n', "a.jsonl")
    assert (flat(rows), rows.source.tolist()) == (["One.", "Two."], ["7", "a.jsonl:3"])
    with pytest.raises(UserError, match=r"a\.jsonl:2: "):
        read('{"text": "One."}\n{"text": "Two.\n', "a.jsonl")


def documents_in(text):
    batches = [batch() for batch in Inputs([Source("a.txt", text.encode())], "text").batches()]
    return [len(batch.document_offsets) - 1 for batch in batches]


def test_a_file_is_one_document_unless_it_has_a_sentence_a_line():
    assert documents_in("Ada was born. She wrote.\nShe died. It rained.\n") == [1]
    assert documents_in("Ada was born.\n\nShe wrote.\n\nShe died.\n") == [1]
    assert documents_in("Ada was born.\nBo wrote.\nCy died.\n") == [3]


def test_a_long_file_is_cut_at_a_heading_and_no_batch_divides_a_document(tmp_path):
    chapter = "Chapter\n\n" + "Ada was born here. She wrote a great deal about engines.\n\n" * 1000
    (tmp_path / "book.txt").write_text(chapter * 200)
    batches = [batch() for batch in Inputs([tmp_path / "book.txt"]).batches()]
    assert len(batches) > 1
    openings = [text for b in batches for text in b.sentences.text[b.document_offsets[:-1]]]
    assert [text.strip() for text in openings] == ["Chapter"] * 200
