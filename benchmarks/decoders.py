"""The spanning-tree decoders beside their peers, on one core: python benchmarks/decoders.py

    pip install ufal.chu_liu_edmonds networkx

Scores are random, for sentences with the lengths of the English treebank's. The peers' matrices
and graphs are made beforehand, and both sides must find trees of the same weight.
"""

import argparse
from itertools import islice

import networkx as nx
import numpy as np
from harness import DATA, compare, seconds
from ufal.chu_liu_edmonds import chu_liu_edmonds as ufal_decode

from relsift.core.io.inputs import Inputs
from relsift.plugins.parsers.toolkit import chu_liu_edmonds, spanning_trees

TOP = 10


def stacks(lengths, extra):
    rng = np.random.default_rng(0)
    sizes = zip(*np.unique(lengths, return_counts=True), strict=True)
    return [rng.random((count, n + extra, n + extra)) for n, count in sizes]


def arborescences(lengths):
    ours = stacks(lengths, extra=1)
    # UFAL's matrices are [dependent, head]. It allows many roots, unless each costs too much.
    theirs = [np.ascontiguousarray(scores.T) for stack in ours for scores in stack]
    for scores in theirs:
        scores[:, 0] -= 1000
    found = [heads.tolist() for stack in ours for heads in chu_liu_edmonds(stack)]
    assert found == [ufal_decode(scores)[0][1:] for scores in theirs]

    task, peer = f"Chu-Liu-Edmonds, {len(lengths):,} sentences", "ufal.chu_liu_edmonds"
    peer_seconds = seconds(lambda: [ufal_decode(scores) for scores in theirs])
    yield task, peer, peer_seconds, seconds(lambda: list(map(chu_liu_edmonds, ours)), 10)
    singly = seconds(lambda: [chu_liu_edmonds(scores) for stack in ours for scores in stack])
    yield "the same, with a call for each sentence", peer, peer_seconds, singly


def top_trees(lengths):
    ours = stacks(lengths, extra=0)
    graphs = [nx.from_numpy_array(np.triu(weights, 1)) for stack in ours for weights in stack]

    def peer():
        return [list(islice(nx.SpanningTreeIterator(g, minimum=False), TOP)) for g in graphs]

    totals = np.concatenate([spanning_trees(stack, TOP)[1] for stack in ours])
    assert np.allclose(totals, [[tree.size("weight") for tree in trees] for trees in peer()])
    task = f"top {TOP} spanning trees, {len(lengths):,} sentences of 4 to 15 tokens"
    our_seconds = seconds(lambda: [spanning_trees(stack, TOP) for stack in ours], 10)
    yield task, "networkx", seconds(peer, 1), our_seconds


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--sentences", type=int, help="use only the first so many")
    treebank = Inputs([DATA / "treebanks/en_ewt/train.conllu.gz"]).read()
    lengths = treebank.sentences.length[: arguments.parse_args().sentences]
    compare([*arborescences(lengths), *top_trees(lengths[(lengths >= 4) & (lengths <= 15)][:200])])
