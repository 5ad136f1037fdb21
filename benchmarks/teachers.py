"""A student against its teacher, which is asked about every candidate of the same test documents.

    python benchmarks/teachers.py [--corpus NAME] [KEY=VALUE ...]

The teacher gets its best threshold in hindsight, and is timed on candidates that are already found.
Its answers are remembered, so set RELSIFT_CACHE to an empty folder to time the learning.
The student is timed from raw text, on the training documents, as the test ones are too few.
"""

import argparse
import time
from itertools import islice

import numpy as np
from documents import CORPORA, given, scores
from harness import DATA, seconds, table

import relsift
from relsift.config import compose
from relsift.core.model.questions import questions_of
from relsift.plugins.shared.descriptions import read_descriptions
from relsift.teaching.pool import candidates_for
from relsift.teaching.subjects import Subject

DOCUMENTS = {"news": 288, "wiki": 30, "medline": 60}  # for the teacher, some minutes each


def row(name, overrides):
    folder, start = DATA / "documents" / name, time.perf_counter()
    options = given(folder)["nli"]
    train = options.pop("data")
    result = relsift.run(train, *overrides, **options)
    learning, model = time.perf_counter() - start, result.model
    found = relsift.extract(model, folder / "test.jsonl.gz")

    config = compose(["teacher=nli", *overrides])
    test = model.prepare(config.inputs([folder / "test.jsonl.gz"]).read())
    some = {*islice(dict.fromkeys(test.sentences.source.tolist()), DOCUMENTS[name])}
    test = test.take(test.sentences.source.test(some.__contains__))
    questions = [
        question
        for each in read_descriptions(folder / "relations.tsv")
        for question in questions_of(
            test, candidates_for(Subject(each, {}), test), each.relation, each.phrases
        )
    ]
    teacher = config.choices["teacher"].create()
    teacher.judge(questions[:1])
    start = time.perf_counter()
    answers = np.array([*teacher.judge(questions)])
    theirs = len(test) / (time.perf_counter() - start)
    ours = result.metrics["funnel"]["sentences"] / seconds(lambda: relsift.extract(model, train))

    def f1(facts):
        return scores(folder, "test", facts, documents=some)[2]

    best = max(
        f1([questions[at] for at in np.flatnonzero(answers >= x)]) for x in np.arange(0.1, 1, 0.1)
    )
    return (
        name,
        f"{learning:.0f} s",
        "{:.1f} / {:.1f} / {:.1f}".format(*scores(folder, "test", found)),
        f"{len(some)} ({len(questions):,})",
        f"{best:.1f}",
        f"{f1([each for each in found if each.source in some]):.1f}",
        f"{theirs:.1f}",
        f"{ours:,.0f}",
        f"{ours / theirs:,.0f}×",
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", choices=CORPORA, action="append")
    parser.add_argument("overrides", nargs="*")
    chosen = parser.parse_args()
    header = (
        "corpus",
        "learning",
        "precision / recall / F1",
        "documents (questions)",
        "teacher's F1",
    )
    header += "student's F1", "teacher's sentences/s", "student's", "ratio"
    table(header, (row(name, chosen.overrides) for name in chosen.corpus or CORPORA))
