"""Multiword expressions: precision, compositionality and speed, against NLTK.

Settings were chosen on the expressions and compounds whose CRC-32 is even (the tuning half).
"""

import csv
import gzip
import math
import tempfile
import zlib
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
from harness import DATA, ENGLISH, compare, seconds, table
from nltk import collocations
from scipy.stats import spearmanr

import relsift
from relsift.applications.words import read_words
from relsift.config import compose
from relsift.core import Sentence, corpus_of, sentences_of

STREUSLE = DATA / "applications" / "streusle"
REVIEWS = STREUSLE / "reviews.conllu.gz"
VARIANTS = {
    "relsift (ncmi_mst)": (),
    "no grammar (left_branching)": ("parser=left_branching",),
    "dmv_ud": ("parser=dmv_ud",),
    "subtree_dop": ("parser=subtree_dop",),
    "the treebank's trees": ("parser=given",),
    "induced tags": ("tagger=induced",),
}


def tuning(expression):
    return zlib.crc32(expression.encode()) % 2 == 0


def precision(ranked, gold, *depths):
    return " / ".join(f"{100 * np.mean([e in gold for e in ranked[:k]]):.0f}" for k in depths)


def rankings():
    lemmas = (s.lemmas for s in sentences_of(read_words([REVIEWS], compose())))
    finder = collocations.BigramCollocationFinder.from_documents(
        [lemma.lower() for lemma in sentence] for sentence in lemmas
    )
    finder.apply_freq_filter(2)
    finder.apply_word_filter(lambda word: not word.isalpha())
    pairs = finder.score_ngrams(collocations.BigramAssocMeasures.pmi)
    yield "NLTK's PMI", [" ".join(pair) for pair, _ in pairs]
    for name, overrides in VARIANTS.items():
        yield name, [row["expression"] for row in relsift.mwe(REVIEWS, *overrides)]


def identification():
    lines = (STREUSLE / "mwe_types.tsv").read_text(encoding="utf-8").splitlines()
    gold = {line.split("\t")[0] for line in lines}

    def row(name, ranked):
        pairs = [expression for expression in ranked if expression.count(" ") == 1]
        longer = [expression for expression in ranked if expression.count(" ") > 1]
        return (
            name,
            precision(pairs, gold, 100, 500),
            precision([pair for pair in pairs if tuning(pair)], gold, 50, 250),
            precision([pair for pair in pairs if not tuning(pair)], gold, 50, 250),
            precision(longer, gold, 100) if longer else "",
            len(gold.intersection(ranked)),
        )

    header = "two words, P@100 / 500", "tuning half, P@50 / 250", "other half", "longer, P@100"
    table(("method", *header, "found in all"), (row(*ranking) for ranking in rankings()))


def english():
    """Each distinct sentence of the English corpora, since some of them overlap."""
    paths = [DATA / "relations" / name for name in ENGLISH]
    paths += [DATA / "treebanks" / "en_ewt" / f"{s}.conllu.gz" for s in ("train", "dev", "test")]
    paths += [DATA / "distant" / "nyt" / "text.txt.gz", REVIEWS]
    paths += [DATA / "formats" / name for name in ("brat", "docred", "fewrel", "pubtator")]
    sentences = [sentence.forms for sentence in sentences_of(read_words(paths, compose()))]
    for path in sorted((DATA / "applications" / "mlqe-pe").glob("*.tsv.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            sentences += [line.split("\t")[1].split() for line in lines]
    return list({" ".join(forms).lower(): forms for forms in sentences}.values())


def compounds(sentences):
    path = DATA / "applications" / "compounds" / "nonComp-judgments.csv"
    with path.open(encoding="utf-8-sig") as lines:
        judged = {row[0]: -sum(map(int, row[1:])) for row in csv.reader(lines)}
    corpus = corpus_of([Sentence(forms) for forms in sentences])
    words = corpus.words.tolist()
    single, double = Counter(words), Counter(map(" ".join, pairwise(words)))
    seen = [compound for compound in judged if double[compound] >= 5]
    print(f"{len(seen)} of {len(judged):,} compounds occur five times in {len(words):,} words.\n")

    def row(name, value):
        halves = seen, [c for c in seen if tuning(c)], [c for c in seen if not tuning(c)]
        # A compound that is not listed gets the middle of the scale.
        pairs = (([value.get(c, 0.5) for c in half], [judged[c] for c in half]) for half in halves)
        listed = sum(compound in value for compound in seen)
        return name, listed, *(f"{spearmanr(*pair).statistic:.2f}" for pair in pairs)

    def rows():
        pmi = {c: math.log(double[c] / math.prod(map(single.get, c.split()))) for c in seen}
        yield row("negated PMI", {compound: -value for compound, value in pmi.items()})
        for name, overrides in list(VARIANTS.items())[:2]:
            found = relsift.mwe(corpus, *overrides)
            yield row(name, {entry["expression"]: entry["compositionality"] for entry in found})

    table(("method", "listed", "Spearman", "tuning half", "other half"), rows())


def speed(sentences):
    enough = np.searchsorted(np.cumsum([len(forms) for forms in sentences]), 1_000_000)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "text.txt")
        path.write_text("\n".join(map(" ".join, sentences[: enough + 1])), encoding="utf-8")

        def with_nltk():
            words = path.read_text(encoding="utf-8").lower().split()
            for size in ("Bigram", "Trigram", "Quadgram"):
                finder = getattr(collocations, f"{size}CollocationFinder").from_words(words)
                finder.apply_freq_filter(2)
                finder.score_ngrams(getattr(collocations, f"{size}AssocMeasures").likelihood_ratio)

        ours = seconds(lambda: relsift.mwe(path, cache=False), repeats=1)
        compare([("a million words", "NLTK, 2 to 4 words", seconds(with_nltk, repeats=1), ours)])


if __name__ == "__main__":
    identification()
    compounds(text := english())
    speed(text)
