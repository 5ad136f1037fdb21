import random
from dataclasses import replace

import pytest

from relsift.core import Mention, Relation, Sentence, corpus_of, sentences_of
from relsift.core.run import splits


def labelled(seed, share):
    """200 documents of one to three sentences. One fact is common, and nine are rare."""
    rng, two = random.Random(seed), [Mention(0, 1), Mention(1, 2)]

    def sentence(document):
        if rng.random() >= share:
            return Sentence([f"x{document}", "y"], two, [], document=document, source=f"{document}")
        forms = [rng.choice("a" * 30 + "bcdefghij"), "z"]
        return Sentence(forms, two, [Relation(0, 1, "r")], document=document, source=f"{document}")

    sentences = [sentence(document) for document in range(200) for _ in range(rng.randint(1, 3))]
    return replace(corpus_of(sentences), distant=True)


def facts_of(corpus):
    return {each.forms[0] for each in sentences_of(corpus) if each.relations}


@pytest.mark.parametrize("share", [0, 0.1, 0.9])
@pytest.mark.parametrize("seed", range(3))
def test_a_sample_is_bounded_has_whole_documents_and_keeps_every_fact(seed, share, monkeypatch):
    monkeypatch.setattr(splits, "MOST_CANDIDATES", 120)
    corpus = labelled(seed, share)
    sample = splits.bounded(corpus, seed)
    kept = set(sample.sentences.source.tolist())
    assert 120 <= len(sample.candidates) < 120 + 6
    assert list(sentences_of(sample)) == [s for s in sentences_of(corpus) if s.source in kept]
    assert sample.skipped[splits.UNSAMPLED] == 200 - len(kept)
    assert facts_of(sample) == facts_of(corpus)
    assert splits.bounded(corpus, seed).digest == sample.digest
    assert splits.bounded(corpus, seed + 1).digest != sample.digest


def test_a_small_or_annotated_corpus_is_left_whole(monkeypatch):
    corpus = labelled(0, 0.1)
    assert splits.bounded(corpus, 0) is corpus
    monkeypatch.setattr(splits, "MOST_CANDIDATES", 120)
    assert splits.bounded(annotated := replace(corpus, distant=False), 0) is annotated
