"""Slot filling on the distant NYT corpus: a query for the head of each withheld fact."""

from harness import DATA, table

import relsift

NYT = DATA / "distant" / "nyt"


def rows():
    tables = {"facts": NYT / "facts.tsv", "names": NYT / "names.tsv"}
    key = {"evaluator": "slots", "evaluator.key": NYT / "withheld.tsv"}
    cells = [(parser, "surface") for parser in ("left_branching", "dmv", "malt")]
    for parser, pattern in [*cells, ("dmv", "general")]:
        result = relsift.run(NYT / "text.txt.gz", parser=parser, pattern=pattern, **tables, **key)
        scores = (f"{100 * result.headline[name]:.1f}" for name in ("precision", "recall", "f1"))
        yield parser, pattern, result.headline["queries"], *scores


if __name__ == "__main__":
    table(("parser", "pattern", "queries", "precision", "recall", "F1"), rows())
