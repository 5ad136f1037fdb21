"""The status of each relation, by cues; but for those that people's labels show not to matter."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import numpy as np

from relsift.core import Annotator, Corpus, Origin, Source, Symbols
from relsift.core.data.columns import Ints, among
from relsift.core.data.corpus import NONE
from relsift.core.data.tables import Status
from relsift.plugins.annotators.settings import CueSettings
from relsift.plugins.annotators.spans import count_within
from relsift.plugins.annotators.status.cues import Cues, Role, shipped_cues
from relsift.plugins.annotators.status.scope import NEAR, Clauses

FILE = "cues.txt"
LEAST_FACTS = 3  # that people labelled despite a cue, for it not to bear on their relation
# Where this share of a relation's facts is doubted, its annotators were asked to ignore doubt.
DOUBTED_SHARE = 0.02
ANY_DOUBT = "*"
_NEAR = {Role.DENIES, Role.DOUBTS, Role.SOMEONE_ELSE}
_BEFORE = {Role.DENIES_THAT, Role.DOUBTS_THAT}
_FAR = {Role.DENIES_BEFORE, Role.DOUBTS_BEFORE}


class CueJudge(Annotator):
    """A model's folder has its own copy of the cues, which may be edited."""

    needs = frozenset({"mentions"})

    def __init__(self, settings: CueSettings) -> None:
        self.settings = settings
        self.ignored: dict[str, list[str]] = {}  # the cues that do not bear on each relation
        self._file = settings.file or shipped_cues(settings.language)

    def fit(self, corpus: Corpus, seed: int) -> None:
        origin = corpus.relations.filled("origin")
        labels = corpus.relations[(origin == Origin.ANNOTATION) | (origin == Origin.PERSON)]
        judged = self.annotate(replace(corpus, relations=labels)).relations
        status, relation = judged.filled("status"), judged.type
        if judged.cue is None:
            return
        # Of a document's fact, only the mentions count that it has no plainer one beside.
        entity, width = corpus.entities, np.int64(len(corpus.mentions))
        pair = entity[judged.head] * width + entity[judged.tail]
        fact = pair * len(relation.names) + relation.ids
        rows = np.unique(fact, return_index=True)[1]
        facts = relation[rows].counter()
        rows = rows[~among(fact[rows], fact[status == Status.STATED])]
        despite = Counter(zip(relation[rows].tolist(), judged.cue[rows].tolist(), strict=True))
        doubted = relation[rows[status[rows] == Status.UNCERTAIN]].counter()
        for name, count in doubted.items():
            despite[name, ANY_DOUBT] = count * (count >= DOUBTED_SHARE * facts[name])
        for (name, cue), count in sorted(despite.items()):
            if count >= LEAST_FACTS:
                self.ignored.setdefault(name, []).append(cue)

    def annotate(self, corpus: Corpus) -> Corpus:
        relations, mentions, words = corpus.relations, corpus.mentions, corpus.words
        sentence = mentions.sentence[relations.head]
        status, cues = np.zeros(len(relations), np.int8), [""] * len(relations)
        starts, ends = mentions.start.tolist(), mentions.end.tolist()
        rows, forms = self._in_reach(corpus), corpus.tokens.form
        first = mentions.start[relations.head[rows]], mentions.start[relations.tail[rows]]
        columns = sentence[rows], rows, np.minimum(*first), np.maximum(*first), relations.type[rows]
        claims = zip(*(column.tolist() for column in columns), strict=True)
        for number, claimed in groupby(claims, itemgetter(0)):
            tokens = slice(*corpus.offsets[number : number + 2].tolist())
            own = slice(*corpus.mention_offsets[number : number + 2].tolist())
            spans, verdicts = zip(starts[own], ends[own], strict=True), {}
            clauses = Clauses(forms[tokens].tolist(), words[tokens].tolist(), spans, self._cues)
            for _, row, left, right, relation in claimed:
                if (left, right) not in verdicts:
                    verdicts[left, right] = clauses.judge(left, right)
                verdict, cue = verdicts[left, right]
                ignored = self.ignored.get(relation, ())
                doubt_ignored = verdict == Status.UNCERTAIN and ANY_DOUBT in ignored
                if not (cue in ignored or doubt_ignored):
                    status[row], cues[row] = verdict, cue
        return replace(corpus, relations=replace(relations, status=status, cue=Symbols.of(cues)))

    def forget(self, is_private: Callable[[str], bool]) -> list[str]:
        shipped = shipped_cues(self.settings.language)
        is_own = self._text != (Source(shipped).text() if shipped else "")
        return [f"your own cues, in status/{FILE}"] * is_own

    def save(self, folder: Path) -> None:
        super().save(folder)
        if self._file:
            (folder / FILE).write_text(self._text, "utf-8")

    def load(self, folder: Path) -> None:
        super().load(folder)
        self._file = folder / FILE if (folder / FILE).exists() else None
        self._text, self._cues  # noqa: B018  They are read now, as the folder may not last.

    def _in_reach(self, corpus: Corpus) -> Ints:
        """The few relations on which some cue could bear. The others need no closer look."""
        relations, mentions, words = corpus.relations, corpus.mentions, corpus.words
        near, before, far = (self._cues.starts(words, roles) for roles in (_NEAR, _BEFORE, _FAR))
        far |= words.among({"?"})
        if not (near | before | far).any():
            return NONE
        ends, sentence = [relations.head, relations.tail], mentions.sentence[relations.head]
        first, last = corpus.offsets[sentence], corpus.offsets[sentence + 1]
        start, end = first + mentions.start[ends].min(0), first + mentions.end[ends].max(0)
        around = (start - 2 * NEAR).clip(first), (end + NEAR + 1).clip(max=last)
        cues = count_within(near, *around) + count_within(before, first, end)
        return np.flatnonzero(cues + count_within(far, first, last))

    @cached_property
    def _text(self) -> str:
        return Source(self._file).text() if self._file else ""

    @cached_property
    def _cues(self) -> Cues:
        return Cues(self._text, self._file)
