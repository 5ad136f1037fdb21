"""From text to candidates, against spaCy's blank pipeline with its sentencizer and PhraseMatcher.

Needs `pip install spacy`. Both sides start from the files of text and names, and end with the
ordered pairs of names in each sentence. Imports and compilation are not timed.
"""

import gzip
from functools import partial
from itertools import chain, permutations

import spacy
from harness import DATA, compare, seconds
from spacy.matcher import PhraseMatcher
from spacy.util import filter_spans

from relsift.core.io.inputs import Inputs
from relsift.plugins.annotators.entities.finder import EntityFinder
from relsift.plugins.annotators.settings import CapitalsSettings, NameSettings, TokenizerSettings
from relsift.plugins.annotators.tokens.tokenizer import Tokenizer


def with_spacy(folder, language):
    pipeline = spacy.blank(language)
    pipeline.add_pipe("sentencizer")
    rows = (folder / "names.tsv").read_text("utf-8").split("\n")[1:-1]
    matcher = PhraseMatcher(pipeline.vocab)
    matcher.add("NAME", list(pipeline.tokenizer.pipe(row.partition("\t")[0] for row in rows)))
    with gzip.open(folder / "text.txt.gz", "rt", encoding="utf-8") as lines:
        return sum(
            len(list(permutations(filter_spans(matcher(sentence, as_spans=True)), 2)))
            for document in pipeline.pipe(map(str.rstrip, lines))
            for sentence in document.sents
        )


def with_relsift(folder, language, settings, learn):
    corpus = Inputs([folder / "text.txt.gz"]).read()
    finder = EntityFinder(settings(names=folder / "names.tsv", language=language))
    for annotator in Tokenizer(TokenizerSettings(language=language)), finder:
        if learn:
            annotator.fit(corpus, 0)
        corpus = annotator.annotate(corpus)
    return len(corpus.candidates)


def rows(name, language):
    folder, pairs = DATA / "distant" / name, []
    theirs = seconds(lambda: pairs.append(with_spacy(folder, language)), 2)
    for task, settings, learn in [
        ("listed names", NameSettings, False),
        ("with runs of capitals and values", CapitalsSettings, False),
        ("learning from the text first", CapitalsSettings, True),
    ]:
        work = partial(with_relsift, folder, language, settings, learn)
        yield (
            f"{name}: {task}, {work():,} pairs",
            f"spaCy, {pairs[0]:,} pairs",
            theirs,
            seconds(work),
        )


if __name__ == "__main__":
    compare(chain(rows("nyt", "en"), rows("dbpedia_pt", "pt")))
