"""Make plugins/shared/english/vocabulary.npz from the CC0 vectors of spaCy's en_core_web_lg 3.8.

    python tools/english_vocabulary.py PIPELINE_FOLDER

It needs spaCy. The pipeline lists its words by frequency, each spelling by itself, and gives all
the spellings of a word one vector.
"""

import re
import sys
from pathlib import Path

import numpy as np
from sklearn.cluster import MiniBatchKMeans
from spacy.vocab import Vocab

TARGET = Path(__file__).parents[1] / "plugins" / "shared" / "english" / "vocabulary.npz"
CLASSES = (64, 256, 1024, 4096)
PARTS, CODES = 12, 256  # of the product quantiser (Jégou, Douze and Schmid 2011)
FITTED = 120_000  # the commonest words, to which the clusters are fitted


def read(folder):
    """The words, commonest first; their vectors; and the rank of each spelling."""
    vocabulary = Vocab().from_disk(folder / "vocab")
    rows = {vocabulary.strings[key]: row for key, row in vocabulary.vectors.key2row.items()}
    words = {}
    for spelling, row in rows.items():
        if re.fullmatch(r"[^\W\d_]+([-.'&][^\W\d_]+)?\.?", spelling):
            words.setdefault(spelling.lower(), row)
    ranks = {spelling: rank for rank, spelling in enumerate(rows, 1)}
    return list(words), vocabulary.vectors.data[list(words.values())], ranks


def cluster(vectors, count):
    model = MiniBatchKMeans(count, init="random", batch_size=8192, max_iter=12, random_state=0)
    model.fit(vectors[:FITTED])
    return model.predict(vectors), model.cluster_centers_


def capitalisation(word, ranks):
    """log2 of how much commoner the word is with a capital, by Zipf's law."""
    lower, *others = (ranks.get(each, 1e6) for each in (word, word.title(), word.upper()))
    return np.clip(round(np.log2(lower / min(others))), -4, 4)


if __name__ == "__main__":
    words, vectors, ranks = read(Path(sys.argv[1]))
    vectors -= vectors[:FITTED].mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    # The principal axes are dealt out in turn, so that each part has a like share of the variance.
    axes = np.linalg.eigh(np.cov(vectors[:FITTED].T))[1][:, ::-1].astype(np.float32)
    parts = [cluster(vectors @ axes[:, part : 10 * PARTS : PARTS], CODES) for part in range(PARTS)]
    np.savez_compressed(
        TARGET,
        words=np.frombuffer("\n".join(words).encode(), np.uint8),
        capitalisation=np.array([capitalisation(word, ranks) for word in words], np.int8),
        classes=np.array([cluster(vectors, count)[0] for count in CLASSES], np.uint16),
        codes=np.array([codes for codes, _ in parts], np.uint8),
        centres=np.array([centres for _, centres in parts], np.float16),
    )
