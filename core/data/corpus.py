"""The corpus: columns, never an object per token."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np

from relsift.core.data.columns import (
    Bools,
    Floats,
    Ints,
    Rows,
    Symbols,
    changes,
    offsets_of,
    ranges,
)
from relsift.core.data.renumbering import compacted, concatenated, taken
from relsift.core.data.tables import (
    Candidates,
    Facts,
    Mentions,
    Pairs,
    Relations,
    Sentences,
    Tokens,
)
from relsift.core.data.text import fold
from relsift.core.data.trees import Trees
from relsift.core.errors import UserError
from relsift.core.io.packing import digest_of

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Layer: TypeAlias = Literal["tokens", "mentions", "entities", "relations", "status", "tags", "trees"]
TagSet: TypeAlias = Literal["universal", "penn", "induced", "other"]

MAX_TOKENS = 500
MAX_MENTIONS = 100
OVERSIZED = f"sentences over {MAX_TOKENS} tokens or {MAX_MENTIONS} mentions (no pairs tried)"

NONE: Ints = np.empty(0, np.int32)
NO_RELATIONS = Relations(NONE, NONE, Symbols.of([]))


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """The sentences of some documents, with whatever layers of annotation they have so far.

    Text that is not yet tokenised has a row per passage, with its `text` and a length of 0.
    """

    sentences: Sentences
    tokens: Tokens = field(default_factory=lambda: Tokens(Symbols.of([])))
    mentions: Mentions = field(default_factory=lambda: Mentions(NONE, NONE, NONE, Symbols.of([])))
    candidates: Candidates = field(default_factory=lambda: Candidates(NONE, NONE))
    relations: Relations = field(default_factory=lambda: NO_RELATIONS)  # labelled yes
    negatives: Relations = field(default_factory=lambda: NO_RELATIONS)  # no; at weight 0, unjudged
    # The input's relations whose arguments share no sentence. Recall must still count them.
    unreachable: Facts = field(default_factory=lambda: Facts(NONE, Symbols.of([])))
    tagset: TagSet | None = None
    marked: bool = False  # mentions were looked for, though there may be none
    distant: bool = False  # the relations come from a fact table: some are wrong, some missing
    counts: Counter[str] = field(default_factory=Counter)  # for the funnel: what was found
    skipped: Counter[str] = field(default_factory=Counter)  # what was left out, by reason

    def __len__(self) -> int:
        return len(self.sentences)

    def __repr__(self) -> str:
        return f"<Corpus of {len(self):,} sentences with {', '.join(sorted(self.has)) or 'text'}>"

    @property
    def has(self) -> frozenset[Layer]:
        present: dict[Layer, bool] = {
            "tokens": len(self.tokens) > 0,
            "mentions": self.marked,
            "entities": self.mentions.cluster is not None,
            "relations": bool(self.sentences.labelled.any()),
            "tags": self.tokens.tag is not None,
            "trees": self.tokens.head is not None,
        }
        return frozenset(layer for layer, there in present.items() if there)

    @cached_property
    def offsets(self) -> Ints:
        """[sentences + 1]: sentence s has the tokens from `offsets[s]` to `offsets[s + 1]`."""
        return offsets_of(self.sentences.length)

    @cached_property
    def document_offsets(self) -> Ints:
        """[documents + 1]: where each document's sentences start, and where the last ones end."""
        return np.append(np.flatnonzero(changes(self.sentences.document)), len(self))

    @cached_property
    def mention_offsets(self) -> Ints:
        """[sentences + 1]: as `offsets`, for the mentions."""
        return offsets_of(np.bincount(self.mentions.sentence, minlength=len(self)))

    @cached_property
    def character_spans(self) -> Ints:
        """[tokens, (start, end)]: in their sources. Only input that came as text has them."""
        rows, tokens = self.sentences, self.tokens
        assert rows.start_char is not None
        assert tokens.start_char is not None and tokens.end_char is not None
        base = np.repeat(rows.start_char, rows.length)
        return np.column_stack([base + tokens.start_char, base + tokens.end_char])

    @cached_property
    def words(self) -> Symbols:
        """The tokens' forms, folded for comparison."""
        return self.tokens.form.folded()

    @property
    def tags(self) -> Symbols:
        if self.tokens.tag is None:
            raise self.error(0, "the tokens have no tags", "Choose a tagger.")
        return self.tokens.tag

    @property
    def gold(self) -> Trees:
        """The input's own trees."""
        if self.tokens.head is None:
            raise self.error(0, "the sentences have no trees", "Give a CoNLL-U treebank.")
        return Trees(self.tokens.head, self.tokens.deprel)

    @cached_property
    def names(self) -> Symbols:
        """[mentions]: the folded name of the entity that each one stands for."""
        name = self.mentions.name
        return (self.spellings if name is None else name).folded()

    def names_of(self, rows: Ints) -> Symbols:
        """As `names[rows]`, but quicker for a few of many mentions."""
        some = self.mentions[rows]
        if some.name is not None:
            return some.name.compact().map(fold)
        return self.spelled(some.sentence, some.start, some.end).map(fold)

    @cached_property
    def spellings(self) -> Symbols:
        """[mentions]: each one's own tokens, with spaces between."""
        mentions = self.mentions
        return self.spelled(mentions.sentence, mentions.start, mentions.end)

    @cached_property
    def entities(self) -> Ints:
        """[mentions]: a number for each entity of each document: a cluster, or else a name."""
        cluster, width = self.mentions.filled("cluster"), np.int64(len(self.names.names))
        local = np.where(cluster >= 0, cluster + width, self.names.ids)
        document = self.sentences.document[self.mentions.sentence]
        return np.unique(document * (local.max(initial=0) + 1) + local, return_inverse=True)[1]

    @cached_property
    def labels(self) -> csr_array:
        """[candidates, relations.type.names]: whether the candidate has the relation."""
        from scipy.sparse import csr_array

        row = self.find_candidates(self.relations)
        found, kind = row >= 0, self.relations.type
        shape = len(self.candidates), len(kind.names)
        return csr_array((found[found], (row[found], kind.ids[found])), shape=shape)

    @property
    def judges_facts(self) -> bool:
        """Whether its labels speak of two entities, and not of one sentence's two mentions."""
        return self.distant or self.mentions.cluster is not None

    @property
    def distinct_relations(self) -> Relations:
        """The first of the relations that have one type and one pair of names."""
        relations = self.relations
        keys = self.entity_pairs(relations) * len(relations.type.names) + relations.type.ids
        return relations[np.unique(keys, return_index=True)[1]]

    @cached_property
    def expected(self) -> Facts:
        """The relations that recall counts, whether a candidate can have them or not."""
        relations = self.distinct_relations if self.judges_facts else self.relations
        listed = Facts(self.mentions.sentence[relations.head], relations.type)
        return Facts.concat([listed, self.unreachable])

    def label_weights(self, rows: Rows, relations: Sequence[str]) -> Floats:
        """[rows, relations]: how much each label of some candidates counts; 0 if unjudged."""
        chosen = np.arange(len(self.candidates))[rows]
        weights = np.empty((len(chosen), len(relations)), np.float32)
        weights[:] = self.candidates.filled("weight")[chosen, None]
        place = np.full(len(self.candidates) + 1, -1)
        place[chosen] = np.arange(len(chosen))
        for listed in (self.negatives, self.relations):
            row, column = place[self.find_candidates(listed)], listed.type.encode(relations)
            found = (row >= 0) & (column >= 0)
            weights[row[found], column[found]] = listed.filled("weight")[found]
        return weights

    @cached_property
    def is_fully_judged(self) -> bool:
        """Whether each candidate is labelled yes or no for every relation."""
        return all(x.weight is None or x.weight.all() for x in (self.candidates, self.negatives))

    def judged(self) -> Corpus:
        """Without the candidates that are unjudged for every relation."""
        if self.candidates.weight is None:
            return self
        kept = np.append(self.candidates.weight > 0, False)
        for listed in (self.negatives, self.relations):
            kept[self.find_candidates(listed[listed.filled("weight") > 0])] = True
        return replace(self, candidates=self.candidates[kept[:-1]])

    @cached_property
    def digest(self) -> str:
        """A hash of everything in the corpus."""
        return digest_of(replace(self))  # A copy has none of the cached properties.

    def find_candidates(self, pairs: Pairs) -> Ints:
        """The row of each pair of mentions among the candidates, or -1."""
        width = np.int64(len(self.mentions))
        keys = np.append(self.candidates.head * width + self.candidates.tail, width * width)
        wanted = pairs.head * width + pairs.tail
        row = np.searchsorted(keys, wanted)
        return np.where(keys[row] == wanted, row, -1)

    def entity_pairs(self, pairs: Pairs, ordered: bool = True) -> Ints:
        """A key for each pair of mentions, equal where the two entities' names are."""
        head, tail = self.names.ids[pairs.head], self.names.ids[pairs.tail]
        if not ordered:
            head, tail = np.minimum(head, tail), np.maximum(head, tail)
        return head * np.int64(len(self.names.names)) + tail

    def join(self, sentence: Ints, start: Ints, end: Ints) -> Any:
        """The forms in each token span, joined by spaces, as a PyArrow array."""
        import pyarrow as pa
        import pyarrow.compute as pc

        from relsift.core.data.arrow import from_ints, from_strings

        forms = self.tokens.form.ids[ranges(self.offsets[sentence] + start, end - start)]
        flat = self.tokens.form.vocabulary.arrow.take(from_ints(forms))
        spans = pa.LargeListArray.from_arrays(from_ints(offsets_of(end - start)), flat)
        return pc.binary_join(spans, from_strings([" "])[0])

    def spelled(self, sentence: Ints, start: Ints, end: Ints) -> Symbols:
        """As `join`, interned. For a few spans, PyArrow takes longer to start than to work."""
        if len(sentence) > 16:
            return Symbols.from_arrow(self.join(sentence, start, end))
        forms, first = self.tokens.form, self.offsets[sentence]
        spans = map(slice, (first + start).tolist(), (first + end).tolist())
        return Symbols.of(" ".join(forms[span].tolist()) for span in spans)

    def quote(self, candidate: int | np.integer[Any]) -> str:
        """A candidate in its sentence, as in `[$1 Ada] founded [$2 Acme] .`"""
        mentions, pairs = self.mentions, self.candidates
        sentence = mentions.sentence[pairs.head[candidate]]
        forms = self.tokens.form[slice(*self.offsets[sentence : sentence + 2])].tolist()
        for name, mention in (("$1", pairs.head[candidate]), ("$2", pairs.tail[candidate])):
            forms[mentions.start[mention]] = f"[{name} {forms[mentions.start[mention]]}"
            forms[mentions.end[mention] - 1] += "]"
        return " ".join(forms)

    def error(
        self, sentence: int | np.integer[Any], problem: str, remedy: str, topic: str = ""
    ) -> UserError:
        """An error that points at a sentence's place in the input."""
        rows = self.sentences
        if not rows.line[sentence]:
            problem = f"sentence {rows.id[sentence]}: {problem}"
        return UserError(problem, remedy, rows.source.at(sentence), int(rows.line[sentence]), topic)

    def with_tags(self, tags: Symbols, tagset: TagSet) -> Corpus:
        """The corpus with these tags in place of any others."""
        return replace(self, tokens=replace(self.tokens, tag=tags), tagset=tagset)

    def with_mentions(
        self, mentions: Mentions, judged: Pairs | None = None, partial: Bools | None = None
    ) -> Corpus:
        """Add mentions, and as candidates all ordered pairs of them that do not overlap.

        In the sentences that `partial` picks, the candidates are the `judged` pairs instead.
        """
        count = np.bincount(mentions.sentence, minlength=len(self))
        fits = (self.sentences.length <= MAX_TOKENS) & (count <= MAX_MENTIONS)
        complete = fits if partial is None else fits & ~partial
        partners = (count * complete)[mentions.sentence]
        head = np.repeat(np.arange(len(mentions)), partners)
        tail = ranges(offsets_of(count)[mentions.sentence], partners)
        if judged is not None and len(judged):
            judged = judged[fits[mentions.sentence[judged.head]]]
            keys = np.r_[head, judged.head] * len(mentions) + np.r_[tail, judged.tail]
            head, tail = np.divmod(np.unique(keys), len(mentions))
        start, end = mentions.start, mentions.end
        apart = (end[head] <= start[tail]) | (end[tail] <= start[head])
        return replace(
            self,
            mentions=mentions,
            candidates=Candidates(head[apart].astype(np.int32), tail[apart].astype(np.int32)),
            marked=True,
            skipped=self.skipped | Counter({OVERSIZED: int((~fits).sum())}),
        )

    def uncounted(self) -> Corpus:
        """For a part of a corpus: what was found and skipped is to be reported only once."""
        return replace(self, counts=Counter(), skipped=Counter())

    def take(self, rows: Rows) -> Corpus:
        """The sentences at these rows, each once and in corpus order."""
        kept = np.zeros(len(self), bool)
        kept[rows] = True
        return self if kept.all() else taken(self, kept)

    def parts(self, candidates: int) -> Iterator[Corpus]:
        """Runs of documents with about this many candidates, to bound what matching holds."""
        step = max(candidates, len(self.candidates) // 8)  # In stages, as `take` reads all rows.
        if len(self.candidates) <= step:
            return iter([self])
        cuts = self.mentions.sentence[self.candidates.head[step::step]]
        starts = self.document_offsets
        cuts = np.unique(starts[np.searchsorted(starts, cuts, "right") - 1])
        bounds = pairwise([0, *cuts[cuts > 0].tolist(), len(self)])
        runs = (compacted(self.take(slice(*run))) for run in bounds)
        if step == candidates or not cuts.any():
            return runs
        return (part for run in runs for part in run.parts(candidates))

    def words_only(self) -> Corpus:
        """The sentences and their tokens, without mentions, labels and counts."""
        return Corpus(self.sentences, self.tokens, tagset=self.tagset)

    def without_trees(self) -> Corpus:
        """The corpus without the input's own trees."""
        return replace(self, tokens=replace(self.tokens, head=None, deprel=None))

    @staticmethod
    def concat(parts: Sequence[Corpus]) -> Corpus:
        """One corpus after another. No two of them share a document."""
        return parts[0] if len(parts) == 1 else concatenated(parts)
