import csv
import io
import random
from itertools import product

import numpy as np
import pytest
from nltk import edit_distance

import relsift
from relsift.applications.correction.distance import changes_in_distance
from relsift.applications.correction.document import Translation
from relsift.applications.correction.edits import EditKind, Edits
from relsift.applications.correction.softmax import Softmax
from relsift.applications.correction.text import Text
from relsift.applications.correction.trigrams import Trigrams
from relsift.cli import main
from relsift.config import compose
from relsift.core import Sentence, Symbols, UserError, corpus_of

PEOPLE = ["teacher", "doctor", "farmer", "pilot", "child", "driver", "baker", "judge"]
QUALITIES = ["old", "young", "tired", "happy", "clever", "quiet"]
VERBS = ["depends on", "listens to", "waits for", "agrees with", "looks at", "believes in"]


def sentences(count, seed=0):
    pick = random.Random(seed).choice
    return [
        f"The {pick(QUALITIES)} {pick(PEOPLE)} {pick(VERBS)} a {pick(QUALITIES)} {pick(PEOPLE)}."
        for _ in range(count)
    ]


def saved(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return saved(tmp_path_factory.mktemp("clean") / "clean.txt", sentences(3000))


FAULTY = (
    "\ufeffThe old pilot depends at a quiet child.\r\n\r\n"
    "The  doctor young listens to a tired judge.  Voilà\u00a0!\r\n"
    "The happy baker waits for a clever farmer clever farmer.\r\n"
    "The tired judge looks at a happy pilot."
)
REPAIRED = (
    FAULTY.replace("depends at", "depends on")
    .replace("doctor young", "young doctor")
    .replace("clever farmer clever farmer", "clever farmer")
)


@pytest.mark.parametrize("overrides", [(), ("parser=ncmi_mst",)])
def test_each_suggestion_has_its_place_confidence_and_reason(clean, tmp_path, overrides):
    (path := tmp_path / "in.txt").write_bytes(FAULTY.encode())
    found = relsift.correct(path, *overrides, train=clean).suggestions
    assert [(s["line"], s["column"], s["kind"], s["replacement"]) for s in found] == [
        (1, 23, "preposition", "on"),
        (3, 6, "order", "young doctor"),
        (4, 42, "repetition", ""),
    ]
    assert all(0.5 <= suggestion["confidence"] < 1 for suggestion in found)
    assert "finds 'on'" in found[0]["reason"]


def test_only_apply_rewrites_and_it_keeps_all_other_bytes(clean, tmp_path, capsys):
    (path := tmp_path / "in.txt").write_bytes(FAULTY.encode())
    command = ["correct", str(path), "--train", str(clean)]
    assert main(command) == 0
    rows = csv.DictReader(io.StringIO(capsys.readouterr().out), delimiter="\t")
    assert [row["original"] for row in rows] == ["at", "doctor young", " clever farmer"]
    assert main([*command, "--apply", "-o", str(tmp_path / "out.txt")]) == 0
    assert (tmp_path / "out.txt").read_bytes() == REPAIRED.encode()
    assert main([*command, "--apply", "-o", str(path)]) == 2
    assert path.read_bytes() == FAULTY.encode()


def test_clean_text_is_left_alone(clean, tmp_path):
    path = saved(tmp_path / "in.txt", sentences(300, seed=1))
    assert relsift.correct(path, train=clean).suggestions == []


def test_post_edits_teach_which_repairs_are_wanted(tmp_path):
    """Here the editors mend prepositions, and leave each repetition as it is."""
    good = sentences(2400)
    repeated = [f"{line[:-1]} {line.split(' a ')[1]}" for line in good[:250]]
    pairs = [(line.replace(" on ", " at "), line) for line in good[250:]]
    pairs += [(line, line) for line in repeated]
    table = saved(tmp_path / "pairs.tsv", map("\t".join, pairs))
    lines = ["The old pilot depends at a quiet child.", "The old judge looks at a baker a baker."]
    found = relsift.correct(saved(tmp_path / "in.txt", lines), train=table)
    assert found.text.splitlines() == ["The old pilot depends on a quiet child.", lines[1]]


@pytest.mark.parametrize(
    ("text", "kind", "start", "length", "word", "expected"),
    [
        ("In May we met.", EditKind.PREPOSITION, 0, 1, "on", "On May we met."),
        ("MADE IN WOOD.", EditKind.PREPOSITION, 1, 1, "of", "MADE OF WOOD."),
        ("Cat the saw a cat.", EditKind.ORDER, 0, 2, "", "The cat saw a cat."),
        ("Ada with we went.", EditKind.ORDER, 0, 2, "", "With Ada we went."),
        ("Of we met.", EditKind.EXTRA_PREPOSITION, 0, 1, "", "We met."),
        ("We met (in here).", EditKind.EXTRA_PREPOSITION, 3, 1, "", "We met (here)."),
        ("We met in.", EditKind.EXTRA_PREPOSITION, 2, 1, "", "We met."),
        ("A big dog, big dog ran.", EditKind.REPETITION, 3, 3, "", "A big dog ran."),
        ("We saw the\r\nthe cat.", EditKind.REPETITION, 3, 1, "", "We saw the\r\ncat."),
    ],
)
def test_edits_mind_case_spaces_and_lines(tmp_path, text, kind, start, length, word, expected):
    (path := tmp_path / "in.txt").write_bytes(text.encode())
    document = Translation.read(path, compose(["data.format=paragraphs"]))
    edits = Edits.of(kind, np.array([start]), length, np.ones(1), word=Symbols.of([word]))
    assert document.rewritten(document.suggestions(edits, np.ones(1))) == expected


def test_parts_of_words_are_never_moved(tmp_path):
    corpus = Translation.read(
        saved(tmp_path / "in.txt", ["We can't go in/out now."]), compose()
    ).corpus
    assert corpus.tokens.form[Text(corpus, None).movable].tolist() == ["We", "go", "now"]


@pytest.mark.parametrize(
    ("text", "training", "message"),
    [
        ([], sentences(400), "no text"),
        (["A cat."], [], "no text"),
        (["A cat."], sentences(30), "too little text"),
        (["A cat."], [f"A{n} b{n} c{n}." for n in range(600)], "no preposition"),
        (["A cat."], [f"{line}\t{line}" for line in sentences(30)], "too few post-edits"),
        (["A cat."], [f"{line}\t{line}" for line in sentences(400)], "too few post-edits"),
        (["A cat."], [f"{n}\t{line}" for n, line in enumerate(sentences(400))], "in common"),
        (['{"tokens": ["A", "cat"]}'], sentences(400), "not plain text"),
    ],
)
def test_unfit_text_is_refused(tmp_path, text, training, message):
    with pytest.raises(UserError, match=message):
        relsift.correct(saved(tmp_path / "in", text), train=saved(tmp_path / "train", training))


def test_changes_in_distance_agree_with_nltk():
    choices = random.Random(0).choices
    written, wanted = ([choices("abc", k=k) for k in lengths] for lengths in ([4, 6], [5, 3]))
    text = Text(corpus_of(map(Sentence, written)), None)
    for (row, words), place, kind in product(enumerate(written), range(3), EditKind):
        length = 2 if kind in (EditKind.ORDER, EditKind.REPETITION) else 1
        new = {EditKind.PREPOSITION: ["c"], EditKind.ORDER: words[place : place + 2][::-1]}.get(
            kind, []
        )
        start = text.corpus.offsets[[row]] + place
        edits = Edits.of(kind, start, length, np.ones(1), word=Symbols.of(["c"]))
        after = edit_distance(words[:place] + new + words[place + length :], wanted[row])
        found = changes_in_distance(text, edits, corpus_of(map(Sentence, wanted)))
        assert found.tolist() == [after - edit_distance(words, wanted[row])]


def test_trigram_probabilities_sum_to_one():
    model = Trigrams(np.random.default_rng(0).integers(6, size=(3, 60)))
    for history in product(range(7), repeat=2):
        trigrams = np.array([[*history, word] for word in range(6)]).T
        assert np.exp(model.log_probability(trigrams)).sum() == pytest.approx(1)


def test_softmax_learns_the_shares_of_its_choices():
    chosen = np.random.default_rng(0).choice(3, 5000, p=[0.7, 0.2, 0.1])
    model, features, signs = Softmax(3, bits=4), np.tile([1, 2], (5000, 1)), np.float32([1, -1])
    model.learn(features, signs, chosen)
    found, scores = model.log_probabilities(features[:1], signs)[0], signs @ model.weights[1:3]
    assert found == pytest.approx(scores - np.log(np.exp(scores).sum()), abs=1e-5)
    assert np.exp(found) == pytest.approx([0.7, 0.2, 0.1], abs=0.04)
