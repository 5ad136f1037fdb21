import pytest

import relsift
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
        ("town,person,relation,company\nx,a,r,b\n", 1),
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


def table(text):
    """Rows between slashes, with commas for tabs."""
    return text.replace(" / ", "\n").replace(",", "\t")


def triples(sheet, text):
    return " / ".join(",".join(fact[:3]) for fact in read_facts(sheet(table(text))))


@pytest.mark.parametrize(
    "text",
    [
        "subject,type,predicate,object / Ada,person,born_in,London",
        "source,subject,predicate,object / Wikipedia,Ada,born_in,London",
        "head,relation,tail,source,target / Ada,born_in,London,Wikipedia,x",
        "subject,subjectLabel,predicate,object,objectLabel / Q7,Ada,born_in,Q84,London",
        "?item,?itemLabel,?propertyLabel,?valueLabel / Q7,Ada,born_in,London",
        "id,person,relation,city,source / 1,Ada,born_in,London,Wikipedia",
        ",Head (person),Relation,Tail / 0,Ada,born_in,London",
        "Source,Target,Type,Weight / Ada,London,born_in,1",
        "Kopf,Beziehung,Ziel / Ada,born_in,London",
        "who,where,how / Ada,London,born_in",
        "Person,relation,City / Ada,born_in,London",
        "name,type,value / Ada,born_in,London",
        "subject,verb,object / Ada,born_in,London",
        "head,relation,tail,score,known / Ada,born_in,London,0.5,false",
        "Ada,London,born_in",
        "born_in,Ada,London",
        "1,Ada,born_in,London",
        "Ada,born_in,London,true",
    ],
)
def test_the_three_columns_that_are_meant(sheet, text):
    assert read_facts(sheet(table(text))) == [Fact("Ada", "born_in", "London")]


@pytest.mark.parametrize(
    "text",
    [
        "Target,based_in,Minneapolis / Ada,led,Acme",
        "George Dayton,founder_of,Target / Ada,led,Acme",
        "Target,Founder,George Dayton / Acme,Owner,Ada",
        "Target,type,Retailer / Ada,led,Acme",
        "Target,owner_of,Source",
        "Head,founded_by,Howard Head / Ada,led,Acme",
        "Adele,label,XL / Ada,led,Acme",
        "Ada,occupation,mathematician / Bo,occupation,poet",
        "Ada,born_in,London / Bo,died_in,London / Cy,lived_in,London",
        "heparin,binds_to,thrombin / Ada,born_in,London",
        "heparin,causes,thrombosis / Ada,born_in,London",
        "heparin,causes,thrombosis / aspirin,treats,pain",
        "Ada,Occupation,poet / Bo,Occupation,painter",
        "鲁迅,出生地,绍兴 / 老舍,出生地,北京",
    ],
)
def test_a_first_fact_is_not_taken_for_a_header(sheet, text):
    assert triples(sheet, text) == text


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        (
            "name,birthplace,employer / Ada,London,Acme|Big / Bo,,N/A / Cy,Oslo",
            "Ada,birthplace,London / Ada,employer,Acme / Ada,employer,Big / Cy,birthplace,Oslo",
        ),
        ("drug,effect / heparin,bleeding", "heparin,effect,bleeding"),
        ("drug,target,source / heparin,thrombin,PubMed", "heparin,target,thrombin"),
        ("Maler,Motiv / monet,lilies", "monet,Motiv,lilies"),
        ("head,born_in / Ada,London", "Ada,born_in,London"),
        ("Poet,Birthplace,Employer / Ada,Rome,Acme", "Ada,Birthplace,Rome / Ada,Employer,Acme"),
        ("name,occupation,city / Ada,poet,Rome", "Ada,occupation,poet / Ada,city,Rome"),
        ("id,name,type,born_in / 1,Ada,person,Rome", "Ada,born_in,Rome"),
        ("name,born_in,works_for / Ada,Rome,Acme", "Ada,born_in,Rome / Ada,works_for,Acme"),
    ],
)
def test_a_wide_table_has_a_relation_for_each_further_column(sheet, text, facts):
    assert triples(sheet, text) == facts


@pytest.mark.parametrize(
    "text",
    [
        "heparin,bleeding,causes / aspirin,ulcers,causes",
        "Ada,London,Acme / Bo,Oslo,Big / Cy,Rome,Ace / Di,Bonn,Zed",
        "causes,a,b / causes,c,d / causes,e,f / causes,g,h",
        "Ada,PER,born_in,London,LOC",
        "Ada,PER,London,LOC,born_in",
        "heparin,bleeding / aspirin,ulcers",
        "head,tail / Ada,London",
        "source,target,weight / Ada,London,3",
        "person,action,company / Ada,founded,Acme",
        "head,subject,relation,tail / Ada,Bo,born_in,London",
    ],
)
def test_a_table_with_two_readings_is_refused_with_its_columns(sheet, text):
    with pytest.raises(UserError, match=r":1: .*, among (column 1 \('\w+'\)|'\w+'), "):
        read_facts(sheet(table(text)))


def test_a_guess_is_warned_of_and_the_documented_order_is_not(sheet, caplog):
    caplog.set_level("WARNING", "relsift")
    triples(sheet, "Ada,born_in,London")
    triples(sheet, "subject,predicate,object / Ada,born_in,London")
    assert not caplog.text
    triples(sheet, "Ada,London,born_in")
    assert "column 2 ('London') as tail, column 3 ('born_in') as relation" in caplog.text
    triples(sheet, "source,subject,predicate,object / Wikipedia,Ada,born_in,London")
    assert "not read: 'source'" in caplog.text


def test_a_relation_goes_by_its_commonest_spelling(sheet):
    text = "A,born in,B / C,Born_in,D / E,BORN-IN,F / G,Born_in,H"
    assert {fact.relation for fact in read_facts(sheet(table(text)))} == {"Born_in"}
    assert triples(sheet, "A,né_à,B / C,ne\u0301_a\u0300,D") == "A,né_à,B / C,né_à,D"


@pytest.mark.parametrize(
    "text",
    [
        "head,relation,tail,correct / A,led,B,TRUE / C,led,D,false / E,no_relation,F,yes / G,led,H",
        "head,relation,tail,Correct? / A,led,B / C,led,D,no / E,NA,F",
        "head,relation,tail,label / A,led,B,1 / C,led,D,0 / E,No relation,F,1",
    ],
)
def test_known_negatives(sheet, text):
    facts = [(*fact[:3], fact.holds) for fact in read_facts(sheet(table(text)))]
    assert facts == [("A", "led", "B", True), ("C", "led", "D", False), ("E", "", "F", False)]


@pytest.mark.parametrize(
    ("row", "problem"), [("C,led,D,maybe", ":3: 'maybe' under"), ("A,led,B,no", "false in line 3")]
)
def test_an_unclear_verdict_is_refused(sheet, row, problem):
    with pytest.raises(UserError, match=problem):
        read_facts(sheet(table(f"head,relation,tail,correct / A,led,B,yes / {row}")))


@pytest.mark.parametrize(
    "text",
    [
        "id,label,type / Q1,Ada,PER",
        "entity,name,type / Q1,Ada,PER",
        "entity,label,type / Q1,Ada,PER",
        "item,itemLabel,typeLabel / http://example.org/Q1,Ada,PER",
        "entity,label / Ada,PER",
        "name,label / Ada,PER",
        "person,label / Ada,PER",
        "Type,Scientist / PER,Ada",
        "Our people / ID,Name,Class,Notes / 1,Ada,PER,x",
    ],
)
def test_the_column_of_names_that_is_meant(sheet, text):
    assert read_names(sheet(table(text))) == [Name("Ada", "Ada", "PER")]


@pytest.mark.parametrize("text", ["Q1,Ada,PER / Q2,Bo,PER", "PER,Ada / PER,Bo"])
def test_names_that_do_not_come_first_need_a_header(sheet, text):
    with pytest.raises(UserError, match=r"column 2 \('Ada'\)"):
        read_names(sheet(table(text)))


@pytest.mark.parametrize("text", ["aspirin / Ada", "Sony,Label / Bo,Poet", "Ada,Person / Bo,PER"])
def test_a_first_name_is_not_taken_for_a_header(sheet, text):
    assert len(read_names(sheet(table(text)))) == 2


@pytest.mark.parametrize(
    "text",
    ["city,name / Rome,Ada", "name,city,Notes / Ada,Rome,x", "```tsv / name,city / Ada,Rome / ```"],
)
def test_a_wide_table_as_people_arrange_it(sheet, text):
    assert triples(sheet, text) == "Ada,city,Rome"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ('"Ada\nLi"\tPER\n"Bo\tLi"\tPER\n', ["Ada Li", "Bo Li"]),
        ('"Weird Al\tPER\nSingle 12"\tWORK\n', ['"Weird Al', 'Single 12"']),
    ],
)
def test_quotes_in_tsv_hold_breaks_only_as_a_spreadsheet_writes_them(sheet, text, names):
    assert [name.spelling for name in read_names(sheet(text))] == names


@pytest.mark.parametrize(("encoding", "separator"), [("cp1252", ";"), ("utf-16", "\t")])
def test_facts_as_excel_encodes_them(tmp_path, encoding, separator):
    fact = Fact("Gabriel García Márquez", "born_in", "Aracataca")
    (tmp_path / "facts").write_bytes(f"{separator.join(fact[:3])}\r\n".encode(encoding))
    assert read_facts(tmp_path / "facts") == [fact]


def test_a_known_negative_is_not_learned_as_true(cli, sheet):
    sheet("Ada Li led Acme.\nBo Wu led Big.\nCy Ko led Zed.\n", "a.txt")
    rows = "Ada Li,led,Acme,true / Bo Wu,led,Big,false / Cy Ko,no_relation,Zed,true"
    facts = sheet(table(f"head,relation,tail,correct / {rows}"))
    found = relsift.try_pattern("$1 led $2", "a.txt", facts=facts)
    labels = {attempt.words[0][0]: attempt.relations for attempt in found.attempts}
    assert labels == {"Ada": ["led"], "Bo": ["(none)"], "Cy": ["(none)"]}


def test_a_header_may_lack_a_title(sheet):
    assert triples(sheet, "who,,where / Ada,x,Rome") == "Ada,where,Rome"
