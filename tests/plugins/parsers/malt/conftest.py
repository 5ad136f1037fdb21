import random

import pytest

from relsift.core import Sentence, corpus_of
from relsift.plugins.shared.conllu import write_conllu


def toy_sentence(choose):
    """A made-up language: "ko" phrases hang from the verb, "mi" phrases from the last noun."""
    words = []

    def noun(head, label):
        if choose.random() < 0.5:
            words.append((choose.choice(["ta", "te"]), "DET", len(words) + 2, "det"))
        words.append((f"{choose.choice('bdgk')}{choose.choice('aeiou')}ron", "NOUN", head, label))
        return len(words)

    verb = noun(None, "nsubj") + 1
    words.append((f"{choose.choice('lmnp')}ilus", "VERB", 0, "root"))
    last = noun(verb, "obj")
    for marker in choose.choices(["ko", "mi"], k=choose.randrange(3)):
        words.append(None)
        at = len(words) - 1
        last = noun(*((verb, "obl") if marker == "ko" else (last, "nmod")))
        words[at] = (marker, "ADP", last, "case")
    forms, tags, heads, labels = zip(*words, strict=True)
    return Sentence(
        forms, tags=tags, heads=[verb if h is None else h for h in heads], deprels=labels
    )


@pytest.fixture(scope="session")
def toy():
    def treebank(size, seed=0):
        choose = random.Random(seed)
        return corpus_of(toy_sentence(choose) for _ in range(size))

    return treebank


@pytest.fixture
def toy_file(toy, tmp_path):
    def write(size, seed=0):
        corpus, path = toy(size, seed), tmp_path / f"toy-{size}.conllu"
        path.write_bytes(b"".join(write_conllu(corpus, corpus.gold)))
        return path

    return write
