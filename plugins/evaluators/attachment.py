"""How well a parser's trees agree with a treebank's."""

from unicodedata import category

import numpy as np

from relsift.core import Corpus, Evaluator, Metrics, Needs, Symbols, Trees
from relsift.core.data.columns import Bools, offsets_of
from relsift.core.data.tagsets import universal_tags
from relsift.core.run.pipeline import Run

SHORT = 10  # words, punctuation apart, as in the literature on grammar induction


class AttachmentEvaluator(Evaluator):
    needs: Needs = frozenset({"trees"})

    def evaluate(self, run: Run) -> Metrics:
        split = run.held_out
        return {"split": split, **attachment(run.splits[split], run.trees(split))}


def attachment(treebank: Corpus, trees: Trees) -> Metrics:
    """Shares of the words. As in the CoNLL 2018 shared task, `uas` and `las` count punctuation, and
    ignore the subtypes of labels. `las` is None unless both sides have labels."""
    gold, lengths = treebank.gold, treebank.sentences.length
    start = np.repeat(treebank.offsets[:-1], lengths)
    position = np.arange(len(trees)) - start + 1
    directed = trees.head == gold.head
    backward = (trees.head > 0) & (gold.head[start + trees.head - 1] == position)
    correct = {"uas": directed, "las": None, "undirected": directed | backward}
    if trees.deprel is not None and gold.deprel is not None:
        expected = _without_subtypes(gold.deprel)
        same = _without_subtypes(trees.deprel).encode(expected.names) == expected.ids
        correct["las"] = directed & same

    def shares(counted: Bools) -> Metrics:
        figures = {
            name: None if right is None or not counted.any() else float(right[counted].mean())
            for name, right in correct.items()
        }
        return {**figures, "words": int(counted.sum())}

    def with_and_without_punctuation(counted: Bools) -> Metrics:
        return {**shares(counted), "without_punctuation": shares(counted & lexical)}

    lexical = ~_punctuation(treebank)
    words = np.diff(offsets_of(lexical.astype(np.int8))[treebank.offsets])
    return {
        **with_and_without_punctuation(np.ones(len(trees), bool)),
        f"up_to_{SHORT}_words": with_and_without_punctuation(np.repeat(words <= SHORT, lengths)),
    }


def _without_subtypes(labels: Symbols) -> Symbols:
    return labels.map(lambda label: label.partition(":")[0])


def _punctuation(treebank: Corpus) -> Bools:
    """By tag where the tag set is known, and else by spelling, as in the CoNLL-X shared task."""
    if treebank.tagset in ("universal", "penn"):
        return np.asarray(universal_tags(treebank, "scoring").encode(["PUNCT"]) == 0)
    return treebank.tokens.form.test(lambda form: all(category(c)[0] == "P" for c in form))
