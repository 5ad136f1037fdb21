"""The candidates that a run learns from and asks about, with every pattern that matches them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array, hstack

from relsift.core import Corpus, Matcher, Proposals, Relations, Symbols, Trees
from relsift.core.data.columns import Bools, Floats, Ints, among
from relsift.core.data.renumbering import compacted
from relsift.core.model.firing import fitting
from relsift.core.model.model import MATCHED_AT_ONCE
from relsift.plugins.patterns import GeneralSettings
from relsift.plugins.patterns.general import GeneralPatterns
from relsift.plugins.patterns.matcher import TrieMatcher
from relsift.plugins.patterns.paths import graph_chains
from relsift.teaching.subjects import Subject

SIZE = 60_000  # candidates, over all relations: half are the likeliest, and half drawn at random
LEAST_SIZE = 3_000  # for each relation
RANKED = 100_000  # the most candidates that a learned relation chooses from
PROMISING = 0.3  # the share of a relation's candidates whose wordings are proposed, though rare


@dataclass(frozen=True, eq=False)
class Pool:
    corpus: Corpus
    trees: Trees | None
    rows: dict[str, Ints]  # each relation's candidates
    patterns: Symbols  # One may stand twice: as a first rule, and as proposed.
    proposed: Bools  # [patterns]: from the text; the others are some relation's first rules
    matchers: tuple[Matcher, Matcher]  # of the first rules, and of the proposed patterns
    matches: csr_array  # [candidates, patterns]
    is_sample: bool
    proposals: Proposals | None

    @classmethod
    def of(
        cls,
        text: Corpus,
        subjects: Sequence[Subject],
        parse: Callable[[Corpus], Trees],
        settings: GeneralSettings,
        seed: int,
    ) -> Pool:
        """All of a text's candidates whose types fit some relation, or a sample of them."""
        size, random = max(SIZE // len(subjects), LEAST_SIZE), np.random.default_rng(seed)
        chosen = {each.name: _ranked(text, each, size, random) for each in subjects}
        kept = np.unique(np.concatenate([*chosen.values()]))
        corpus = replace(text, candidates=text.candidates[kept])
        corpus = corpus.take(corpus.mentions.sentence[corpus.candidates.head])
        rows = {name: np.searchsorted(kept, own) for name, own in chosen.items()}

        promising = [own[: int(np.ceil(PROMISING * len(own)))] for own in rows.values()]
        pairs = corpus.candidates[np.concatenate(promising)]
        relation = Symbols(np.repeat(np.arange(len(rows)), list(map(len, promising))), [*rows])
        guessed = replace(corpus, relations=Relations(pairs.head, pairs.tail, relation))
        general, trees = (
            GeneralPatterns(replace(settings, classes=False)),
            parse(corpus) if settings.paths and len(kept) else None,
        )
        proposals = general.propose(guessed, trees) if len(kept) else None
        proposed = proposals.patterns if proposals else []
        first = list(dict.fromkeys(pattern for each in subjects for pattern in each.rules))
        classes = {name: words for each in subjects for name, words in each.classes.items()}
        matchers = TrieMatcher(first, classes), general.compile(proposed)
        matches = _joined(
            matchers[0](corpus), proposals.matches if proposals else matchers[1](corpus, None)
        )
        is_proposed = np.arange(len(first) + len(proposed)) >= len(first)
        rows = {name: np.sort(own) for name, own in rows.items()}
        return cls(
            corpus,
            trees,
            rows,
            Symbols.of(first + proposed),
            is_proposed,
            matchers,
            matches,
            any(len(own) >= size - 1 for own in rows.values()),
            proposals,
        )

    def match(self, corpus: Corpus) -> csr_array:
        """[candidates, patterns], for any other corpus."""
        return _joined(*(matcher(corpus, None) for matcher in self.matchers))

    def on_path(self, subject: Subject) -> Floats:
        """[its candidates]: 1 if the path has a trigger, -1 if only the sentence has; else 0."""
        corpus, rows = self.corpus, self.rows[subject.name]
        if self.trees is None or not len(rows):
            return np.zeros(len(rows))
        is_trigger = np.array([word in subject.triggers for word in corpus.words.names])
        paths, on = graph_chains(corpus, self.trees.head, rows), np.zeros(len(rows), bool)
        on[
            np.repeat(paths.row, np.diff(paths.offsets))[
                np.r_[False, False, is_trigger][paths.word]
            ]
        ] = True
        sentence = np.repeat(np.arange(len(corpus)), corpus.sentences.length)
        near = among(
            corpus.mentions.sentence[corpus.candidates.head[rows]],
            sentence[is_trigger[corpus.words.ids]],
        )
        return np.where(on, 1.0, -1.0 * near)


def candidates_for(subject: Subject, text: Corpus) -> Ints:
    """The candidates whose types fit a relation, and whose arguments are two entities."""
    pairs = text.candidates
    return np.flatnonzero(
        fitting(subject.types, text) & (text.entities[pairs.head] != text.entities[pairs.tail])
    )


def _ranked(text: Corpus, subject: Subject, size: int, random: np.random.Generator) -> Ints:
    """Some of a relation's candidates: the labelled first, and then by its first rules."""
    rows, weight = candidates_for(subject, text), np.array([*subject.rules.values()])
    if subject.learned and len(rows) > RANKED:  # It has its examples, and its many rules are slow.
        rows = np.sort(random.choice(rows, RANKED, replace=False))
    matcher, pairs = TrieMatcher(list(subject.rules), subject.classes), text.candidates[rows]
    paired = compacted(replace(text, candidates=pairs).take(text.mentions.sentence[pairs.head]))
    score = np.concatenate([matcher(part) @ weight for part in paired.parts(MATCHED_AT_ONCE)])
    if not subject.learned:
        labelled = text.relations[text.relations.type.encode([subject.name]) == 0]
        score[among(rows, text.find_candidates(labelled))] = np.inf
    rows = rows[np.lexsort((random.random(len(rows)), -score))]
    drawn = size // 2 + np.sort(random.permutation(max(len(rows) - size // 2, 0))[: size // 2])
    return np.concatenate([rows[: size // 2], rows[drawn]])


def _joined(*parts: csr_array) -> csr_array:
    return csr_array(hstack(parts, "csr"), dtype=np.float32)
