import gzip
import json

import pytest

import relsift
from relsift.core import Source, UserError
from relsift.core.io.sources import HEAD_BYTES

TEXT = "Gabriel García Márquez was born in Aracataca.\r\nZoë Li was born in Köln.\r\n"
RUSSIAN = "Лев Толстой родился в Туле. Иван Бунин родился в Воронеже.\n"


@pytest.fixture
def born(tmp_path):
    (tmp_path / "p.tsv").write_text("born_in\t$1 was born in $2\nborn_in\t$1 родился в $2\n")
    return tmp_path / "p.tsv"


def heads(out):
    return [json.loads(line)["head"]["text"] for line in out.splitlines()]


def test_a_folder_in_several_encodings_is_read_and_each_is_named(cli, tmp_path, born):
    (docs := tmp_path / "docs").mkdir()
    (docs / "a.txt").write_bytes(TEXT.encode("cp1252"))
    (docs / "b.txt.gz").write_bytes(gzip.compress(TEXT.encode("utf-16")))
    (docs / "c.txt").write_bytes(TEXT.encode())
    done = cli("extract", born, "docs")
    assert heads(done.out) == ["Gabriel García Márquez", "Zoë Li"] * 3
    assert "a.txt: read as Windows-1252" in done.err
    assert "b.txt.gz: read as UTF-16" in done.err
    assert "c.txt" not in done.err


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("before", [3, HEAD_BYTES - 1, 3 * HEAD_BYTES])
def test_the_first_accent_may_come_anywhere(tmp_path, encoding, before):
    text = ("Ada left the house.\n" * HEAD_BYTES)[:before] + "é"
    for whole in (text, text + TEXT * 2000):
        (tmp_path / "a").write_bytes(whole.encode(encoding))
        blocks = [block for _, block in Source(tmp_path / "a").blocks(5000)]
        assert b"".join(blocks).decode() == whole
        assert all(block.endswith(b"\n") for block in blocks[:-1])


def test_damaged_utf8_is_not_taken_for_another_encoding(tmp_path):
    (tmp_path / "a.txt").write_bytes(TEXT.encode() + b"caf\xe9\n")
    with pytest.raises(UserError, match=r"a\.txt:3: not UTF-8"):
        Source(tmp_path / "a.txt").text()


@pytest.mark.parametrize("encoding", ["cp1251", "utf-16-le"])
def test_another_encoding_is_asked_for_and_then_read(cli, tmp_path, born, encoding):
    (tmp_path / "a.txt").write_bytes(RUSSIAN.encode(encoding))
    setting = f"encoding={encoding}"
    assert heads(cli("extract", born, "a.txt", setting).out) == ["Лев Толстой", "Иван Бунин"]
    assert "encoding" in cli("extract", born, "a.txt").err
    assert cli("index", "a.txt", setting, "-o", "i").status == 0
    (tmp_path / "q.txt").write_bytes("Лев Толстой\n".encode(encoding))
    assert "Туле" in cli("query", born, "i", "--queries", "q.txt", setting).out
    assert "Толстой" in cli("parse", "a.txt", "parser=left_branching", setting).out
    assert "no encoding 'klingon'" in cli("extract", born, "a.txt", "encoding=klingon").err


def test_a_table_is_read_again_when_its_encoding_is_given(tmp_path):
    (tmp_path / "a.txt").write_text("Lech Wałęsa led Solidarity.\nAda Li led Acme.\n" * 5)
    facts = "Lech Wałęsa\tled\tSolidarity\nAda Li\tled\tAcme\n"
    (tmp_path / "f.tsv").write_bytes(facts.encode("cp1250"))

    def labelled(**settings):
        found = relsift.try_pattern(
            "$1 led $2", tmp_path / "a.txt", facts=tmp_path / "f.tsv", **settings
        )
        return sum("led" in attempt.relations for attempt in found.attempts)

    assert (labelled(), labelled(encoding="cp1250")) == (5, 10)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le", "utf-16-be", "utf-8"])
def test_correct_keeps_the_bytes_that_it_does_not_change(cli, tmp_path, encoding):
    def saved(text):
        return ("\ufeff" * encoding.startswith("utf") + text).encode(encoding)

    (tmp_path / "clean.txt").write_text("We went to the café.\nThey sat in the park.\n" * 200)
    (tmp_path / "a.txt").write_bytes(saved("We went to the the café.\r\n"))
    assert cli("correct", "a.txt", "--train", "clean.txt", "--apply", "-o", "b.txt").status == 0
    assert (tmp_path / "b.txt").read_bytes() == saved("We went to the café.\r\n")
