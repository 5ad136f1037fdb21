"""Reviews in which the answer key stands in for the person.

    python benchmarks/review.py [--dev] [--corpus NAME] [--way WAY] [--figure FILE]

Test F1 after some answers for each relation: to the questions that are chosen, to random ones, and
to chosen ones after `teacher=nli`. Then how often a sample's interval holds the true precision.
"""

import argparse
import tempfile

import numpy as np
from documents import CORPORA, Key, given, scores
from harness import DATA, table

import relsift
from relsift.plugins.shared.answers import answer_to, checked
from relsift.reviewing.trust import measure

STEPS = (0, 5, 10, 20, 50, 100)
WAYS = {"chosen": "phrases", "random": "phrases", "after nli": "nli"}
LABELS = {"chosen": "chosen questions", "random": "random ones", "after nli": "after teacher=nli"}
SAMPLE, SEEDS = 30, 20


def curve(folder, way, split, covered):
    options, key = given(folder)[WAYS[way]], Key(folder, "train")
    with tempfile.TemporaryDirectory() as output:
        relsift.run(**options, output=output)
        review, random = relsift.review(output, serve=False), np.random.default_rng(0)
        lessons = review.update().lessons
        drawn = {
            name: random.permutation(len(each.rows))[:, None] for name, each in lessons.items()
        }
        for step in range(STEPS[-1] + 1):
            if step in STEPS:
                found = relsift.extract(
                    review.update().run.current_model(), folder / f"{split}.jsonl.gz"
                )
                yield scores(folder, split, found)[2]
            for name, lesson in lessons.items() if step < STEPS[-1] else ():
                asked = (
                    lesson.questions(drawn[name][step])[0] if way == "random" else review.ask(name)
                )
                review.answer(asked, bool(key.hits(asked)))
        if way == "chosen":
            covered += coverage(review, key)


def coverage(review, key):
    """For each relation and seed, whether the interval holds the share of right facts."""
    state = review.update(facts=True)
    for name, found in state.found.items():
        threshold = review.threshold(state, name)
        facts = found.questions(found.best)
        right = np.array([bool(key.hits(each)) for each in facts])
        truth = right[found.score >= threshold]
        for seed in range(SEEDS if len(truth) > SAMPLE else 0):
            answers = []
            while len(answers) < SAMPLE:
                row = measure(found, threshold, answers, seed)[1]
                answers.append(
                    checked(answer_to(facts[row], "yes" if right[row] else "no", "sample"))
                )
            precision = measure(found, threshold, answers, seed)[0]
            yield precision.low <= truth.mean() <= precision.high


def draw(means, file):
    from matplotlib import pyplot, rc_context

    with rc_context({"svg.fonttype": "none", "axes.spines.top": False, "axes.spines.right": False}):
        figure, axes = pyplot.subplots(figsize=(6, 3.2), layout="constrained")
        for (way, f1), colour in zip(
            means.items(), ("#0072b2", "#8a94a0", "#009e73"), strict=False
        ):
            axes.plot(STEPS, f1, "o-", color=colour, label=LABELS[way])
        axes.set(xlabel="answers for each relation", ylabel="mean F1")
        axes.legend(frameon=False)
        figure.savefig(file, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dev", action="store_const", const="dev", default="test", dest="split")
    parser.add_argument("--corpus", choices=CORPORA, action="append")
    parser.add_argument("--way", choices=WAYS, action="append")
    parser.add_argument("--figure", metavar="FILE", help="draw the means, as SVG")
    chosen, covered, means = parser.parse_args(), [], {}

    def rows():
        for way in chosen.way or WAYS:
            curves = []
            for name in chosen.corpus or CORPORA:
                curves.append([*curve(DATA / "documents" / name, way, chosen.split, covered)])
                yield way, name, *(f"{x:.1f}" for x in curves[-1])
            means[way] = np.mean(curves, axis=0)
            yield way, "mean", *(f"{x:.1f}" for x in means[way])

    table(("questions", "corpus", *map(str, STEPS)), rows())
    if covered:
        print(f"The interval held the truth in {np.mean(covered):.1%} of {len(covered)} samples.")
    if chosen.figure:
        draw(means, chosen.figure)
