"""Tables of facts and of names as people write them, judged by the labels and rows they give."""

import csv
from pathlib import Path

import pytest

import relsift

TEXT = "Ada Li saw London.\nBo Wu saw Oslo.\n"
BORN = {("Ada Li", "born_in", "London"), ("Bo Wu", "born_in", "Oslo")}
pytestmark = pytest.mark.usefixtures("cli")


def write(name, rows, encoding="utf-8"):
    """Rows between slashes, with commas for tabs."""
    Path(name).write_text(rows.replace(" / ", "\n").replace(",", "\t") + "\n", encoding)
    return name


def labels(rows, text=TEXT, encoding="utf-8"):
    """The facts with which a table labels a text."""
    Path("a.txt").write_text(text, "utf-8")
    found = relsift.try_pattern("$1 saw $2", "a.txt", facts=write("f.tsv", rows, encoding))

    def words(attempt, role):
        return " ".join(word for word, its in attempt.words if its == role)

    return {
        (words(attempt, "head"), relation, words(attempt, "tail"))
        for attempt in found.attempts
        for relation in attempt.relations
        if relation != "(none)"
    }


def extracted(text, names, **options):
    write("p.tsv", "saw,$1 saw $2")
    return relsift.extract("p.tsv", text=text, names=write("n.tsv", names), **options)


@pytest.mark.parametrize(
    "rows",
    [
        "subject,type,predicate,object / Ada Li,person,born_in,London / Bo Wu,person,born_in,Oslo",
        "source,subject,predicate,object / Wiki,Ada Li,born_in,London / Wiki,Bo Wu,born_in,Oslo",
        "Ada Li,London,born_in / Bo Wu,Oslo,born_in",
    ],
    ids=["type", "source", "relation last"],
)
def test_the_columns_that_are_meant(rows):
    assert labels(rows) == BORN


@pytest.mark.parametrize(
    "first", ["Target,based_in,Minneapolis", "George Dayton,founder_of,Target"]
)
def test_a_first_fact_is_a_fact(first):
    head, relation, tail = first.split(",")
    found = labels(
        f"{first} / Ada Li,born_in,London / Bo Wu,born_in,Oslo", f"{TEXT}{head} saw {tail}."
    )
    assert found == BORN | {(head, relation, tail)}


def test_a_wide_table():
    found = labels("name,birthplace,employer / Ada Li,London,Acme", f"{TEXT}Ada Li saw Acme.")
    assert found == {("Ada Li", "birthplace", "London"), ("Ada Li", "employer", "Acme")}


def test_a_table_of_two_columns():
    assert labels("drug,effect / Heparin,Lyme", "Heparin saw Lyme.") == {
        ("Heparin", "effect", "Lyme")
    }


def test_two_spellings_are_one_relation():
    assert labels("Ada Li,born_in,London / Bo Wu,Born_in,Oslo") == BORN


@pytest.mark.parametrize("row", ["Bo Wu,born_in,Oslo,false", "Bo Wu,no_relation,Oslo,true"])
def test_a_known_negative_is_no_label(row):
    found = labels(f"head,relation,tail,correct / Ada Li,born_in,London,true / {row}")
    assert found == {("Ada Li", "born_in", "London")}


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_table_as_excel_encodes_it(encoding, caplog):
    fact = "Gabriel García Márquez", "born_in", "Aracataca"
    assert labels(",".join(fact), f"{fact[0]} saw Aracataca.", encoding) == {fact}
    assert "f.tsv: read as" in caplog.text


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_text_as_excel_encodes_it_stops_no_folder(encoding):
    Path("docs").mkdir()
    for name, saved in (("a.txt", "utf-8"), ("b.txt", encoding)):
        Path("docs", name).write_text("Gabriel García Márquez saw Aracataca.\n", saved)
    found = relsift.extract(write("p.tsv", "saw,$1 saw $2"), "docs")
    assert [each.head.text for each in found] == ["Gabriel García Márquez"] * 2


@pytest.mark.parametrize("header", ["id,label,type", "entity,name,type"])
def test_a_name_is_not_its_id(header):
    found = extracted("We heard that heparin saw lyme.", f"{header} / Q1,heparin,D / Q2,lyme,S")
    assert [(each.head.text, each.head.type) for each in found] == [("heparin", "D")]


def test_a_name_that_is_listed_in_two_cases_is_found_in_both():
    found = extracted("Heparin saw Lyme. Then heparin saw Lyme.", "Heparin / heparin / Lyme")
    assert [each.head.text for each in found] == ["Heparin", "heparin"]


@pytest.mark.parametrize("values", [("3.5 million", "35 million"), ("1.25", "12.5", "125")])
def test_numbers_that_differ_by_a_point_are_different_values(values):
    firms = [f"{a}{b}" for a in ("Zor", "Qui", "Vel", "Max") for b in ("tex", "bix", "don")]
    Path("a.txt").write_text("".join(f"{firm} is worth {values[0]} today.\n" for firm in firms) * 3)
    facts = write("f.tsv", " / ".join(f"{firm},worth,{values[0]}" for firm in firms))
    relsift.run("a.txt", parser="left_branching", pattern="surface", facts=facts, output="out")
    text = " ".join(f"Zortex is worth {value} today." for value in values)
    relsift.extract("out", text=text, facts_out="found.csv")
    with Path("found.csv").open(encoding="utf-8") as stream:
        known = {row["sentence"]: row["known"] for row in csv.DictReader(stream)}
    assert known == {f"Zortex is worth {x} today.": str(x == values[0]).lower() for x in values}


def test_a_misspelt_column_of_weights_is_named():
    with pytest.raises(relsift.UserError, match="the column 'weights'"):
        relsift.extract(write("p.tsv", "relation,pattern,weights / saw,$1 saw $2,-3"), text=TEXT)


def test_without_a_header_the_columns_that_were_understood_are_named(cli):
    Path("a.txt").write_text(TEXT)
    facts = write("f.tsv", "London,born_in,Ada Li / Oslo,born_in,Bo Wu")
    names = write("n.tsv", "Ada Li,Lady Li / Bo Wu,Bobby")
    said = cli("try", "$1 saw $2", "--data", "a.txt", "--facts", facts, "--names", names).err
    assert said.count("f.tsv: read column 1 ('London') as head, column 2 ('born_in') as rel") == 1
    assert "n.tsv: read column 1 ('Ada Li') as name, column 2 ('Lady Li') as type\n" in said
