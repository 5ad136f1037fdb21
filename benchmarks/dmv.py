"""The DMV's E-step and Viterbi beside SuPar's Eisner: python benchmarks/dmv.py [PYTHON ...]

    pip install torch && pip install --no-deps supar==1.1.4

Each further interpreter, which needs relsift and may have another JAX, is timed in the same run.
SuPar gets the same arc scores ready made, in unpadded batches of one length, and has no valence to
handle. Our times include looking the scores up and, in the E-step, adding up the counts and the
M-step too, as they are one compiled step. Both sides may use all cores.
"""

import argparse
import importlib.util
import json
import subprocess
import sys
from functools import partial

import jax
import numpy as np
from harness import DATA, compare, seconds

from relsift.core.io.inputs import Inputs
from relsift.core.run.threads import CORES
from relsift.plugins.annotators.tags.taggers import EnglishTagger
from relsift.plugins.parsers.dmv.expectation import Expectation
from relsift.plugins.parsers.dmv.parser import Dmv
from relsift.plugins.parsers.settings import DmvSettings
from relsift.plugins.parsers.toolkit import ArcTable, by_length

STEPS = 10


def trained(corpus):
    parser = Dmv(DmvSettings())
    parser.fit(corpus, seed=0)
    symbols = parser.alphabet.encode(corpus)
    return parser, [symbols[rows] for rows in by_length(corpus.sentences.length)]


def peer_seconds(table, groups, quantity):
    import torch

    for name in ("supar", "supar.utils"):  # Their __init__ imports what only neural parsers need.
        if name not in sys.modules:
            sys.modules[name] = importlib.util.module_from_spec(importlib.util.find_spec(name))
    crf = importlib.import_module("supar.structs").DependencyCRF
    torch.set_num_threads(CORES)
    # SuPar's matrices are [dependent, head].
    scores = [torch.tensor(table.scores(group).swapaxes(1, 2).copy()) for group in groups]
    return seconds(lambda: [getattr(crf(batch.requires_grad_()), quantity) for batch in scores])


def e_steps(most):
    """For short and long sentences: the task, the table, the sentences, and our seconds."""
    treebank = Inputs([DATA / "treebanks/en_ewt/train.conllu.gz"]).read().take(slice(most))
    parser, groups = trained(treebank)
    table = parser.table
    for bound in (10, 40):
        # We would count equal sentences once, so neither side is given any.
        short = [np.unique(group, axis=1) for group in groups if len(group) <= bound]
        expect = Expectation(short, len(table.root))
        start = expect(table)[0], ArcTable.zeros(len(table.root)), 0.1
        task = f"E-step, {sum(group.shape[1] for group in short):,} sentences of ≤ {bound} tokens"
        yield task, table, short, seconds(partial(expect.after_em, *start, STEPS), 5) / STEPS


def rows(most, pythons):
    command = [__file__, "--only-ours", *[f"--sentences={most}"] * bool(most)]
    others = [json.loads(subprocess.check_output([python, *command])) for python in pythons]
    for number, (task, table, groups, ours) in enumerate(list(e_steps(most))):
        theirs = peer_seconds(table, groups, "marginals")
        for version, time in [(jax.__version__, ours), *((v, own[number]) for v, own in others)]:
            yield f"{task}, JAX {version}", "SuPar marginals", theirs, time

    news = Inputs([DATA / "relations/nyt/train.jsonl.gz"]).read().take(slice(most))
    news = EnglishTagger().annotate(news)
    parser, groups = trained(news)
    task = f"Viterbi, {len(news):,} sentences of {news.sentences.length.mean():.0f} tokens"
    ours = seconds(lambda: parser.parse(news), repeats=10)
    yield task, "SuPar argmax", peer_seconds(parser.table, groups, "argmax"), ours


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("pythons", nargs="*")
    arguments.add_argument("--sentences", type=int, help="use only the first so many")
    arguments.add_argument("--only-ours", action="store_true", help=argparse.SUPPRESS)
    chosen = arguments.parse_args()
    if chosen.only_ours:
        print(json.dumps([jax.__version__, [row[-1] for row in e_steps(chosen.sentences)]]))
    else:
        compare(rows(chosen.sentences, chosen.pythons))
