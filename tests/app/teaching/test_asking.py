import threading
from pathlib import Path
from types import SimpleNamespace

import pytest

import relsift
from relsift import testing
from relsift.core import Plugin, PluginError, Teacher, UserError

pytestmark = pytest.mark.usefixtures("own_text")


@pytest.fixture
def tutor(plug_in, monkeypatch, tmp_path):
    """Knows that someone who is a native of a place was born there, and that all else is not so."""
    monkeypatch.setenv("RELSIFT_CACHE", str(tmp_path / "cache"))
    Path("own.tsv").write_text("origin\tperson\tplace\t$1 originates at $2\n")
    seen = SimpleNamespace(asked=[], told=[], limit=None, answer=None, concurrency=1)

    class Tutor(Teacher):
        def __init__(self):
            self.concurrency = seen.concurrency

        def start(self, questions):
            seen.told.append(questions)

        def judge(self, questions):
            for each in questions:
                if len(seen.asked) == seen.limit:
                    raise KeyboardInterrupt
                seen.asked.append((each.text, each.head_span, each.tail_span))
                yield seen.answer(each) if seen.answer else float("born" in each.text)

    plug_in("teachers", Plugin("tutor", Tutor))
    return seen


def learn(*overrides, teacher="tutor", **options):
    settings = "pattern.paths=false", f"teacher={teacher}", "questions=60"
    return relsift.run("news", *settings, *overrides, relations="own.tsv", **options)


def test_a_teacher_teaches_what_the_phrase_does_not_say(tutor):
    stages, text = [], "Niels Bohr was born in Copenhagen. Niels Bohr left Oslo."
    assert not relsift.extract(learn(teacher="none").model, text=text)
    learn(output="out", progress=stages.append)
    assert len(tutor.asked) == len(set(tutor.asked)) == 60 and tutor.told == [60]
    assert "ask tutor: 40 of 60 questions" in stages
    assert [x.tail.text for x in relsift.extract("out/model", text=text)] == ["Copenhagen"]
    assert "tutor" not in Path("out/model/model.json").read_text()


@pytest.mark.parametrize("where", [{"output": "out", "cache": False}, {}], ids=["folder", "cache"])
def test_an_interrupted_run_loses_no_answer_and_a_rerun_asks_nothing_twice(tutor, where):
    tutor.limit = 27
    with pytest.raises(KeyboardInterrupt):
        learn(**where)
    tutor.limit = None
    resumed, again = learn(**where), learn(**where)
    assert len(tutor.asked) == len(set(tutor.asked)) == 60 and len(tutor.told) == 2
    assert resumed.rules.weight.tolist() == again.rules.weight.tolist()


def test_remembered_answers_hold_no_text_and_survive_a_cut_line(tutor):
    learn("cache=false", output="out")
    (file,) = Path("out").glob(".relsift-teacher/*")
    assert "born" not in file.read_text()
    file.write_text(file.read_text()[:-4])
    learn("cache=false", output="out")
    assert len(tutor.asked) == 61


def test_a_review_asks_the_teacher_nothing_and_keeps_what_it_taught(tutor):
    learn(output="out")
    review = relsift.review("out", serve=False)
    review.answer(review.ask(), None)
    assert relsift.extract(review.finish().model, text="Niels Bohr was born in Copenhagen.")
    learn(output="out")
    assert len(tutor.asked) == 60


def test_questions_may_be_asked_at_once(tutor):
    alone = learn("cache=false").rules.weight.tolist()
    tutor.concurrency, both = 2, threading.Barrier(2, timeout=20)
    tutor.answer = lambda question: 0 * both.wait() + float("born" in question.text)
    assert learn("cache=false").rules.weight.tolist() == alone


def test_unanswered_questions_are_counted_and_a_silent_teacher_is_stopped(tutor):
    tutor.answer = lambda question: None
    with pytest.raises(UserError, match="no usable answer to 10 questions"):
        learn()
    tutor.answer = lambda question: None if len(tutor.asked) % 6 == 0 else 1.0
    assert learn().metrics["skipped"]["questions that the teacher did not answer"] == 10
    assert len(tutor.asked) == 70


def test_the_contract_is_tested(tutor):
    testing.check_teacher("tutor")
    tutor.answer = lambda question: 7
    with pytest.raises(PluginError, match="out of range"):
        testing.check_teacher("tutor")
