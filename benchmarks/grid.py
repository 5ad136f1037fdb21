"""What grids show, as docs/grids.md gives it.

python benchmarks/grid.py            the paper's two claims, on five English corpora
python benchmarks/grid.py trees      what each parser is worth to pattern=mixed
python benchmarks/grid.py time       what a grid costs
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from harness import DATA, ENGLISH, measure, table

PARSERS = "parser=left_branching,dmv,malt,ncmi_mst,subtree_dop"


def claims():
    import relsift
    from relsift.runs.comparison import Comparison

    scores, differences = {}, {}
    for corpus in ENGLISH:
        data = DATA / "relations" / corpus
        grid = relsift.run(data, PARSERS, "pattern=graph,surface", multirun=True)
        plain = relsift.run(
            data,
            "parser=malt",
            "parser.adpositions=treebank",
            "pattern=graph,surface",
            multirun=True,
        )
        results = [*grid.results, *plain.results]
        names = [f"{row['parser']} {row['pattern']}" for row in grid.table]
        names += ["malt (UD trees) graph", "malt (UD trees) surface"]
        for name, result in zip(names, results, strict=True):
            scores.setdefault(name, []).append(100 * result.headline["f1"])
        by_name = dict(zip(names, results, strict=True))
        parsers = ("dmv", "malt", "malt (UD trees)")
        pairs = [(f"{parser} surface", f"{parser} graph") for parser in parsers]
        pairs += [("dmv surface", f"{parser} surface") for parser in parsers[1:]]
        for first, second in pairs:
            (row,) = Comparison([by_name[first], by_name[second]]).differences
            cell = (
                f"{100 * row['difference']:+.1f} [{100 * row['low']:.1f}, {100 * row['high']:.1f}]"
            )
            differences.setdefault(f"{first} − {second}", []).append(cell)
    rows = ((name, *(f"{x:.1f}" for x in (*f1, sum(f1) / len(f1)))) for name, f1 in scores.items())
    table(("test F1", *ENGLISH, "mean"), rows)
    table(("difference", *ENGLISH), ((name, *cells) for name, cells in differences.items()))


def trees():
    """Against general patterns that have seen no tree. The mean's interval pools the resamples."""
    import relsift
    from relsift.reporting.bootstrap import interval, resampled_f1
    from relsift.runs.comparison import sentence_counts

    corpora, scores, samples = ("conll04", "semeval", "scierc", "kbp37"), [], []
    for seed, corpus in enumerate(corpora):
        data = DATA / "relations" / corpus
        grid = relsift.run(data, PARSERS, "pattern=mixed", multirun=True)
        results = [relsift.run(data, "pattern.paths=false"), *grid.results]
        scores.append([100 * result.headline["f1"] for result in results])
        counts = np.stack([sentence_counts(result.analysis) for result in results], axis=1)
        samples.append(100 * resampled_f1(counts, seed))
    scores.append(np.mean(scores, axis=0))
    samples.append(np.mean(samples, axis=0))

    def cells(run):
        for f1, resampled in zip(scores, samples, strict=True):
            low, high = interval(resampled[:, run] - resampled[:, 0])
            yield f"{f1[run]:.1f}" + f", {f1[run] - f1[0]:+.1f} [{low:.1f}, {high:.1f}]" * (run > 0)

    names = ["no parser", *(f"`{row['parser']}`" for row in grid.table)]
    table(("test F1", *corpora, "mean"), ((name, *cells(run)) for run, name in enumerate(names)))


def cost():
    def grid(folder, patterns):
        data, cache = DATA / "relations" / "kbp37", {"RELSIFT_CACHE": Path(folder, "cache")}
        command = "run", "-m", "--data", data, PARSERS, patterns, "-o", Path(folder, "out")
        return measure(*command, environment=cache)[0]

    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        five = grid(one, "pattern=surface")
        ten, again = (grid(other, "pattern=graph,surface") for _ in range(2))
    rows = [
        ("one cell per parser", f"{five:.1f} s", ""),
        ("ten cells", f"{ten:.1f} s", f"{ten / five:.2f}× one cell per parser"),
        ("the ten again", f"{again:.1f} s", f"{again / ten:.3f}× the first time"),
    ]
    table(("kbp37", "time", "ratio"), rows)


if __name__ == "__main__":
    {"": claims, "trees": trees, "time": cost}["".join(sys.argv[1:])]()
