import gzip
import json
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

from relsift.core import UserError
from relsift.core.io.inputs import Inputs
from relsift.plugins.readers.documents import EMPTY
from relsift.plugins.readers.text import MAX_DOCUMENT
from relsift.plugins.shared.tables import read_facts, read_names

TEXTS = ['Ada, "the countess", was born in London.', "Alan was born in Maida Vale.\n\nHe left."]
SAVERS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "tsv": lambda frame, path: frame.to_csv(path, index=False, sep="\t"),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "parquet": lambda frame, path: frame.to_parquet(path),
    "jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "json": lambda frame, path: frame.to_json(path, orient="records"),
}


@pytest.fixture(params=SAVERS)
def read(request, passages, tmp_path):
    def save_and_read(columns, **settings):
        SAVERS[request.param](pd.DataFrame(columns), tmp_path / f"a.{request.param}")
        return passages(f"a.{request.param}", **settings)

    save_and_read.first_row = 2 if request.param in ("csv", "tsv", "xlsx") else 1
    return save_and_read


def test_the_text_may_be_under_any_title(read):
    rows = read({"Doc ID": [7, 8], "who": ["Ada Lovelace", "Alan Turing"], "Erzählung": TEXTS})
    assert (rows.text.tolist(), rows.source.tolist()) == (TEXTS, ["7", "8"])
    assert rows.row.tolist() == [read.first_row, read.first_row + 1]
    assert read({"story": TEXTS}).text.tolist() == TEXTS


def test_a_title_goes_with_its_abstract(read):
    rows = read({"Abstract": [TEXTS[0], None], "Title": ["Ada", "Alan"], "notes": TEXTS})
    assert rows.text.tolist() == [f"Ada\n\n{TEXTS[0]}", "Alan"]


def test_a_setting_chooses_where_it_is_unclear(read):
    columns = {"key": ["a", "b"], "one": TEXTS, "two": TEXTS[::-1]}
    with pytest.raises(UserError, match="any of the columns 'one', 'two'"):
        read(columns)
    rows = read(columns, text_column="two", id_column="key")
    assert (rows.text.tolist(), rows.source.tolist()) == (TEXTS[::-1], ["a", "b"])
    with pytest.raises(UserError, match=r"no column 'three'.*'key', 'one', 'two'"):
        read(columns, text_column="three")


def test_names_and_facts_are_no_documents(read):
    with pytest.raises(UserError, match="no column of prose"):
        read({"name": ["Ada Lovelace", "Bank of England"], "born": [1815, 1694]})
    with pytest.raises(UserError, match="a table of facts"):
        read({"head": "Ada", "relation": "born_in", "tail": "London", "sentence": TEXTS})


def test_a_heading_in_a_cell_stands_alone_and_a_long_cell_is_whole(read):
    long = "It was, they said, a long way to go.\n" * 800
    rows = read({"id": [1, 2], "story": ["Early life\nAda was born in London.\nShe left.", long]})
    assert rows.text[:2].tolist() == ["Early life\n", "Ada was born in London.\n"]
    assert "".join(rows.text[rows.document == 1]) == long


def test_rows_are_numbered_as_a_spreadsheet_shows_them(passages):
    rows = passages(
        "a.csv", f'Lives of 2020;\n\nno;story\n1;"{TEXTS[1]}"\n;\n2;Ada was born here.\n'
    )
    assert rows.row.tolist() == [4, 6]
    assert passages("a.tsv", "d1\tAda was born in London.\nd2\tShe left it.\n").row.tolist() == [
        1,
        2,
    ]
    huge = "A line, with a comma; and more.\n" * 5000
    assert "".join(passages("a.csv", f'id,story\n1,"{huge}"\n').text) == huge


def test_python_s_nan_is_a_missing_value(passages):
    rows = passages(
        "a.jsonl", '{"id": NaN, "title": "Of \\"NaN\\".", "abstract": NaN}\n{"abstract": "B"}'
    )
    assert rows.text.tolist() == ['Of "NaN".', "B"]


def test_a_workbook_holds_facts_names_and_documents(passages, tmp_path, caplog):
    sheets = {
        "About": [["Made by hand"]],
        "Names": [["name", "type"], ["Ada", "PER"]],
        "Facts": [["head", "relation", "tail"], ["Ada", "born_on", datetime(1915, 12, 10)]],
        "More": [["head", "relation", "tail"], [], ["Acme", "founded", 1901.0]],
        "Texts": [["story"], [TEXTS[0]]],
    }
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path := tmp_path / "a.xlsx")
    facts = [("Ada", "born_on", "1915-12-10"), ("Acme", "founded", "1901")]
    assert [fact[:3] for fact in read_facts(path)] == facts
    assert "read the sheet 'Facts'; not read: 'About', 'Names', 'Texts'" in caplog.text
    assert read_names(path) == [("Ada", "Ada", "PER")]
    assert passages("a.xlsx").source.tolist() == [f"{path}#Texts"]


def test_nan_may_stand_in_a_list_too(passages):
    assert passages("a.json", '[{"id": NaN, "text": "Of NaN."}]').text.tolist() == ["Of NaN."]


def test_records_of_blank_lines_are_counted(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": " \\n "}\n')
    assert Inputs([tmp_path / "a.jsonl"]).read().skipped == {EMPTY: 1}


@pytest.mark.parametrize(
    ("name", "separator"), [("a.csv", ","), ("a.csv.gz", ","), ("a.tsv", "\t")]
)
def test_a_text_that_a_separator_divides_is_refused(passages, name, separator):
    data = "id|text\n1|Ada was born here.\n2|Bo|a poet\n".replace("|", separator).encode()
    with pytest.raises(UserError, match="row 3 has 3 cells, under 2 titles"):
        passages(name, gzip.compress(data) if name.endswith(".gz") else data)


@pytest.mark.parametrize("gap", ["\n\n", "\n", " "])
def test_only_a_very_long_record_is_cut_into_documents(passages, gap):
    long, very_long = (f"Ada saw Dr. Li in London.{gap}" * count for count in (30_000, 50_000))
    records = [{"id": "a", "text": long}, {"id": "b", "text": very_long}]
    rows = passages("a.jsonl", "\n".join(map(json.dumps, records)))
    assert len(set(rows.document[rows.row == 1])) == 1
    rows = rows[rows.row == 2]
    sizes = np.bincount(rows.document, list(map(len, rows.text)))
    assert sizes.max() < 3 * MAX_DOCUMENT
    assert len(set(rows.id)) == len(set(rows.document)) and set(rows.source.tolist()) == {"b"}
    assert all(map(very_long.startswith, rows.text, rows.start_char))
    assert all(text.startswith("Ada") for text in rows.text)
    assert "".join(rows.text).split() == very_long.split()
