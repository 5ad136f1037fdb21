import shutil
import threading
from itertools import combinations
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import relsift
from relsift.core import UserError
from relsift.plugins.shared.answers import Answer, read_answers
from relsift.reviewing.answer_file import AnswerFile
from relsift.reviewing.refitting import Refitter
from relsift.reviewing.trust import interval

AGAIN = "run", "--data", "news", "--relations", "relations.tsv", "pattern.paths=false"


def triple(found):
    return found.head.name or found.head.text, found.relation, found.tail.name or found.tail.text


def reported(model="out/model", **options):
    return set(map(triple, relsift.extract(model, *["news"] * (not options), **options)))


def known():
    return {tuple(line.split("\t")) for line in Path("facts.tsv").read_text().splitlines()}


def teach(review, count):
    for _ in range(count):
        question = review.ask()
        review.answer(question, triple(question) in known())


def test_answers_make_the_model_better_and_run_uses_them_again(run, cli):
    def f1():
        wanted = {fact for fact in known() if fact[1] != "author_of"}
        return 2 * len(reported() & wanted) / (len(reported()) + len(wanted))

    before, review = f1(), relsift.review(run, serve=False)
    teach(review, 100)
    review.finish()
    assert f1() > before + 0.03
    answers, patterns = (
        (run / "answers.tsv").read_bytes(),
        (run / "model/patterns.tsv").read_bytes(),
    )
    assert cli(*AGAIN, "-o", run, "--overwrite").status == 0
    assert cli(*AGAIN, "-o", "other", "--answers", run / "answers.tsv").status == 0
    assert (run / "answers.tsv").read_bytes() == answers
    assert (
        (run / "model/patterns.tsv").read_bytes()
        == patterns
        == Path("other/model/patterns.tsv").read_bytes()
    )
    assert "part of the run" in cli("extract", run, "news", "--facts-out", run / "answers.tsv").err
    assert len(relsift.review("other", serve=False).file.read()) == 100


def test_answers_outlive_the_tokenizer_and_the_documents(run):
    Path("a.tsv").write_text(
        "sentence\thead\trelation\ttail\tverdict\n"
        "Prof. Dr. Ida Noddack hails. From Wesel!\tIda Noddack\tborn_in\tWesel\tyes\n"
    )
    result = relsift.run("more", "pattern.paths=false", relations="relations.tsv", answers="a.tsv")
    assert result.metrics["teaching"]["relations"]["born_in"]["answers"] == 1


def test_no_question_comes_twice_and_they_end(run):
    review, asked = relsift.review(run, serve=False), []
    assert review.ask() == review.ask()
    while question := review.ask("Capital Of"):
        asked.append(question)
        review.answer(question, None)
    assert len(asked) == len(set(map(triple, asked))) > 20
    review.undo(asked[3])
    assert triple(review.ask("capital_of")) == triple(asked[3])
    with pytest.raises(TypeError, match="True, False, or None"):
        review.answer(asked[0], "no")


def test_a_rejected_fact_does_not_come_back(run):
    fact, review = ("Galileo", "born_in", "Pisa"), relsift.review(run, serve=False)
    assert fact in reported()
    always = Answer(kind="pattern", relation="born_in", value="$1 was born in $2", verdict="always")
    review.add(
        [always, Answer(kind="fact", head="galileo", relation="born_in", tail="Pisa", verdict="no")]
    )
    review.finish()
    assert fact not in reported() and ("Nelson Mandela", "born_in", "Mvezo") in reported()


def test_a_no_removes_the_fact_from_that_sentence_alone(run):
    review = relsift.review(run, serve=False)
    question = review.ask("born_in")  # The first is the likeliest.
    review.answer(question, False)
    review.finish()
    assert not reported(text=question.text) & {triple(question)}
    assert reported(text="We know that {} was born in {}.".format(*question.names))


def test_a_persons_rules_and_edits_survive_every_refit(run, cli):
    file = run / "model/patterns.tsv"
    removed = file.read_text().splitlines()[1].split("\t")[:2]
    lines = file.read_text().splitlines(keepends=True)
    file.write_text("".join([lines[0], *lines[2:], "born_in\t$1 hatched in $2\n"]))
    review = relsift.review(run, serve=False)
    review.add([Answer(kind="threshold", relation="capital_of", value="0.9")])
    review.add(
        [
            Answer(
                kind="pattern",
                relation="based_in",
                value="$1 ** headquartered ** $2",
                verdict="never",
            )
        ]
    )
    teach(review, 8)
    review.finish()
    assert cli(*AGAIN, "-o", run).status == 0
    assert removed not in [line.split("\t")[:2] for line in file.read_text().splitlines()]
    text = "Niels Bohr hatched in Copenhagen. Huawei Corp. is headquartered in Shenzhen."
    assert reported(text=text) == {("Niels Bohr", "born_in", "Copenhagen")}
    assert relsift.open_model(run).weights.thresholds == {"capital_of": 0.9}
    assert "hatched" in (run / "patterns.kept.tsv").read_text()


def test_of_an_answer_and_an_edit_of_the_file_the_later_counts(run):
    def answer(review, verdict):
        review.add([Answer(kind="pattern", relation="born_in", value="$1 x $2", verdict=verdict)])

    file, review = run / "model/patterns.tsv", relsift.review(run, serve=False)
    answer(review, "2")
    review.finish()
    file.write_text(file.read_text().replace("\t2.0\t", "\t3.0\t", 1))
    review = relsift.review(run, serve=False)
    assert [each.verdict for each in review.file.read()] == ["3.0"]
    answer(review, "4")
    assert [each.verdict for each in relsift.review(run, serve=False).file.read()] == ["4"]


def test_a_relation_too_many_is_refused_and_not_saved(run):
    review = relsift.review(run, serve=False)
    room = 100 - len(review.state.lessons)
    review.add([Answer(kind="relation", relation=f"r{number}") for number in range(room)])
    review.add_relation("Born In", phrases="$1 hails from $2")
    with pytest.raises(UserError, match="at most 100 relations"):
        review.add_relation("another")
    assert len(review.file.read()) == room + 1


def test_an_answer_that_is_taken_back_while_it_fails_is_forgotten(tmp_path):
    file, refitted = AnswerFile(tmp_path), threading.Event()
    file.add([bad := Answer(kind="relation", relation="r")])

    def update(facts):
        if file.read():
            file.withdraw(bad)
            raise UserError("it cannot be learned")
        refitted.set()
        return SimpleNamespace(found={})

    refitter = Refitter(SimpleNamespace(file=file, state=None, update=update))
    assert refitted.wait(5)
    refitter.stop()


def test_a_corrected_name_is_found_from_then_on(run):
    text, review = "The firm easyjet is based in Luton.", relsift.review(run, serve=False)
    assert ("easyjet", "based_in", "Luton") not in reported(text=text)
    review.add([Answer(kind="name", head="easyjet", head_type="organization")])
    review.finish()
    assert ("easyjet", "based_in", "Luton") in reported(text=text)


def test_a_review_starts_from_nothing_and_is_resumed(run):
    review = relsift.review(data="news", output="new", serve=False, parser="left_branching")
    assert review.ask() is None
    with pytest.raises(UserError, match="nothing can find the type 'gene'"):
        review.add_relation("encodes", "gene", "gene")
    review.add_relation("born_on", "person", "date", "$1 was born in $2")
    resumed = relsift.review("new", serve=False)
    assert resumed.ask().tail.type == "date"
    resumed.finish()
    assert ("Nelson Mandela", "born_on", "1918") in reported("new")


@pytest.mark.parametrize(
    "settings", [["pattern.paths=false"], ["parser=left_branching", "pattern=surface"]]
)
def test_a_run_that_learned_from_a_table_can_be_reviewed(run, settings):
    first = relsift.run("news", *settings, facts="facts.tsv", output="table")
    review = relsift.review("table", serve=False)
    teach(review, 10)
    assert review.finish().headline["f1"] > first.headline["f1"] - 0.15
    assert ("Galileo", "born_in", "Pisa") in reported("table")


def test_a_sample_measures_and_never_teaches(run):
    review, patterns = relsift.review(run, serve=False), (run / "model/patterns.tsv").read_bytes()
    verdicts = []
    while question := review.sample("founder_of"):
        verdicts.append(triple(question) in known())
        review.check(question, verdicts[-1])
        if len(verdicts) == 15:
            early = review.precision("founder_of")
    whole = review.precision("founder_of")
    assert whole.facts == len({x for x in reported() if x[1] == "founder_of"}) == len(verdicts)
    assert early.low < early.estimate == np.mean(verdicts[:15]) <= early.high
    assert whole.low == whole.estimate == np.mean(verdicts) == whole.high
    review.finish()
    assert (run / "model/patterns.tsv").read_bytes() == patterns


@pytest.mark.parametrize("right", range(13))
def test_the_interval_covers_every_truth_in_95_of_100_samples(right):
    facts = [True] * right + [False] * (12 - right)
    intervals = [interval(count, 5, 12) for count in range(6)]
    bounds = [intervals[sum(sample)] for sample in combinations(facts, 5)]
    assert np.mean([low <= right / 12 <= high for low, high in bounds]) >= 0.95
    assert max(high - low for low, high in intervals) < 0.7


def test_writers_at_once_lose_and_repeat_nothing(tmp_path):
    def write(writer):
        file = AnswerFile(tmp_path)
        for number in range(25):
            for head in (f"A{number}", f"B{writer}-{number}"):
                file.add([Answer(kind="fact", head=head, relation="r", tail="C", verdict="yes")])

    writers = [threading.Thread(target=write, args=[writer]) for writer in range(4)]
    for step in (threading.Thread.start, threading.Thread.join):
        for each in writers:
            step(each)
    assert len(read_answers(tmp_path / "answers.tsv")) == 125
    assert len((tmp_path / "answers.tsv").read_text().splitlines()) == 126


def test_what_cannot_be_reviewed_is_named(run, cli):
    assert "not a run" in cli("review", "news").err
    assert "needs one folder" in cli("review", "--data", "news").err
    assert "no such file" in cli("review", "--data", "nowhere", "-o", "new").err
    assert "cannot listen on port" in cli("review", run, "--port", "70000").err
    shutil.copy("facts.tsv", run / "metrics.json")
    assert "was edited" in cli("review", run).err
