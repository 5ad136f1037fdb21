"""The time of a loaded model's call on one sentence, beside NLTK's for finding its names alone.

python benchmarks/call.py
"""

import logging
import os
import statistics

from documents import learn
from harness import DATA, seconds, table

import relsift
from relsift.core import Source

SENTENCE = "Ada Lovelace was born in London."


def milliseconds(work, sentences):
    """The median over the sentences, of the best of three calls on each."""
    return 1000 * statistics.median(seconds(lambda text=text: work(text)) for text in sentences)


def rows():
    os.environ.setdefault("NLTK_DATA", str(DATA / "nltk_data"))
    import nltk

    tagger, chunker = nltk.tag.PerceptronTagger(), nltk.chunk.ne_chunker()

    def peer(text):
        return chunker.parse(tagger.tag(nltk.word_tokenize(text)))

    news = [line for _, line in Source(DATA / "distant" / "nyt" / "text.txt.gz").lines()][:200]
    models = {"the example's": relsift.run().model}
    models["wiki's, from its facts"] = learn(DATA / "documents" / "wiki", "facts", [])
    logging.getLogger("relsift").setLevel(logging.ERROR)
    for name, learned in models.items():
        model = relsift.load(learned)
        for kind, sentences in {"a short one": [SENTENCE] * 200, "200 of news": news}.items():
            ours, theirs = milliseconds(model, sentences), milliseconds(peer, sentences)
            listed = 1000 * seconds(lambda m=model, s=sentences: m(s)) / len(sentences)
            yield (
                name,
                kind,
                *(f"{x:.2f} ms" for x in (ours, listed, theirs)),
                f"{theirs / ours:.1f}×",
            )


if __name__ == "__main__":
    table(("model", "sentence", "a call", "in a list of 200", "NLTK", "ratio"), rows())
