"""Universal Dependencies trees, turned so that adpositions head their nouns."""

import numpy as np

from relsift.core import Corpus, Symbols, Trees


def in_style(corpus: Corpus, trees: Trees, adpositions: str) -> Trees:
    """The trees as the setting asks. A corpus with entity mentions is there for extraction."""
    turn = corpus.marked if adpositions == "auto" else adpositions == "heads"
    return turn_adpositions(corpus, trees) if turn else trees


def turn_adpositions(corpus: Corpus, trees: Trees) -> Trees:
    """In "born in Paris", born → Paris → in becomes born → in → Paris, as in the Penn Treebank.

    The `case` word nearest its noun takes the noun's head, its label, and the dependents that lie
    beyond it, so that arcs do not cross: the subject of "Ada is in Paris" hangs from "in".
    The noun gets the label `pobj`. A particle, such as the possessive 's, stays where it is.
    """
    assert trees.deprel is not None
    start = np.repeat(corpus.offsets[:-1], corpus.sentences.length)
    head = np.where(trees.head > 0, start + trees.head - 1, -1)  # as rows
    is_case = trees.deprel.map(lambda label: label.partition(":")[0]).encode(["case"]) == 0
    is_case &= (corpus.tags.encode(["PART"]) < 0) & (head >= 0)
    cases = np.flatnonzero(is_case & ~is_case[head])
    cases = cases[np.lexsort((abs(cases - head[cases]), head[cases]))]
    nouns, nearest = np.unique(head[cases], return_index=True)
    cases = cases[nearest]

    case_of = np.full(len(head) + 1, -1)  # The last row serves the roots, whose head is -1.
    case_of[nouns] = cases
    moved = np.flatnonzero(case_of[head] >= 0)
    case = case_of[head[moved]]
    beyond = (moved - case) * (case - head[moved]) > 0
    head[moved[beyond]] = case[beyond]
    head[cases], head[nouns] = head[nouns], cases

    labels = Symbols.concat([trees.deprel, Symbols.of(["pobj"])])
    labels.ids[cases], labels.ids[nouns] = labels.ids[nouns], labels.ids[-1]
    return Trees(np.where(head >= 0, head - start + 1, 0).astype(np.int32), labels[:-1])
