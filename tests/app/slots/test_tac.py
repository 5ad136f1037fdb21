import json

import pytest

import relsift
from relsift.core import UserError
from relsift.slots.key import read_key

ID, TEXT = "AFP_ENG_20070104.0533.LDC2009T13", "Ada Li was born in London."


@pytest.mark.parametrize(
    ("file", "id"), [(ID, ID), (f"{ID}.txt", ID), ("a.jsonl", ID), ("a.jsonl", "wire/7.a")]
)
def test_a_documents_id_is_kept_whole(tmp_path, file, id):
    record = json.dumps({"id": id, "text": TEXT})
    (tmp_path / file).write_text(record if file == "a.jsonl" else TEXT)
    (tmp_path / "p.tsv").write_text("born_in\t$1 was born in $2\n")
    relsift.index(tmp_path / file, output=tmp_path / "index")
    fills = relsift.query(tmp_path / "p.tsv", tmp_path / "index", "Ada Li")
    assert [fill.document for fill in fills] == [id]


def test_the_key_of_2013(tmp_path):
    rows = [
        f"1\tQ1:per:age\t{ID}\t1\t5-5\t0-3\t0-9\tC\tC\tC\tC\t7",
        f"2\tQ1:per:age\t{ID}\tforty two\t5-5\t0-3\t0-9\tC\tC\tW\tW\t0",
    ]
    (tmp_path / "key").write_text("\n".join(rows))
    assert read_key(tmp_path / "key", False).answers == {("Q1", "per:age"): {(ID, "1"): "7"}}


def test_a_key_of_another_year_is_refused(tmp_path):
    (tmp_path / "key").write_text(f"1\tQ1:per:age\t{ID}:0-9\t42\t{ID}:5-6\tC\tC\t7\n")
    with pytest.raises(UserError, match="key:1: not a line of a TAC key"):
        read_key(tmp_path / "key", False)


def test_a_key_to_other_queries_is_refused(tmp_path):
    (tmp_path / "key").write_text(f"1 Q1:per:age {ID} 1 7 42\n")
    (tmp_path / "q.txt").write_text("Ada Li\n")
    files = {"evaluator.key": tmp_path / "key", "evaluator.queries": tmp_path / "q.txt"}
    with pytest.raises(UserError, match="no correct answer"):
        relsift.run(parser="left_branching", pattern="surface", evaluator="slots", **files)
