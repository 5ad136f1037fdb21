import pytest

import relsift
from relsift.core import UserError
from relsift.core.io.inputs import Inputs


@pytest.mark.parametrize(
    "text",
    [
        "Ada Li was born in London.\0\nSo it goes.",
        "Ada Li\0 was born in London.",
        "Ada Li was born in London.\n" + "\0" * 500,
        "[[Lives]]\n\nAda Li was born in London.",
        '["Lives," a series] Ada Li was born in London.',
        "{{Infobox}}\n\nAda Li was born in London.",
        "<!-- draft -->\n\nAda Li was born in London.",
    ],
)
def test_prose_that_looks_a_little_like_data_is_read(tmp_path, text):
    (tmp_path / "p.tsv").write_text("born_in\t$1 was born in $2\n")
    (tmp_path / "a.txt").write_text(text)
    found = relsift.extract(tmp_path / "p.tsv", tmp_path)
    assert [(each.head.text, each.tail.text) for each in found] == [("Ada Li", "London")]


def test_what_is_left_out_of_a_folder_is_named_with_its_cause(cli, tmp_path):
    (tmp_path / "p.tsv").write_text("born_in\t$1 was born in $2\n")
    (docs := tmp_path / "docs").mkdir()
    files = {"a.txt": b"Hello.", "b.txt": b"", "c.txt": b"a\tb\n", "d.txt": b"c\td\n"}
    for name, content in (files | {"e": bytes(range(256)), "f.txt": b'[["a", "b"]]'}).items():
        (docs / name).write_bytes(content)
    said = cli("extract", "p.tsv", "docs").err
    assert "empty (docs/b.txt): 1" in said
    assert "as a table has (docs/c.txt, docs/d.txt): 2" in said
    assert "must be named (docs/e): 1" in said
    assert "JSON does (docs/f.txt): 1" in said


def test_notes_beside_an_annotated_corpus_are_left_out(tmp_path):
    (tmp_path / "a.txt").write_text("Bo left.")
    (tmp_path / "a.ann").write_text("T1\tPER 0 2\tBo\n")
    for name in ("README", "LICENSE.txt", "guidelines.txt"):
        (tmp_path / name).write_text("About this corpus.")
    corpus = Inputs([tmp_path]).read()
    assert (corpus.spellings.tolist(), len(corpus), corpus.skipped.total()) == (["Bo"], 1, 3)
    with pytest.raises(UserError, match="not tokenised"):
        Inputs([tmp_path / "a.txt", tmp_path / "README"]).read()
