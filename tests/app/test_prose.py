"""Text as it comes out of typesetting, and as people type it."""

import textwrap

import pytest

import relsift
from relsift.core import Source

PATTERNS = """\
born_in\t$1 was born in $2
based_in\t$1 is based in $2
founded\t$1 founded $2
causes\t$1 - induced $2
causes\t$1 ** causes $2
"""
BOHR = ("Niels Bohr", "born_in", "Copenhagen")
APPLE = ("Steve Jobs", "founded", "Apple Inc.")


@pytest.fixture(params=["auto", "capitals"])
def facts(request, tmp_path):
    def find(text, *names):
        (tmp_path / "p.tsv").write_text(PATTERNS)
        (tmp_path / "a.txt").write_bytes(text.encode())
        (tmp_path / "n.tsv").write_text("\n".join(["name", *names]))
        options = {
            "names": tmp_path / "n.tsv" if names else None,
            "overrides": [f"entities={request.param}"],
        }
        found = relsift.extract(tmp_path / "p.tsv", tmp_path / "a.txt", **options)
        for argument in (each for fact in found for each in (fact.head, fact.tail)):
            assert text[argument.start_char : argument.end_char] == argument.text
        return [(f.head.name or f.head.text, f.relation, f.tail.name or f.tail.text) for f in found]

    return find


@pytest.mark.parametrize(
    "text",
    [
        "Niels Bohr was born in Copen-\nhagen.",
        "Niels Bohr was born in Copen\xad\r\n  hagen.",
        "Niels Bo\u200bhr was bo\xadrn in \u200eCopenhagen\u200e.",
        *(f"Niels Bohr was bo{unseen}rn in Copenhagen." for unseen in "\xad\u200b\u200e"),
        *(f"Niels Bohr was born in {unseen}Copenhagen{unseen}." for unseen in "\xad\u200b\u200e"),
        "\u202aNiels Bohr\u202c was born in Copen\u2060hagen.",
        "It rained in Oslo.¹ Niels Bohr was born in Copenhagen².",
        "It rained in Oslo.[1][2] Niels Bohr[3] was born in Copenhagen.",
        "It rained in Oslo.[a] Niels Bohr[note 1] was born in Copenhagen.",
        "Niels Bo\u061chr was bo\u034frn in Copenhagen\ufe0f.",
        "They moved to the U.S. Niels Bohr was born in Copenhagen.",
        "She took vitamin D. Niels Bohr was born in Copenhagen.",
        "\x1b[32mNiels Bohr\x1b[0m was born in Copenhagen.",
        "CONCLUSIONS: Niels Bohr was born in Copenhagen.",
        "Niels Bohr\nwas born in\nCopenhagen.",
        "Physics\nNiels Bohr was born in Copenhagen\nOslo is cold\nBergen is wet",
    ],
)
def test_typesetting_changes_no_fact(facts, text):
    assert facts(text) == [BOHR]


@pytest.mark.parametrize("hyphen", ["-", "\u2010", "\u2011", "-\n"])
def test_hyphens(facts, hyphen):
    assert facts(f"Jean{hyphen}Luc Godard was born in Paris.") == [
        ("Jean-Luc Godard", "born_in", "Paris")
    ]


@pytest.mark.parametrize("hyphen", ["-", "\u2010", "\u2011", "-\n"])
def test_a_hyphen_after_a_name(facts, hyphen):
    found = facts(f"We saw heparin{hyphen}induced thrombosis.", "heparin", "thrombosis")
    assert found == [("heparin", "causes", "thrombosis")]


@pytest.mark.parametrize("hyphen", ["-", "\u2010", "\u2011"])
def test_a_hyphen_within_a_listed_name(facts, hyphen):
    listed = "heparin-induced thrombosis"
    found = facts(f"Heparin causes heparin{hyphen}induced thrombosis.", "Heparin", listed)
    assert found == [("Heparin", "causes", listed)]


def test_an_abbreviation_may_end_a_sentence(facts, tmp_path):
    assert facts("Steve Jobs founded Apple Inc. Niels Bohr was born in Copenhagen.") == [
        APPLE,
        BOHR,
    ]
    text = (
        "He said the U.S. Army was ready. She joined Apple Inc. CEO Tim Cook. By J. Smith it was."
    )
    assert len(relsift.parse(Source("a.txt", text.encode()), parser="left_branching").corpus) == 3


@pytest.mark.parametrize(
    ("name", "listed"),
    [
        ("Yahoo! Japan", ["Yahoo! Japan", "Japan"]),
        ("J. R. R. Tolkien", ["Tolkien"]),
        ("Martin Luther King, Jr.", ["Martin Luther King"]),
        ("Air France", ["France"]),
    ],
)
def test_a_name_stays_whole(facts, name, listed):
    assert facts(f"{name} is based in Paris.", *listed) == [(name, "based_in", "Paris")]


@pytest.mark.parametrize("case", [str.upper, str.title])
def test_listed_names_are_found_where_capitals_say_nothing(facts, case):
    assert facts(case("Niels Bohr was born in Copenhagen."), "Niels Bohr", "Copenhagen") == [BOHR]


@pytest.mark.parametrize("heading", ["CONCLUSIONS", "BACKGROUND AND PURPOSE", "Results"])
def test_a_heading_is_no_argument(facts, heading):
    assert facts(f"{heading}: Heparin causes Lyme.", "Heparin", "Lyme") == [
        ("Heparin", "causes", "Lyme")
    ]


@pytest.mark.parametrize("width", [16, 24, 38, 72])
def test_layout_is_judged_for_each_paragraph(facts, width):
    prose = "It is said that Steve Jobs founded Apple Inc. when he was young. "
    prose += "As we know, Niels Bohr was born in Copenhagen."
    short = "Ada Byron was born in London\nBill Gates founded Microsoft\n"
    short += "Edvard Grieg was born in Bergen"
    listed = [
        ("Ada Byron", "born_in", "London"),
        ("Bill Gates", "founded", "Microsoft"),
        ("Edvard Grieg", "born_in", "Bergen"),
    ]
    text = f"{short}\n\n" * 400 + textwrap.fill(prose, width)
    assert facts(text) == [*listed * 400, APPLE, BOHR]


def test_lines_of_like_length_without_stops_are_not_one_sentence(facts):
    rows = [("Ada Lovelace", "London"), ("Edvard Grieg", "Bergen"), ("Marie Curie", "Warsaw")] * 2
    text = "".join(f"We are told that {who} was born in {where}\n" for who, where in rows)
    assert facts(text) == [(who, "born_in", where) for who, where in rows]


def test_an_index_finds_a_name_that_a_lines_end_divides(tmp_path):
    (tmp_path / "p.tsv").write_text(PATTERNS)
    (tmp_path / "a.txt").write_text("Ada Love-\nlace was born in London.")
    relsift.index(tmp_path / "a.txt", output=tmp_path / "index")
    answers = relsift.query(tmp_path / "p.tsv", tmp_path / "index", "Ada Lovelace")
    assert [fill.filler for fill in answers] == ["London"]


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
