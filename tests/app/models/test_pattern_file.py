import csv
import io
import random
import tracemalloc

import numpy as np
import pytest

from relsift.core import UserError
from relsift.core.model.rules import read_types, write_types
from relsift.models.pattern_file import read_patterns, write_patterns
from relsift.plugins.shared.sheets import read_sheet, write_sheet

ROWS = [
    ["relation", "pattern", "weight"],
    ["founder_of", "$1 , the founder of $2", "0.75"],
    ["author_of", '$1 wrote " $2 "', ""],
    ["born_in", "$1 ; né à $2", "-1.5"],
]


def saved(rows, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows(rows)
    return stream.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(map("\t".join, ROWS)),
        "\ufeff" + saved(ROWS, delimiter="\t"),
        saved(ROWS, delimiter="\t", quoting=csv.QUOTE_ALL),
        saved(ROWS),
        saved([[*row[:2], row[2].replace(".", ",")] for row in ROWS], delimiter=";"),
        saved([["My patterns", "", ""], ["", "", ""], [c.title() for c in ROWS[0]], *ROWS[1:]]),
        saved([row[::-1] for row in ROWS], delimiter="\t", lineterminator="\r"),
        "# a comment with $1 in it\n\n" + "\n\n".join(" \t ".join(row) + "\t\t" for row in ROWS),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, text):
    (tmp_path / "p").write_bytes(text.encode())
    rules = read_patterns(tmp_path / "p").weights.rules
    assert rules.relation.tolist() == [row[0] for row in ROWS[1:]]
    assert rules.pattern.tolist() == [row[1] for row in ROWS[1:]]
    np.testing.assert_array_equal(rules.weight, [0.75, np.nan, -1.5])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no patterns"),
        ("r\t$1 a $2\nr $1 b $2\n", "p:2: a row needs both"),
        ("relation\tpattern\tweight\nr\t$1 a $2\thigh\n", "p:2: the weight 'high'"),
        ("relation\tpattern\ttypes\nr\t$1 a $2\tPER ORG\n", "p:2: the types"),
        ("r\t$1 a $2\t0.5\n", "p:1: 3 cells"),
        ("relation\tpattern\tthreshold\nr\t$1 a $2\t80\n", "p:2: .*'80' is not from 0 to 1"),
        ("relation\tpattern\tweights\nr\t$1 a $2\t0.5\n", "p:1: the column 'weights'"),
        ("relation\tpattern\tscore\nr\t$1 a $2\t0.5\n", "the column 'score' .* 'weight'"),
        ("relation\tpattern\targs\nr\t$1 a $2\tPER>ORG\n", "the column 'args' .* 'types'"),
        ("relation\tpatterns\nr\t$1 a $2\n", "the column 'patterns'"),
        ("relation\tpattern\tclasses\tclasses\nr\t$1 a $2\n", "p:1: two columns .* 'classes'"),
        ("relation\tpattern\tclasses\nr\t$1 a $2\t{like:a}=|\n", "p:2: .* plain words"),
        (
            "relation\tpattern\tthreshold\nr\t$1 a $2\t1\nr\t$1 b $2\t0\n",
            "p:3: the rows of r differ",
        ),
    ],
)
def test_a_faulty_row_is_named(tmp_path, text, message):
    (tmp_path / "p").write_text(text)
    with pytest.raises(UserError, match=message):
        read_patterns(tmp_path / "p")


def test_a_learned_file_is_written_back_unchanged(recipe_run, tmp_path):
    learned = recipe_run / "model" / "patterns.tsv"
    write_patterns(tmp_path / "again.tsv", read_patterns(learned).weights)
    assert (tmp_path / "again.tsv").read_bytes() == learned.read_bytes()


@pytest.mark.parametrize("name", ["t.tsv", "t.csv"])
def test_cells_stay_text_and_come_back(tmp_path, name):
    rng = random.Random(0)
    rows = [
        ["".join(rng.choices("=+-@'\",;aé\u2028", k=4)) + "z" for _ in "abc"] for _ in range(300)
    ]
    rows = [[cell.strip() for cell in row] for row in rows]
    write_sheet(tmp_path / name, ["a", "b", "c"], rows)
    assert [row.cells for row in read_sheet(tmp_path / name)[1:]] == rows
    with (tmp_path / name).open(newline="", encoding="utf-8") as stream:
        opened = csv.reader(stream, delimiter="," if name == "t.csv" else "\t")
        assert not any(cell[0] in "=+-@" for row in opened for cell in row)


def test_any_type_names_survive():
    pairs = [("A>B", "C|D"), ("E\\", "F G")]
    assert read_types(write_types(pairs)) == pairs


def test_any_bytes_give_rules_or_a_message(tmp_path):
    rng, pieces = (
        random.Random(0),
        [*'\t\t\n\n",;#\\>|', "$1", "relation", "pattern", "weight", "1e999"],
    )
    outcomes = set()
    for _ in range(500):
        (tmp_path / "p").write_text("".join(rng.choices(pieces, k=rng.randint(0, 12))))
        try:
            weights, lines, _ = read_patterns(tmp_path / "p")
            outcomes.add(len(weights.rules) == len(lines) > 0)
        except UserError as error:
            outcomes.add(str(error.file))
    assert outcomes == {True, str(tmp_path / "p")}


def test_commas_in_a_list_of_names_are_kept_or_asked_about(tmp_path):
    def cells(name, text):
        (tmp_path / name).write_text(text)
        return [row.cells for row in read_sheet(tmp_path / name, or_list=True)]

    assert cells("a.txt", "Acme, Inc.\nAda\n") == [["Acme, Inc."], ["Ada"]]
    assert cells("a.tsv", "Acme, Inc.\n") == [["Acme, Inc."]]
    assert cells("a.csv", "Ada, PER\n") == cells("a.txt", "Ada,PER\n") == [["Ada", "PER"]]
    with pytest.raises(UserError, match="commas may be part of the names"):
        cells("a.txt", "Ada, PER\n")


@pytest.mark.filterwarnings("error")
def test_any_cells_give_a_message_or_rules_that_survive_writing(tmp_path):
    numbers = ["", "", "1", "1", "0,5", "50%", "-1", "1e30", "nan", "x"]
    cells = dict.fromkeys(["weight", "support", "precision", "intercept", "threshold"], numbers)
    cells |= {
        "types": ["", "A>B", "A>B | C\\>>D", "A"],
        "example": ["", "=1", '"', "# a", "a;b,c"],
        "exclusive": ["", "true", "WAHR", "no", "perhaps"],
        "classes": ["", "{like:a}=a|b", "{like:a} = B, a", "{like:a}=c", "{like:"],
        "notes": ["", "mine"],
    }
    needed = {"relation": ["r", "s", "=t", "é"], "pattern": ["$1 {like:a} $2", '$1 " $2', "# $1"]}
    rng, file, again, read = random.Random(0), tmp_path / "p.tsv", tmp_path / "again.tsv", 0
    for _ in range(400):
        titles = ["relation", *rng.sample(["pattern", *rng.sample([*cells], 3)], 4)]
        rows = [[rng.choice((cells | needed)[title]) for title in titles] for _ in range(2)]
        write_sheet(file, titles, rows)
        try:
            first = read_patterns(file).weights
        except UserError as error:
            assert error.file == file and error.line
            continue
        write_patterns(again, first)
        second, read = read_patterns(again).weights, read + 1
        assert first.rules.relation.tolist() == [row[0] for row in rows]
        assert first.rules.support.min() >= 0
        for name, column in first.rules.columns().items():
            np.testing.assert_equal(second.rules.columns()[name].tolist(), column.tolist())
        assert (first.intercepts, first.exclusive) == (second.intercepts, second.exclusive)
    assert 100 < read < 400


def test_a_relation_that_starts_like_a_comment_keeps_its_rules(tmp_path):
    write_sheet(tmp_path / "p", ["pattern", "relation"], [["$1 a $2", "#staff"], ["$1 b $2", "r"]])
    write_patterns(tmp_path / "p", read_patterns(tmp_path / "p").weights)
    assert read_patterns(tmp_path / "p").weights.rules.relation.tolist() == ["#staff", "r"]


def test_a_wide_header_costs_nothing_for_each_row(tmp_path):
    header = "\t".join(["relation", "pattern", *(f"c{n}" for n in range(1000))])
    (tmp_path / "p").write_text(header + "\nr\t$1 a $2" * 5000)
    tracemalloc.start()
    try:
        assert len(read_patterns(tmp_path / "p").lines) == 5000
        assert tracemalloc.get_traced_memory()[1] < 30e6
    finally:
        tracemalloc.stop()
