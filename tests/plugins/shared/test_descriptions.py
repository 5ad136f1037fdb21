import pytest

from relsift.core import UserError
from relsift.plugins.shared.answers import Answer, checked, read_answers, write_answers
from relsift.plugins.shared.descriptions import Description, read_descriptions

ACQUIRED = Description("acquired", ("org",), ("org",), ("$1 bought $2", "$1 took over $2"))


@pytest.mark.parametrize(
    "table",
    [
        "relation\thead_type\ttail_type\tphrases\nacquired\torg\torg\t$1 bought $2|$1 took over $2",
        "acquired\torg\torg\t$1 bought $2 | $1 took over $2\tFALSE\n\n",
        "My relations\n\nPhrases;Relation;Subject type;Object Type\r\n"
        "$1 bought $2|$1 took over $2;acquired;org;org",
        "name,head,tail,phrase 1,phrase 2\nacquired,org,org,$1 bought $2,$1 took over $2",
        "relation,domain,range,phrase\nacquired,org,org,$1 bought $2\nAcquired,,,$1 took over $2",
    ],
)
def test_a_table_of_relations_as_people_write_it(tmp_path, table):
    (tmp_path / "r.txt").write_text(table)
    assert read_descriptions(tmp_path / "r.txt") == [ACQUIRED]


@pytest.mark.parametrize("table", ["relation\nacquired\nborn in", "acquired\nborn in"])
def test_only_the_name_is_needed(tmp_path, table):
    (tmp_path / "r.tsv").write_text(table)
    assert read_descriptions(tmp_path / "r.tsv") == [
        Description("acquired"),
        Description("born in"),
    ]


def test_answers_come_back_as_they_were_given(tmp_path):
    texts = [
        '"A" said "B\tB", A.',
        "=A+B; 'x'",
        "@A  😀\r\nB ",
        "# A \\ B",
        "-A, B,\u2028,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,",
    ]
    given = [
        checked(Answer(sentence=x, head="A", tail="B", relation="=r", verdict="yes", tail_start=3))
        for x in texts
    ]
    given.append(Answer(kind="pattern", relation="r", value="$1 , $2", verdict="-2.5"))
    write_answers(tmp_path / "a.tsv", given)
    assert read_answers(tmp_path / "a.tsv") == given


def test_answers_may_be_typed_and_keep_their_remarks(tmp_path):
    file = tmp_path / "a.csv"
    file.write_text(
        "Text,Head,Relation,Tail,Answer,Why\nA met B,A,met,B,No,\nA met B,A,Met,B,TRUE,sure\n"
    )
    (answer,) = read_answers(file)
    write_answers(file, [answer])
    assert answer.holds and read_answers(file)[0].remarks == {"Why": "sure"}
    file.write_text("sentence,head,relation,tail,verdict\nA met B,A,met,C,yes\n")
    with pytest.raises(UserError, match=r"a.csv:2: the sentence does not have 'C'"):
        read_answers(file)


@pytest.mark.parametrize("name", ["Zoë\xa0Li", "Zoë  Li", "Zoe\u0308 Li"])
def test_a_typed_argument_is_spelled_as_its_sentence_has_it(tmp_path, name):
    rows = f"sentence,head,relation,tail,verdict\n{name} met Bo Wu.,Zoë Li,met,Bo\xa0Wu,yes\n"
    (tmp_path / "a.csv").write_text(rows, "utf-8")
    (answer,) = read_answers(tmp_path / "a.csv")
    assert (answer.head, answer.tail) == (name, "Bo Wu")
