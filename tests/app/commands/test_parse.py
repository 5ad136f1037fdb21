import json

import pytest

import relsift
from relsift.cli import main
from relsift.core import Mention, Sentence, UserError, corpus_of

# Unlike in English, the first word is the root.
BACKWARD = "1|the|_|DET|_|_|0|top|_|_\n2|dog|_|NOUN|_|_|1|under|_|Gloss=dog\n\n".replace("|", "\t")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bank.conllu").write_text(BACKWARD * 20)
    (tmp_path / "text.txt").write_text("Ada lived in London.")


def heads(*arguments, **options):
    return next(iter(relsift.parse(*arguments, **options))).heads


def test_text_becomes_conllu_on_stdout(capsys):
    assert main(["parse", "text.txt", "parser=malt"]) == 0
    assert capsys.readouterr().out.replace("\t", "|").split("\n")[1:] == [
        "# text = Ada lived in London.",
        "1|Ada|_|PROPN|_|_|2|nsubj|_|_",
        "2|lived|_|VERB|_|_|0|root|_|_",
        "3|in|_|ADP|_|_|4|case|_|_",
        "4|London|_|PROPN|_|_|2|obl|_|SpaceAfter=No",
        "5|.|_|PUNCT|_|_|2|punct|_|_",
        "",
        "",
    ]


def test_the_inputs_trees_are_learned_from_only_when_asked():
    assert heads("bank.conllu", parser="malt") == [2, 0]
    assert (
        relsift.parse("bank.conllu", parser="malt", train="bank.conllu").conllu() == BACKWARD * 20
    )
    assert heads("bank.conllu", parser="given") == [0, 1]


def test_entities_do_not_change_the_style_of_the_trees():
    corpus = corpus_of([Sentence(["Ada", "lived", "in", "London"], [Mention(0, 1)])])
    assert heads(corpus, parser="malt") == [2, 0, 4, 2]


@pytest.mark.parametrize("parser", ["malt", "ncmi_mst"])
def test_a_saved_parser_gives_the_same_trees(parser, tmp_path):
    relsift.parse("text.txt", parser=parser, train="bank.conllu", save="kept", output="first")
    (tmp_path / "bank.conllu").unlink()
    assert main(["parse", "text.txt", "--model", "kept", "-o", "second"]) == 0
    assert (tmp_path / "first").read_text() == (tmp_path / "second").read_text()


def test_a_later_format_is_refused(tmp_path):
    relsift.parse("text.txt", parser="left_branching", save="kept")
    manifest = tmp_path / "kept" / "parser.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 3}))
    with pytest.raises(UserError, match="format 3"):
        relsift.parse("text.txt", model="kept")


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ("parser=malt", "nothing to parse"),
        ("text.txt parser=malt --train text.txt", "learns from trees"),
        ("text.txt parser=given", "no trees"),
        ("text.txt parser=malt language=de", "is English"),
        ("text.txt --model .", "not a parser"),
        ("text.txt --model kept parser=malt", "keeps its training"),
        ("text.txt --save .", "something else"),
        ("text.txt -o text.txt", "is an input"),
    ],
)
def test_a_mistake_gets_a_message(arguments, problem, capsys):
    assert main(["parse", *arguments.split()]) == 2
    assert problem in capsys.readouterr().err


def test_a_notebook_draws_the_trees():
    assert ">London</text>" in relsift.parse("text.txt", parser="left_branching")._repr_html_()
