"""Damaged documents and tables give a result or a message, and odd ones take no great time."""

import io
import json
import random
import re
import time
import zipfile
from contextlib import suppress

import openpyxl
import pandas as pd
import pytest

from relsift.core import UserError
from relsift.core.io.inputs import Inputs
from relsift.plugins.readers.pdf_layout import Line, without_running_heads
from relsift.plugins.shared.answers import read_answers
from relsift.plugins.shared.descriptions import read_descriptions
from relsift.plugins.shared.normal_form import normal_form
from relsift.plugins.shared.tables import read_facts, read_names

ROUNDS = 150
ADA = "Ada Lovelace was born in London."
JUNK = [*"\n\r\t\0\x0b\x0c \xa0\ufeff\"',;|#$<>[]()*`\\&-0", "", "\n\n", "\\n", "9" * 30, "null"]
JUNK += ["```", "<br>", "<pre>", "</p>", "&#0;", "# ", "NaN", "é", "😀"]


def documents(path):
    return Inputs([path]).read()


def damaged(data, rng):
    for _ in range(rng.randint(1, 4)):
        word = rng.choice([*re.finditer(rb'"[^"]*"|\w+|\W|$', data)])
        end = rng.choice([word.start(), word.end(), word.end(), word.end() + rng.randrange(40)])
        data = data[: word.start()] + rng.choice(JUNK).encode() + data[end:]
    return data


def with_a_damaged_part(data, rng):
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out := io.BytesIO(), "w") as new:
        chosen = rng.choice([name for name in old.namelist() if "theme" not in name])
        for name in old.namelist():
            part = old.read(name)
            if name == chosen:  # The XML stays well formed, so that what reads it is reached.
                at = rng.choice([*re.finditer(rb' \w+="[^"]*"|(?<==")[^"]*|(?<=>)[^<]*', part)])
                part = (
                    part[: at.start()] + rng.choice([b"", b"", b"-1", b"1e999"]) + part[at.end() :]
                )
            new.writestr(name, part)
    return out.getvalue()


def survives(read, path, versions):
    """Some versions must be read, or else the damage has tested only the refusal."""
    results = []
    for data in versions:
        path.write_bytes(data)
        with suppress(UserError):
            results.append(read(path))
    return bool(results)


@pytest.mark.parametrize(
    ("name", "read", "text"),
    [
        ("a.txt", documents, f"Ada\n\n{ADA} She\nleft it.\n- An item\n"),
        (
            "a.md",
            documents,
            f"---\na: b\n---\n# A\n[{ADA}](x)\n\na|b\n-|-\n`c`|d\n\n<p>e &amp;</p>",
        ),
        ("a.html", documents, f"<nav><a href=x>B</a></nav><main><h1>A</h1><p>{ADA}<sup>1</sup>"),
        ("a.csv", documents, f'id,story\n1,"{ADA}"\n2,{ADA}\n'),
        ("a.jsonl", documents, json.dumps({"id": 1, "text": "\n"}) + f'\n{{"text": "{ADA}"}}'),
        ("a.nbib", documents, f"PMID- 1\nTI  - A.\nAB  - {ADA}\n      So.\n\nPMID- 2\n"),
        ("a.csv", read_facts, "head,relation,tail,correct\nAda,born_in,Rome,yes\nBo,led,Acme,no"),
        ("a.tsv", read_facts, "Ada\tborn_in\tRome\nBo\tled\tAcme\n"),
        ("a.tsv", read_facts, "name\ttype\tcity\nAda\tPER\tRome|Oslo\n"),
        ("a.txt", read_names, "Ada\tPER\tA|B\nBo\n"),
        ("a.csv", read_descriptions, "led,person,org,$1 led $2,false\n"),
        ("a.csv", read_descriptions, "name,description,phrase\nled,Leads,$1 led $2\n"),
        ("a.csv", read_answers, "text,head,relation,tail,verdict,why\nA met B,A,met,B,no,x\n"),
    ],
    ids=lambda value: getattr(value, "__name__", None) or value[:7],
)
def test_damaged_text(tmp_path, name, read, text):
    rng = random.Random(0)
    assert survives(read, tmp_path / name, (damaged(text.encode(), rng) for _ in range(ROUNDS)))


@pytest.mark.parametrize("name", ["a.docx", "a.xlsx"])
def test_damaged_office_files(tmp_path, docx_of, name):
    book, rng = openpyxl.Workbook(), random.Random(0)
    book.active.append([1, ADA])
    book.save(saved := io.BytesIO())
    word = docx_of(f"<w:p><w:r><w:t>{ADA}</w:t></w:r></w:p>")
    data = word if name == "a.docx" else saved.getvalue()
    versions = (with_a_damaged_part(data, rng) for _ in range(ROUNDS // 2))
    assert survives(documents, tmp_path / name, versions)


@pytest.mark.parametrize("name", ["a.pdf", "a.parquet"])
def test_damaged_binary_files(tmp_path, pdf_of, name):
    rng, table = random.Random(0), pd.DataFrame({"id": [1], "text": [ADA], "at": pd.Timestamp(0)})
    page = [(50, 700, "It rained, and Ada Love-"), (50, 688, "lace left.1", 9)]
    data = pdf_of(page, page) if name == "a.pdf" else table.to_parquet()
    places = (rng.randrange(len(data)) for _ in range(ROUNDS))
    versions = (data[:at] + bytes([rng.choice(b"\0\x7f\xff09-")]) + data[at + 1 :] for at in places)
    assert survives(documents, tmp_path / name, versions)


def test_a_date_out_of_range_does_not_stop_a_parquet_file(tmp_path):
    import pyarrow as pa
    import pyarrow.parquet

    table = pa.table({"text": [ADA], "valid_to": pa.array([2**31 - 1], pa.date32())})
    pyarrow.parquet.write_table(table, tmp_path / "a.parquet")
    assert documents(tmp_path / "a.parquet").sentences.text.tolist() == [ADA]


def seconds(work, *arguments):
    start = time.process_time()
    with suppress(UserError):
        work(*arguments)
    return time.process_time() - start


LONG = 60_000
ODD = {
    "spaces.txt": (documents, " " * LONG + ADA),
    "marks.txt": (documents, "a\t" + "<e1>" * LONG),
    "braces.txt": (documents, '{"a": 1}' + "\n" * LONG + ADA),
    "quotes.jsonl": (documents, '{"text": "NaN' + '\\"' * LONG),
    "deep.html": (documents, "<article>" * 2000 + f"<h1>{ADA}</h1>" * 3000),
    "wide.csv": (documents, ",".join(map(str, range(20_000))) + f"\n{ADA}"),
    "long.nbib": (documents, "PMID- 1\nAB  - A\n" + f"      {ADA}\n" * 2 * LONG),
    "brackets.tsv": (read_facts, "(" * LONG + "\tled\tAcme"),
    "dashes.tsv": (read_facts, "-" * LONG + "\tled\tAcme"),
    "ragged.tsv": (read_names, "".join(f"A{n}\tPER\n" for n in range(9000)) + "B" + "\tC" * 3000),
}


@pytest.mark.parametrize("name", ODD)
def test_odd_input_takes_no_quadratic_time(tmp_path, name):
    read, text = ODD[name]
    (tmp_path / name).write_text(text)
    assert seconds(read, tmp_path / name) < 3


def test_a_run_of_footnote_marks_takes_no_quadratic_time():
    assert seconds(normal_form, "x " + "¹" * LONG, False) < 3


def test_running_heads_take_no_quadratic_time():
    pages = [[Line(str(number), 0, 9, 700, 10)] for number in range(10_000)]
    assert seconds(without_running_heads, pages) < 3
