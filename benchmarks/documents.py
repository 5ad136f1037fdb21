"""From raw documents to facts, scored against complete answer keys.

    python benchmarks/documents.py [--dev] [--corpus NAME] [--given WHAT] [KEY=VALUE ...]

Settings are chosen with `--dev`. A fact counts once for each document, and is right if each
argument is one of its entity's names. New facts are those that the training table lacks.
"""

import argparse
import json
import re
from collections import defaultdict

import numpy as np
from harness import DATA, table

import relsift
from relsift.core import Source
from relsift.plugins.shared.tables import read_facts

CORPORA = ("news", "wiki", "medline")
QUICK = ("annotation", "facts", "five", "phrases")


def key(name):
    return re.sub(r"[\W_]+", "", name.casefold())


def spellings(argument):
    name, text = key(argument.name or argument.text), key(argument.text)
    is_value = re.search(r"\d", name) and re.search(r"\d", text)
    return [name, text] if text in name or is_value else [name]


class Key:
    """A split's answers, for all its documents or for some."""

    def __init__(self, folder, split, documents=None):
        lines = Source(folder / f"answers-{split}.jsonl.gz").lines()
        answers = (json.loads(line) for _, line in lines)
        self.answers = [each for each in answers if documents is None or each["id"] in documents]
        self.expected = defaultdict(list)
        for number, answer in enumerate(self.answers):
            sides = [set(map(key, answer[side])) for side in ("head", "tail")]
            for heads, tails in (sides, sides[::-1]) if answer["symmetric"] else (sides,):
                self.expected[answer["id"], answer["relation"]].append((number, heads, tails))

    def hits(self, found):
        """The answers that an extraction or a question states."""
        head, tail = {*spellings(found.head)}, {*spellings(found.tail)}
        listed = self.expected[found.source, found.relation]
        return [number for number, heads, tails in listed if heads & head and tails & tail]


def scores(folder, split, found, only_new=False, documents=None):
    """Precision, recall and F1 in percent."""
    table = read_facts(folder / "facts.tsv") if only_new else ()
    known = {(key(fact.head), fact.relation, key(fact.tail)) for fact in table}

    def is_known(heads, relation, tails):
        return any((head, relation, tail) in known for head in heads for tail in tails)

    truth, right, wrong = Key(folder, split, documents), set(), set()
    wanted = {
        number
        for number, each in enumerate(truth.answers)
        if not is_known(map(key, each["head"]), each["relation"], [*map(key, each["tail"])])
    }
    for each in found:
        head, tail = spellings(each.head), spellings(each.tail)
        right.update(hits := truth.hits(each)[:1])
        if not hits and not is_known(head, each.relation, tail):
            wrong.add((each.source, each.relation, head[0], tail[0]))
    hits, reported = len(right & wanted), len(right & wanted) + len(wrong)
    return 100 * np.array(
        [hits / max(reported, 1), hits / len(wanted), 2 * hits / (reported + len(wanted))]
    )


def given(folder):
    """The arguments of `run`, by what the user has."""
    text, names = folder / "train.jsonl.gz", next(folder.glob("names.tsv"), None)
    five = {"data": text, "facts": folder / "five-facts.tsv"}
    phrases = {"data": text, "relations": folder / "relations.tsv", "names": names}
    return {
        "annotation": {"data": folder / "annotated"},
        "facts": {"data": text, "facts": folder / "facts.tsv"},
        "five": five | {"names": names},
        "five-alone": five,
        "phrases": phrases,
        "nli": phrases | {"teacher": "nli"},
    }


def learn(folder, what, overrides):
    options = given(folder)[what]
    return relsift.run(options.pop("data"), *overrides, **options).model


def rows(corpora, kinds, split, overrides):
    for what in kinds:
        figures = []
        for name in corpora:
            folder = DATA / "documents" / name
            found = relsift.extract(learn(folder, what, overrides), folder / f"{split}.jsonl.gz")
            figures.append([*scores(folder, split, found), scores(folder, split, found, True)[2]])
            yield what, name, *(f"{x:.1f}" for x in figures[-1])
        yield what, "mean", *(f"{x:.1f}" for x in np.mean(figures, axis=0))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dev", action="store_const", const="dev", default="test", dest="split")
    parser.add_argument("--corpus", choices=CORPORA, action="append")
    parser.add_argument("--given", choices=given(DATA), action="append")
    parser.add_argument("overrides", nargs="*")
    chosen = parser.parse_args()
    header = "given", "corpus", "precision", "recall", "F1", "F1, new facts"
    table(
        header,
        rows(chosen.corpus or CORPORA, chosen.given or QUICK, chosen.split, chosen.overrides),
    )
