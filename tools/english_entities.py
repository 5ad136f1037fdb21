"""Train the shipped entity recogniser, plugins/annotators/entities/english/entities.npz.

    python tools/english_entities.py UNER_TRAIN UNER_DEV WIKIGOLD DOCRED

The arguments are files, gzipped or not: two of Universal NER's English Web Treebank, WikiGold, and
documents of Re-DocRED. Each corpus leaves some types unmarked, which the model is free to find.
"""

import json
import re
import sys
from collections import Counter

import numpy as np

from relsift.core import Corpus, Mention, Sentence, Source, corpus_of
from relsift.core.data.entity_types import BUILT_IN, broad_type
from relsift.plugins.annotators import english
from relsift.plugins.annotators.entities.recogniser import SHIPPED, Marks, Recogniser
from relsift.plugins.annotators.tags.taggers import EnglishTagger
from relsift.plugins.readers.brat import BratReader
from relsift.plugins.readers.standoff import MarkedText

EPOCHS = 20
NUMERAL = re.compile(
    r".*\d|(one|two|three|four|five|six|seven|eight|nine|ten|.*teen|.*ty)$|.*illion|hundred|thousand|percent|century"
)


def columns(path, word, tag):
    """Sentences of words and mentions, from a token a line with its IOB tag."""
    for paragraph in Source(path).text().strip().split("\n\n"):
        rows = [
            line.split()
            for line in paragraph.splitlines()
            if not line.startswith(("# ", "-DOCSTART"))
        ]
        mentions = []
        for at, row in enumerate(row for row in rows if row):
            edge, _, kind = row[tag].partition("-")
            if kind not in ("", "O"):
                goes_on = edge == "I" and mentions and mentions[-1][1:3] == (at, broad_type(kind))
                mentions.append(
                    Mention(mentions.pop().start if goes_on else at, at + 1, broad_type(kind))
                )
        if words := [row[word] for row in rows if row]:
            yield words, mentions


def tags_of(words):
    return EnglishTagger().annotate(corpus_of([Sentence(words)])).tags


def docred(path):
    """Its sentences, in which "Danish" is a place, though in the other corpora it is not."""
    for document in json.loads(Source(path).text()):
        for number, words in enumerate(document["sents"]):
            spans = {
                (*m["pos"], broad_type(m["type"]))
                for entity in document["vertexSet"]
                for m in entity
                if m["sent_id"] == number
            }
            mentions, adjective = [], tags_of(words).test("ADJ".__eq__)
            for span in sorted(spans, key=lambda span: (span[0], -span[1])):
                if not mentions or span[0] >= mentions[-1].end:
                    nationality = span[2] == "place" and adjective[span[1] - 1]
                    mentions.append(Mention(*span[:2], "other" if nationality else span[2]))
            yield words, mentions


def retokenised(sentences):
    """As relsift's own tokenizer cuts them, which leaves most hyphens within a word."""
    texts = []
    for words, mentions in sentences:
        text, starts = "", []
        for at, word in enumerate(words):
            glued = "-" in words[max(at - 1, 0) : at + 1] and text[-1:] + word[:1] != "--"
            text += "" if glued else " "
            starts.append(len(text))
            text += word
        mentions = [
            m._replace(start=m.start + (words[m.start] == "the" and m.end > m.start + 1))
            for m in mentions
        ]
        spans = [
            Mention(starts[a], starts[b - 1] + len(words[b - 1]), kind)
            for a, b, kind, _ in mentions
        ]
        texts.append(
            MarkedText(
                str(len(texts)), 1, text, [m for m in spans if text[m.start : m.end].strip()], None
            )
        )
    return corpus_of(BratReader().sentences_in(texts, Source("-"), Counter()))


def train(uner_train, uner_dev, wikigold, documents):
    parts = [  # each with the types that it leaves unmarked
        (list(columns(uner_train, 1, 2)), ("date", "number", "other")),
        (list(columns(uner_dev, 1, 2)), ("date", "number", "other")),
        (list(columns(wikigold, 0, 1)), ("date", "number")),
        (list(docred(documents)), ()),
    ]
    corpora = [retokenised(sentences) for sentences, _ in parts]
    corpus = Corpus.concat(corpora)
    forms, marks = corpus.tokens.form, Marks(corpus, BUILT_IN)
    part = np.repeat(range(len(parts)), [len(each.tokens) for each in corpora])
    numeral = forms.test(lambda x: NUMERAL.match(x) or x in english.MONTHS | english.DAYS)
    numeral |= np.roll(numeral, 1) & np.roll(numeral, -1)
    for number, (_, unmarked) in enumerate(parts):
        marks.permit((part == number) & numeral, {"date", "number"}.intersection(unmarked))
        marks.permit((part == number) & forms.test(str.istitle), {"other"}.intersection(unmarked))
    mentions = corpus.mentions
    first = corpus.offsets[mentions.sentence]
    marks.mark(first + mentions.start, first + mentions.end, mentions.type)
    return Recogniser(list(BUILT_IN), None).trained(corpus, marks, EPOCHS, seed=0)


if __name__ == "__main__":
    train(*sys.argv[1:]).own.save(SHIPPED)
