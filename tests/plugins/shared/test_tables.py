import pytest

from relsift.core import UserError
from relsift.plugins.shared.tables import Fact, Name, read_facts, read_names


@pytest.mark.parametrize(
    "text",
    [
        "Ada\tfounded\tAcme, Inc.\nBo\tled\tBig Co\n",
        '\ufeffhead,relation,tail\r\nAda,founded,"Acme, Inc."\r\n,,\r\nBo,led,Big  Co\r\n',
        "Person\tCompany\tRelation\nAda\tAcme, Inc.\tfounded\nBo\tBig Co\tled\n",
        "Our facts;;\n\nObject;Subject;Predicate;Note\nAcme, Inc.;Ada;founded;x\nBig Co;Bo;led;\n",
    ],
)
def test_facts_as_spreadsheets_save_them(sheet, text):
    expected = [Fact("Ada", "founded", "Acme, Inc."), Fact("Bo", "led", "Big Co")]
    assert read_facts(sheet(text)) == expected


def test_a_relation_may_be_named_like_a_column(sheet):
    assert len(read_facts(sheet("Ada\ttype\tPerson\nAcme\ttype\tFirm\n"))) == 2


def test_facts_may_have_types(sheet):
    text = "head\thead type\trelation\ttail\ttail_type\nAda\tPER\tfounded\tAcme\tORG\n"
    assert read_facts(sheet(text)) == [Fact("Ada", "founded", "Acme", "PER", "ORG")]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("a\tr\tb\na\tr\n", 2),
        ("a,r,b\nc,r,d\ne,r,Paris, Texas\n", 3),
        ("head,relation,tail\na,r,b\nc,r,d\ne,r,Paris, Texas\n", 4),
        ("id,person,relation,company\n1,a,r,b\n", 1),
        ("head\trelation\ttail\n", None),
    ],
)
def test_a_bad_row_is_named(sheet, text, line):
    with pytest.raises(UserError) as caught:
        read_facts(sheet(text))
    assert caught.value.line == line


@pytest.mark.parametrize(
    "text",
    ["IBM\tORG\tBig Blue\tI.B.M.\nAda\n", "Aliases,Name,Type\nBig Blue|I.B.M.,IBM,ORG\n,Ada,\n"],
)
def test_names_with_types_and_aliases(sheet, text):
    aliases = [Name("Big Blue", "IBM", "ORG"), Name("I.B.M.", "IBM", "ORG")]
    assert read_names(sheet(text)) == [Name("IBM", "IBM", "ORG"), Name("Ada", "Ada"), *aliases]


def test_published_triples(shared):
    assert len(read_facts(shared / "formats" / "triples" / "codex_2000.tsv")) == 2000
