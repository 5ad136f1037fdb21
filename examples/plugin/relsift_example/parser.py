from collections import Counter
from itertools import pairwise

import numpy as np

from relsift.plugins.parsers.toolkit import SentenceParser, eisner


class AffinityParser(SentenceParser):
    """Joins tags that are often neighbours, and prefers short arcs."""

    def __init__(self, settings):
        self.settings = settings
        self.counts = {}

    def fit_sentences(self, sentences, seed):
        self.counts = dict(Counter(f"{a} {b}" for s in sentences for a, b in pairwise(s.tags)))

    def parse_sentence(self, sentence):
        tags = ["ROOT", *sentence.tags]
        counts = [[self.counts.get(f"{head} {child}", 0) for child in tags] for head in tags]
        place = np.arange(len(tags))
        distance = abs(place[:, None] - place) * (place[:, None] > 0)
        return eisner(np.log1p(counts) - self.settings.distance_cost * distance)
