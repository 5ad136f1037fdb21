"""`pattern=mixed`: general patterns, and conditions on the tree."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, hstack

from relsift.core import BadPattern, Corpus, Matcher, Needs, Trees
from relsift.core.data.columns import Ints
from relsift.core.model.classes import Classes
from relsift.plugins.patterns import GeneralSettings
from relsift.plugins.patterns.conditions import parts_of, path_readings, paths_of
from relsift.plugins.patterns.filling import TemplateFiller
from relsift.plugins.patterns.general import Family, GeneralPatterns, filled, is_typed
from relsift.plugins.patterns.matcher import TrieMatcher
from relsift.plugins.patterns.segments import readings
from relsift.plugins.patterns.syntax import PATH, parse_each
from relsift.plugins.patterns.tally import Tally
from relsift.plugins.patterns.templates import path_templates


class MixedPatterns(GeneralPatterns):
    needs_to_match: Needs = frozenset({"trees"})

    def __init__(self, settings: GeneralSettings) -> None:
        super().__init__(settings)
        self.needs = self.needs_to_match

    def conditions(
        self,
        corpus: Corpus,
        trees: Trees | None,
        tally: Tally,
        class_of: Sequence[Mapping[str, str]],
    ) -> Iterator[Family]:
        assert trees is not None
        paths = paths_of(corpus, trees, tally.sample)
        filler = TemplateFiller(paths.corpus, np.arange(len(paths.candidate)), class_of)
        for template in path_templates(is_typed(corpus), len(class_of)):
            fillings = filler.fill(template, path_readings)
            fillings = replace(fillings, candidate=paths.candidate[fillings.candidate])
            yield filled(f"{PATH} {template}", fillings, tally, False)

    def matcher(self, patterns: Sequence[str]) -> Matcher:
        return MixedMatcher(patterns, self.classes)

    def compile_rules(self, patterns: Sequence[str], groups: Ints) -> None:
        return None


class MixedMatcher:
    """Matches the surface parts on the sentences, and the conditions on the paths."""

    def __init__(self, patterns: Sequence[str], classes: Classes) -> None:
        parts = list(parse_each(patterns, parts_of))
        self.matchers, owners = [], []
        for side, read in enumerate((readings, path_readings)):
            owner = [
                index for index, pair in enumerate(parts) if pair[side] or not (side or pair[1])
            ]
            try:
                self.matchers.append(TrieMatcher([parts[n][side] for n in owner], classes, read))
            except BadPattern as bad:
                raise BadPattern(owner[bad.index], bad.problem, bad.remedy) from None
            owners += owner
        self.owner = np.array(owners, np.int32)  # [parts]
        self.parts = np.bincount(self.owner, minlength=len(patterns))

    def __call__(self, corpus: Corpus, trees: Trees | None) -> csr_array:
        assert trees is not None
        count = len(corpus.candidates)
        paths = paths_of(corpus, trees, np.arange(count))
        on_paths = self.matchers[1](paths.corpus)
        offsets = on_paths.indptr[np.searchsorted(paths.candidate, np.arange(count + 1))]
        on_paths = csr_array((on_paths.data, on_paths.indices, offsets), (count, on_paths.shape[1]))
        found = hstack([self.matchers[0](corpus), on_paths], format="csr")
        entries = found.data.view(np.int8), self.owner[found.indices], found.indptr
        matches = csr_array(entries, (count, len(self.parts)))
        if (self.parts > 1).any():
            matches.sum_duplicates()
            matches.data[matches.data < self.parts[matches.indices]] = 0
            matches.eliminate_zeros()
        return csr_array((matches.data > 0, matches.indices, matches.indptr), matches.shape)
