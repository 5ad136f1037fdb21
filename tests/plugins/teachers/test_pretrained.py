"""With the real models, which are downloaded by name."""

import subprocess
import sys
from pathlib import Path

import pytest

import relsift
from relsift import testing
from relsift.core import Question, UserError, installed
from relsift.core.model.extractions import Argument

pytest.importorskip("transformers")

NEWS = Path(__file__).parents[3] / "examples" / "own_text" / "news"


def about(text, head, tail, name=None):
    spans = [(text.index(x), text.index(x) + len(x)) for x in (head, tail)]
    sides = Argument(head, "person", 0, 1, name=name), Argument(tail, "place", 0, 1)
    return Question("d", "born_in", *sides, text, *spans, ("$1 was born in $2",))


def test_the_entailment_model_judges_the_sentence():
    teacher = installed().choose("teacher", {"name": "nli"}).create()
    native = about("He was a native of Venice, where he was born.", "He", "Venice", "Vivaldi")
    assert native.resolved.startswith("Vivaldi was") and native.statements == [
        "Vivaldi was born in Venice"
    ]
    yes, no, other = teacher.judge(
        [
            native,
            about("Vivaldi died in Vienna.", "Vivaldi", "Vienna"),
            about("Bach met Liszt, who was born in Raiding.", "Liszt", "Raiding"),
        ]
    )
    assert yes > 0.5 > no and other > 0.5


def test_the_entailment_model_keeps_the_contract():
    testing.check_teacher("nli")


def test_pretrained_models_teach_and_extraction_needs_none(cli):
    Path("r.tsv").write_text("born_in\tPerson\tPlace\t$1 was born in $2\n")
    settings = "teacher=nli", "questions=30", "entities=transformers", "entities.sentences=60"
    done = cli(
        "run",
        "--data",
        NEWS / "lives.txt",
        "--relations",
        "r.tsv",
        *settings,
        "pattern.paths=false",
        "-o",
        "out",
    )
    assert done.status == 0 and "20 of 30 questions" in done.err
    script = """if True:
        import sys, relsift
        sys.modules.update(torch=None, transformers=None)
        found = relsift.extract("out", text="Niels Bohr was born in Oslo.")
        print(*((x.head.text, x.head.type) for x in found))
    """
    assert (
        subprocess.check_output([sys.executable, "-c", script], text=True)
        == "('Niels Bohr', 'Person')\n"
    )


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ("teacher.model=dslim/bert-base-NER", "no entailment model|not trained for sequence"),
        ("teacher.model=/no/such/folder", "cannot load the model '/no/such/folder'"),
    ],
)
def test_a_wrong_model_is_named(tmp_path, setting, said):
    (tmp_path / "r.tsv").write_text("born_in\tperson\tplace\n")
    with pytest.raises(UserError, match=said):
        relsift.run(
            NEWS, "teacher=nli", setting, "pattern.paths=false", relations=tmp_path / "r.tsv"
        )


@pytest.mark.parametrize("setting", ["teacher=nli", "teacher=llm", "entities=transformers"])
def test_a_missing_extra_gets_its_remedy(cli, monkeypatch, setting):
    monkeypatch.setattr("relsift.plugins.shared.pretrained.find_spec", lambda name: None)
    Path("r.tsv").write_text("born_in\n")
    done = cli("run", "--data", NEWS, "--relations", "r.tsv", setting)
    assert (
        done.status == 2 and f"{setting} needs" in done.err and 'install ".[teacher]"' in done.err
    )
