import numpy as np
import pytest

import relsift
from relsift.core import Sentence, Symbols, Trees, UserError, corpus_of
from relsift.core.data.trees import chain
from relsift.core.io.inputs import Inputs
from relsift.plugins.evaluators.attachment import attachment


@pytest.mark.parametrize("tags", [["DET", "NOUN", "VERB", "PUNCT"], ["DT", "NN", "VBZ", "."], None])
def test_each_score_by_hand(tags):
    labels = ["det", "nsubj:pass", "root", "punct"]
    gold = corpus_of(
        [Sentence(["a", "b", "c", "!"], tags=tags, heads=[2, 3, 0, 3], deprels=labels)]
    )
    scores = attachment(
        gold, Trees(np.array([3, 1, 0, 3]), Symbols.of(["det", "x", "root:y", "x"]))
    )
    assert (scores["uas"], scores["las"], scores["undirected"]) == (2 / 4, 1 / 4, 3 / 4)
    assert scores["without_punctuation"] == {
        "uas": 1 / 3,
        "las": 1 / 3,
        "undirected": 2 / 3,
        "words": 3,
    }


def test_short_sentences_are_measured_without_their_punctuation():
    gold = corpus_of(Sentence(["w"] * n + ["."], heads=[0] + [1] * n) for n in (10, 11))
    scores = attachment(gold, chain(gold.sentences.length))
    assert (scores["words"], scores["up_to_10_words"]["words"], scores["las"]) == (23, 11, None)
    assert attachment(gold.take([1]), chain(np.array([12])))["up_to_10_words"]["uas"] is None


def test_a_run_needs_a_treebank():
    with pytest.raises(UserError, match="CoNLL-U"):
        relsift.run(evaluator="attachment", parser="left_branching")


def test_maltparsers_output_gets_the_official_scores(shared):
    folder = shared / "treebanks" / "en_ewt"
    gold = Inputs([folder / "test.conllu.gz"]).read()
    output = Inputs([folder / "maltparser-output.conllu.gz"]).read()
    forest = [line.split("\t") for lines in output.sentences.conllu for line in lines.split("\n")]
    heads = np.array([row[6] for row in forest if row[0].isdigit()], np.int32)
    scores = attachment(gold, Trees(heads, output.gold.deprel))
    assert (round(100 * scores["uas"], 2), round(100 * scores["las"], 2)) == (85.18, 82.63)
