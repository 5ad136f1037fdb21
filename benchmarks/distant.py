"""How many withheld facts `run` and `extract` rediscover from text and a table.

    python benchmarks/distant.py [--dev] [--corpus NAME] [KEY=VALUE ...]

With `--dev`, three entity pairs in ten of facts.tsv are withheld instead: choose settings there.
"""

import argparse
import random
import tempfile
from pathlib import Path

from harness import DATA, table

import relsift
from relsift.fact_table import FactTable
from relsift.plugins.shared.names import name_key
from relsift.plugins.shared.sheets import write_sheet
from relsift.plugins.shared.tables import read_facts


def facts_of(path):
    return [fact[:3] for fact in read_facts(path)]


def keys(facts):
    return {(name_key(head), relation, name_key(tail)) for head, relation, tail, *_ in facts}


def withhold(facts):
    pairs = sorted({tuple(sorted(fact[::2])) for fact in facts})
    hidden = set(random.Random(0).sample(pairs, 3 * len(pairs) // 10))
    kept = [fact for fact in facts if tuple(sorted(fact[::2])) not in hidden]
    return kept, set(facts) - set(kept)


def measure(corpus, with_names, dev, overrides, scratch):
    folder = DATA / "distant" / corpus
    text, names = folder / "text.txt.gz", folder / "names.tsv" if with_names else None
    given, withheld, ignored = facts_of(folder / "facts.tsv"), facts_of(folder / "withheld.tsv"), []
    if dev:
        (given, withheld), ignored = withhold(given), withheld
    write_sheet(scratch / "facts.tsv", ("head", "relation", "tail"), given)
    language = "language=pt" if corpus.endswith("_pt") else "language=en"
    model = relsift.run(text, language, *overrides, facts=scratch / "facts.tsv", names=names).model
    found = FactTable(model)
    found.add(list(relsift.extract(model, text)))
    new, gold = keys(found.rows()) - keys(given) - keys(ignored), keys(withheld)
    hits = len(new & gold)
    scores = hits / max(len(new), 1), hits / len(gold), 2 * hits / (len(new) + len(gold))
    return corpus, "yes" if with_names else "no", len(new), *(f"{100 * x:.1f}" for x in scores)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dev", action="store_true")
    parser.add_argument("--corpus", choices=["nyt", "dbpedia_pt"])
    parser.add_argument("overrides", nargs="*")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        table(
            ("corpus", "--names", "new facts", "precision", "recall", "F1"),
            (
                measure(corpus, with_names, arguments.dev, arguments.overrides, Path(scratch))
                for corpus in ([arguments.corpus] if arguments.corpus else ["nyt", "dbpedia_pt"])
                for with_names in (True, False)
            ),
        )
