"""Repairs of machine translation and of planted errors, against a Kneser-Ney trigram model.

`python benchmarks/correct.py [dev|test] [real|planted|speed]...`. Settings were chosen on dev.
"""

import gzip
import math
import random
import sys
import tempfile
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
from harness import DATA, ENGLISH, compare, seconds, table
from nltk import edit_distance

import relsift
from relsift.applications.correction.corrector import Corrector
from relsift.applications.correction.edits import EditKind
from relsift.applications.correction.prepositions import find_prepositions
from relsift.applications.words import read_words
from relsift.config import compose
from relsift.core import Sentence, corpus_of, sentences_of

MLQE = DATA / "applications" / "mlqe-pe"
EWT = DATA / "treebanks" / "en_ewt"
GRAMMAR = "parser=dmv_ud"
FALSE_ALARMS = 0.05  # of clean sentences, for each kind of error


class Trigrams:
    """Interpolated Kneser-Ney, with one discount."""

    DISCOUNT = 0.75

    def __init__(self, sentences):
        trigrams = Counter(gram for words in sentences for gram in self.grams(words))
        bigrams = Counter(gram[1:] for gram in trigrams)
        self.counts = trigrams + bigrams + Counter(gram[1:] for gram in bigrams)
        self.total, self.kinds = Counter(), Counter()
        for gram, count in self.counts.items():
            self.total[gram[:-1]] += count
            self.kinds[gram[:-1]] += 1

    @staticmethod
    def grams(words):
        padded = ["<s>", "<s>", *map(str.lower, words), "</s>"]
        return list(zip(padded, padded[1:], padded[2:], strict=False))

    def probability(self, gram):
        if not gram:
            return 1 / (self.kinds[()] + 1)
        lower, total = self.probability(gram[1:]), self.total[gram[:-1]]
        kept = max(self.counts[gram] - self.DISCOUNT, 0)
        return (kept + self.DISCOUNT * self.kinds[gram[:-1]] * lower) / total if total else lower

    def best(self, words, edits):
        """The greatest gain among edits (place, words written over), and the repaired words."""

        def around(text, place, length):
            start = max(place - 2, 0)
            grams = self.grams(text[start : place + length + 2])[place - start :][: length + 2]
            return sum(math.log(self.probability(gram)) for gram in grams)

        options = [(-math.inf, words)]
        for place, new in edits:
            text = edited(words, place, new)
            options.append((around(text, place, len(new)) - around(words, place, len(new)), text))
        return max(options)


def edited(words, place, new):
    return [*words[:place], *new, *words[place + len(new) :]]


def neighbours(words, kind, prepositions):
    """The edits of a kind. They both plant errors and repair them."""
    if kind == EditKind.ORDER:
        pairs = enumerate(pairwise(words))
        return [(i, [b, a]) for i, (a, b) in pairs if (a + b).isalpha() and a.lower() != b.lower()]
    places = [i for i, word in enumerate(words) if word.lower() in prepositions]
    return [(i, [other]) for i in places for other in prepositions if other != words[i].lower()]


def folded(words):
    return [word.lower() for word in words]


def forms_of(corpus):
    return [list(sentence.forms) for sentence in sentences_of(corpus)]


def pairs_of(split):
    with gzip.open(MLQE / f"{split}.tsv.gz", "rt", encoding="utf-8") as lines:
        return [[side.split() for side in line.split("\t")] for line in lines]


def written(path, sentences):
    path.write_text("".join(" ".join(words) + "\n" for words in sentences), encoding="utf-8")
    return path


def real(split, folder):
    pairs, post_edits = pairs_of(split), [edit for _, edit in pairs_of("train")]
    source = written(folder / "translations.txt", [translation for translation, _ in pairs])
    text, clean = source.read_text(encoding="utf-8"), written(folder / "clean.txt", post_edits)

    def tally(repairs):
        """Each repair, a line and its new words, is judged alone."""
        changes = [
            edit_distance(words, pairs[line][1]) - edit_distance(*pairs[line])
            for line, words in repairs
        ]
        return f"{len(changes)}: {sum(c < 0 for c in changes)} / {sum(c > 0 for c in changes)}"

    def ours(name, train, *overrides):
        repairs = {"repetition": [], "other": []}
        for edit in relsift.correct(source, *overrides, train=train).suggestions:
            changed = text[: edit["start_char"]] + edit["replacement"] + text[edit["end_char"] :]
            repair = edit["line"] - 1, changed.split("\n")[edit["line"] - 1].split()
            repairs.get(edit["kind"], repairs["other"]).append(repair)
        repeated, other = repairs.values()
        return name, tally(repeated + other), tally(other), tally(repeated)

    def trigram():
        model = Trigrams(post_edits)
        common = find_prepositions(read_words([EWT / "train.conllu.gz"], compose()))[:10]
        best = [
            (*model.best(words, neighbours(words, kind, common)), line)
            for line, (words, _) in enumerate(pairs)
            for kind in (EditKind.PREPOSITION, EditKind.ORDER)
        ]
        surest = tally((line, words) for _, words, line in sorted(best, reverse=True)[:50])
        return "trigram model of the post-edits, its surest 50", surest, surest, ""

    def rows():
        yield trigram()
        for name, train in {
            "the post-edits as clean text": clean,
            "en_ewt as clean text": EWT / "train.conllu.gz",
            "translations with post-edits": MLQE / "train.tsv.gz",
        }.items():
            yield ours(name, train)
            yield ours(f"the same, {GRAMMAR}", train, GRAMMAR)

    header = "edits: helped / harmed", "prepositions and order", "repetitions"
    table((f"mlqe-pe {split}, learning from", *header), rows())


def planted(split, name, language):
    """One error in each sentence. A repair counts if it is the best edit of the known kind."""
    config = compose([f"language={language}", GRAMMAR])
    train, held_out = (
        read_words([DATA / "treebanks" / name / f"{part}.conllu.gz"], config)
        for part in ("train", split)
    )
    common, model = find_prepositions(train)[:10], Trigrams(forms_of(train))

    def by_trigrams(sentences, kind):
        return [model.best(words, neighbours(words, kind, common)) for words in sentences]

    def by_relsift(with_arcs):
        corrector = Corrector(train, None, config, with_arcs)

        def best_repairs(sentences, kind):
            text, edits = corrector.propose(corpus_of([Sentence(words) for words in sentences]))
            best = [(-math.inf, words) for words in sentences]
            for edit in np.flatnonzero(edits.kind == kind):
                row = text.sentence[edits.start[edit]]
                words, place = sentences[row], edits.start[edit] - text.corpus.offsets[row]
                new = (
                    words[place : place + 2][::-1]
                    if kind == EditKind.ORDER
                    else [edits.word.at(edit)]
                )
                best[row] = max(best[row], (edits.score[edit], edited(words, place, new)))
            return best

        return best_repairs

    def repaired(method, kind):
        choose = random.Random(0).choice
        clean = [words for words in forms_of(held_out) if neighbours(words, kind, common)]
        spoilt = [edited(words, *choose(neighbours(words, kind, common))) for words in clean]
        alarms = sorted(score for score, _ in method(clean, kind))
        threshold = alarms[int((1 - FALSE_ALARMS) * len(alarms))]
        right = [
            score > threshold and folded(words) == folded(original)
            for (score, words), original in zip(method(spoilt, kind), clean, strict=True)
        ]
        return f"{100 * np.mean(right):.1f}"

    def rows():
        yield "trigram model", by_trigrams
        yield "relsift", by_relsift(with_arcs=False)
        yield f"relsift, {GRAMMAR}", by_relsift(with_arcs=True)

    table(
        (f"{name} {split}, % repaired", "prepositions", "swaps"),
        (
            (name, repaired(by, EditKind.PREPOSITION), repaired(by, EditKind.ORDER))
            for name, by in rows()
        ),
    )


def speed(folder):
    sentences = forms_of(read_words([DATA / "relations" / name for name in ENGLISH], compose()))
    sentences = sentences[: np.searchsorted(np.cumsum(list(map(len, sentences))), 1_000_000) + 1]
    path = written(folder / "million.txt", sentences)
    common = find_prepositions(read_words([EWT / "train.conllu.gz"], compose()))[:10]
    model, share = Trigrams(sentences), 20

    def search():
        for words in sentences[::share]:
            for kind in (EditKind.PREPOSITION, EditKind.ORDER):
                model.best(words, neighbours(words, kind, common))

    theirs = seconds(lambda: Trigrams(sentences), repeats=1) + share * seconds(search, repeats=1)
    ours = seconds(lambda: relsift.correct(path, train=path, cache=False), repeats=1)
    peer = f"the trigram model (search timed on 1/{share})"
    compare([("learn from a million words, and correct as many", peer, theirs, ours)])


if __name__ == "__main__":
    split = "dev" if "dev" in sys.argv else "test"
    parts = {"real", "planted", "speed"}
    parts = parts.intersection(sys.argv) or parts
    with tempfile.TemporaryDirectory() as scratch:
        if "real" in parts:
            real(split, Path(scratch))
        if "planted" in parts:
            planted(split, "en_ewt", "en")
            planted(split, "fr_sequoia", "fr")
        if "speed" in parts:
            speed(Path(scratch))
