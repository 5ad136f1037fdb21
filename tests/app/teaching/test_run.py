from collections import Counter
from pathlib import Path

import pytest

import relsift

pytestmark = pytest.mark.usefixtures("own_text")

QUICK = "parser=left_branching"
NEW = (
    "Niels Bohr was born in Copenhagen. Nokia was founded by Fredrik Idestam. Niels Bohr left Oslo."
)
HEADER = "relation\thead_type\ttail_type\tphrases\tsymmetric\n"


def facts_in(model, text=NEW):
    return {(x.head.text, x.relation, x.tail.text) for x in relsift.extract(model, text=text)}


def first_facts(count, relations):
    header, *rows = Path("facts.tsv").read_text().splitlines(keepends=True)
    kept = [
        [row for row in rows if f"\t{name}\t" in row][:n]
        for name, n in zip(relations, count, strict=True)
    ]
    Path("few.tsv").write_text("".join([header, *(row for own in kept for row in own)]))
    return "few.tsv"


def learn(rows, *overrides, data="news", **options):
    Path("own.tsv").write_text(HEADER + rows)
    return relsift.run(data, QUICK, *overrides, relations="own.tsv", **options)


BOTH = {("Niels Bohr", "born_in", "Copenhagen"), ("Fredrik Idestam", "founder_of", "Nokia")}


def test_where_someone_died_is_not_where_they_were_born():
    model = learn("born_in\tperson\tplace\t$1 was born in $2\n").model
    text = "Niels Bohr died in Copenhagen. Joseph Haydn was born in Rohrau and worked in Vienna."
    assert facts_in(model, text) == {("Joseph Haydn", "born_in", "Rohrau")}


def test_phrases_alone_give_a_model(cli):
    done = cli("run", "--data", "news", "--relations", "relations.tsv", QUICK, "-o", "out")
    assert done.status == 0 and "$1 is the capital of $2" in done.out
    assert facts_in("out/model") == BOTH
    known = {tuple(line.split("\t")) for line in Path("facts.tsv").read_text().splitlines()}
    found = {
        (x.head.name or x.head.text, x.relation, x.tail.name or x.tail.text)
        for x in relsift.extract("out", "news")
    }
    assert len(found & known) > 100 and len(found & known) > 0.5 * len(found)
    assert (
        'id="facts"' in (report := Path("out/report.html").read_text())
        and 'id="scores"' not in report
    )


def test_five_facts_give_a_model():
    result = relsift.run("news", QUICK, facts=first_facts([5, 5], ["born_in", "founder_of"]))
    assert facts_in(result.model) == BOTH
    assert result.metrics["teaching"]["relations"]["born_in"]["facts"] > 25
    assert result.metrics["relations"]["gold"] > 0


def test_facts_teach_a_relation_whose_name_says_nothing():
    table = Path(first_facts([12], ["born_in"]))
    table.write_text(table.read_text().replace("born_in", "P19"))
    assert facts_in(relsift.run("news", QUICK, facts=table).model) == {
        ("Niels Bohr", "P19", "Copenhagen")
    }


def test_many_facts_few_facts_and_a_phrase_go_together():
    table = first_facts([60, 4], ["born_in", "founder_of"])
    result = learn("capital_of\tplace\tplace\t$1 is the capital of $2\n", facts=table)
    found = facts_in(result.model, f"{NEW} Oslo is the capital of Norway.")
    assert found == {*BOTH, ("Oslo", "capital_of", "Norway")}
    assert result.is_measured and "capital_of" not in result.figures["per_relation"]


def test_a_relation_with_few_rows_in_a_large_table_is_taken_to_be_rare(monkeypatch):
    table, counts = first_facts([60, 4], ["born_in", "founder_of"]), []
    for large in (500, 30):
        monkeypatch.setattr("relsift.teaching.run.LARGE_TABLE", large)
        taught = relsift.run("news", QUICK, facts=table).metrics["teaching"]
        counts.append(taught["relations"]["founder_of"]["facts"])
    assert counts[0] > 30 and 5 < counts[1] < 20


def test_a_known_negative_counts_against_its_wording():
    Path("t.txt").write_text(
        "".join(
            f"{a} was born near {b}.\n"
            for a, b in [
                ("Ada Lovelace", "London"),
                ("Niels Bohr", "Copenhagen"),
                ("Marie Curie", "Warsaw"),
            ]
        )
        + "Alan Turing was born in London.\n"
    )
    rows = "head\trelation\ttail\tcorrect\nAlan Turing\tborn_in\tLondon\ttrue\n"
    scores = []
    for more in (
        "",
        "Ada Lovelace\tborn_in\tLondon\tfalse\nNiels Bohr\tborn_in\tCopenhagen\tfalse\n",
    ):
        Path("f.tsv").write_text(rows + more)
        model = relsift.run("t.txt", QUICK, facts="f.tsv").model
        scores += [
            x.score
            for x in relsift.extract(
                model, text="Marie Curie was born near Warsaw.", threshold=0.01
            )
        ]
    assert scores[1] < scores[0] - 0.1


@pytest.mark.parametrize("phrase", ["$1 bought $2", "$2 was acquired by $1"])
def test_a_phrase_is_widened_and_keeps_its_direction(phrase):
    model = learn(f"acquired\torganization\torganization\t{phrase}\n").model
    for text in (
        "Microsoft acquired Nokia.",
        "Nokia was bought by Microsoft.",
        "The purchase of Nokia by Microsoft was a failure.",
        "Microsoft is buying Nokia.",
    ):
        assert facts_in(model, text) == {("Microsoft", "acquired", "Nokia")}, text
    assert not facts_in(model, "Microsoft sued Nokia. Microsoft did not buy Nokia.")


def test_a_name_is_enough_and_types_keep_the_users_spelling():
    model = learn("BornOn\tPeople\tDate\n").model
    (found,) = relsift.extract(model, text="Niels Bohr was born on 7 October 1885.")
    assert (found.relation, found.head.type, found.tail.type) == ("BornOn", "People", "Date")
    assert found.tail.name == "1885-10-07"


def test_a_symmetric_relation_has_one_row():
    model = learn("spouse\tperson\tperson\t$1 married $2\ttrue\n").model
    relsift.extract(model, text="Marie Curie married Pierre Laplace.", facts_out="t.tsv")
    assert len(Path("t.tsv").read_text().splitlines()) == 2


def test_another_language_is_widened_by_its_stems():
    Path("de.txt").write_text(
        "Carl Benz gründete Mercedes.\nDann gründen wir nichts.\nWir gründeten es.\n"
    )
    Path("names.tsv").write_text(
        "Carl Benz\tperson\nRobert Bosch\tperson\nMercedes\tFirma\nVarta\tFirma\n"
    )
    model = learn(
        "g\tperson\tFirma\t$1 gründete $2\n", "language=de", data="de.txt", names="names.tsv"
    ).model
    assert facts_in(model, "Carl Benz und wir gründeten Varta.") == {("Carl Benz", "g", "Varta")}
    assert not facts_in(model, "Carl Benz und wir besuchten Varta.")


def test_another_pattern_type_learns_from_the_students():
    model = relsift.run("news", QUICK, "pattern=surface", relations="relations.tsv").model
    assert "$1 was born in $2" in model.weights.rules.pattern.tolist()
    assert ("Niels Bohr", "born_in", "Copenhagen") in facts_in(model)


def test_a_grid_can_be_taught(cli):
    done = cli(
        "run",
        "-m",
        "--data",
        "news",
        "--relations",
        "relations.tsv",
        "parser=left_branching,dmv",
        "-o",
        "grid",
    )
    assert done.status == 0, done.err
    assert "facts" in Path("grid/results.tsv").read_text().splitlines()[0].split("\t")


def test_a_large_text_is_sampled_around_the_likely_facts(monkeypatch):
    monkeypatch.setattr("relsift.teaching.pool.SIZE", 40)
    monkeypatch.setattr("relsift.teaching.pool.LEAST_SIZE", 40)
    taught = learn("born_in\tperson\tplace\t$1 was born in $2\n").metrics["teaching"]["relations"]
    assert taught["born_in"]["candidates"] == 40 < taught["born_in"]["facts"]


def test_a_relation_with_no_candidates_is_named():
    Path("t.txt").write_text("Ada Lovelace met Charles Babbage.\n")
    result = learn("based_in\torganization\tplace\t$1 is based in $2\n", data="t.txt")
    assert (
        "no sentence has two entities"
        in result.metrics["teaching"]["relations"]["based_in"]["remark"]
    )
    assert facts_in(result.model, "Acme Corporation is based in Helsinki.")


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ("", "holds no relations"),
        (
            "a\tperson\tplace\twas born in $2\n",
            "own.tsv:2: the phrase 'was born in $2' does not have",
        ),
        ("a\tdrug\tplace\t$1 is made in $2\n", "nothing can find the type 'drug' of a. List some"),
        ("a\tperson\tplace\t$1 in $2\tmaybe\n", "Write true or false"),
        ("".join(f"r{n}\n" for n in range(101)), "at most 100 relations"),
    ],
    ids=["empty", "phrase", "type", "symmetric", "many"],
)
def test_a_bad_table_gets_one_message(cli, rows, said):
    Path("own.tsv").write_text(HEADER + rows)
    done = cli("run", "--data", "news", "--relations", "own.tsv", "-o", "out")
    assert done.status == 2 and Counter(done.err.split())["error:"] == 1 and said in done.err
    assert not Path("out").exists()
