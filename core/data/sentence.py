"""One sentence in plain Python, and the way between sentences and a corpus."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise, repeat
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from relsift.core.data.assembly import assemble
from relsift.core.data.columns import Ints, Symbols, offsets_of, strings
from relsift.core.data.corpus import Corpus
from relsift.core.data.tables import UNTYPED, Facts, Mentions, Pairs, Relations, Sentences, Tokens

_BLOCK = 1024  # sentences that become Python objects at a time


class Mention(NamedTuple):
    start: int
    end: int
    type: str = UNTYPED
    name: str | None = None


class Relation(NamedTuple):
    head: int  # indexes into the sentence's mentions
    tail: int
    type: str


@dataclass(frozen=True)
class Sentence:
    """None means that a layer was not annotated; an empty list, that nothing was found."""

    forms: Sequence[str]
    mentions: Sequence[Mention] | None = None
    relations: Sequence[Relation] | None = None
    candidates: Sequence[tuple[int, int]] | None = None  # None: every pair was judged
    tags: Sequence[str] | None = None
    lemmas: Sequence[str] | None = None
    heads: Sequence[int] | None = None
    deprels: Sequence[str] | None = None
    id: str | None = None
    source: str = ""
    line: int = 0
    text: str | None = None
    start_char: int | None = None  # of `text` in its document
    spans: Sequence[tuple[int, int]] | None = None  # of each token in `text`
    conllu: str | None = None
    document: int | str | None = None  # equal in a document's sentences; None: it stands alone
    clusters: Sequence[int] | None = None  # for each mention, its entity's number there, or -1
    unreachable: Sequence[Relation] | None = None  # between clusters that share no sentence
    file: str | None = None  # where the `source` is a record, the file that has it
    row: int | None = None
    page: int | None = None

    def __len__(self) -> int:
        return len(self.forms)


def corpus_of(sentences: Iterable[Sentence], skipped: Counter[str] | None = None) -> Corpus:
    """Check sentences, and turn them into columns.

    >>> ada = Sentence(["Ada", "founded", "Acme"], [Mention(0, 1), Mention(2, 3)])
    >>> len(corpus_of([ada]).candidates)
    2
    """
    rows = list(sentences)

    def column(field: str, build: Any) -> Any:
        if not rows or getattr(rows[0], field) is None:
            return None
        values = list(map(attrgetter(field), rows))
        return None if any(value is None for value in values) else build(values)

    def symbols(lists: Iterable[Sequence[str]]) -> Symbols:
        return Symbols.of(chain.from_iterable(lists))

    def ints(values: Iterable[Any]) -> Ints:
        listed = list(values)
        try:
            return np.array(listed, np.int64)
        except OverflowError:  # Any number this large fails the checks, which then name it.
            return np.array(listed, object).clip(-(2**62), 2**62).astype(np.int64)

    def sparse(field: str, build: Any, default: object) -> Any:
        values = list(map(attrgetter(field), rows))
        return build([value or default for value in values]) if any(values) else None

    def flat(field: str) -> tuple[Ints, list[Any]]:
        lists = [getattr(row, field) or () for row in rows]
        sentence = np.repeat(np.arange(len(rows)), ints(map(len, lists)))
        return sentence, list(chain.from_iterable(lists))

    spans = column("spans", lambda lists: ints(chain.from_iterable(lists)).reshape(-1, 2))
    owner, mentions = flat("mentions")
    relation_owner, relations = flat("relations")
    unreachable_owner, unreachable = flat("unreachable")
    judged_owner, judged = flat("candidates")
    documents = [n if r.document is None else (r.source, r.document) for n, r in enumerate(rows)]
    document = np.cumsum([a != b for a, b in pairwise([None, *documents])], dtype=np.int64) - 1
    clusters = None
    if any(row.clusters for row in rows):
        clusters = ints(c for row in rows for c in row.clusters or [-1] * len(row.mentions or ()))
    corpus = Corpus(
        Sentences(
            id=strings(row.id or str(row.line or n) for n, row in enumerate(rows, 1)),
            length=ints(map(len, rows)),
            document=document,
            source=Symbols.of(row.source for row in rows),
            line=ints(row.line for row in rows),
            labelled=np.array([row.relations is not None for row in rows], bool),
            text=column("text", strings),
            start_char=column("start_char", ints),
            conllu=column("conllu", strings),
            file=sparse("file", Symbols.of, ""),
            row=sparse("row", ints, 0),
            page=sparse("page", ints, 0),
        ),
        Tokens(
            form=symbols(row.forms for row in rows),
            tag=column("tags", symbols),
            lemma=column("lemmas", symbols),
            head=column("heads", lambda lists: ints(chain.from_iterable(lists))),
            deprel=column("deprels", symbols),
            start_char=None if spans is None else spans[:, 0],
            end_char=None if spans is None else spans[:, 1],
        ),
        unreachable=Facts(
            unreachable_owner,
            Symbols.of(each.type for each in unreachable),
            ints(each.head for each in unreachable),
            ints(each.tail for each in unreachable),
        ),
        marked=any(row.mentions is not None for row in rows),
        skipped=Counter(skipped or {}),
    )
    return assemble(
        corpus,
        tag_counts=ints(-1 if row.tags is None else len(row.tags) for row in rows),
        mentions=Mentions(
            owner,
            ints(mention.start for mention in mentions),
            ints(mention.end for mention in mentions),
            Symbols.of(mention.type for mention in mentions),
            _names(rows, document)
            if clusters is not None or any(m.name for m in mentions)
            else None,
            cluster=clusters,
        ),
        relations=Relations(
            ints(relation.head for relation in relations),
            ints(relation.tail for relation in relations),
            Symbols.of(relation.type for relation in relations),
        ),
        relation_sentence=relation_owner,
        judged=Pairs(ints(pair[0] for pair in judged), ints(pair[1] for pair in judged)),
        judged_sentence=judged_owner,
        partial=np.array([row.candidates is not None for row in rows], bool),
    )


def sentences_of(corpus: Corpus) -> Iterator[Sentence]:
    """Each sentence in plain Python. Its `candidates` are listed, in the corpus's order."""
    rows, tokens, mentions = corpus.sentences, corpus.tokens, corpus.mentions

    def runs(offsets: Ints, *columns: Any, record: Any = None) -> Iterator[Any]:
        """Each sentence's values in a column or, for several columns, its records."""
        given = [column for column in columns if column is not None]
        for first in range(0, len(corpus) if given else 0, _BLOCK):
            bounds = offsets[first : first + _BLOCK + 1]
            lists = [column[bounds[0] : bounds[-1]].tolist() for column in given]
            values = lists[0] if len(columns) == 1 else list(map(record, *lists))
            yield from (values[a:b] for a, b in pairwise((bounds - bounds[0]).tolist()))
        yield from repeat(None)

    def linked(pairs: Pairs, *more: Symbols, record: Any) -> Iterator[Any]:
        sentence = mentions.sentence[pairs.head]
        first = corpus.mention_offsets[sentence]
        offsets = offsets_of(np.bincount(sentence, minlength=len(corpus)))
        return runs(offsets, pairs.head - first, pairs.tail - first, *more, record=record)

    def values_of(column: Any) -> Iterable[Any]:
        return repeat(None) if column is None else column.tolist()

    marks = mentions.start, mentions.end, mentions.type, mentions.name
    relations = linked(corpus.relations, corpus.relations.type, record=Relation)
    per_token = tokens.tag, tokens.lemma, tokens.head, tokens.deprel
    return map(
        Sentence,
        runs(corpus.offsets, tokens.form),
        runs(corpus.mention_offsets, *marks, record=Mention) if corpus.marked else repeat(None),
        (
            found if judged else None
            for found, judged in zip(relations, rows.labelled, strict=False)
        ),
        linked(corpus.candidates, record=_pair),
        *(runs(corpus.offsets, column) for column in per_token),
        *map(values_of, (rows.id, rows.source, rows.line, rows.text, rows.start_char)),
        runs(corpus.offsets, tokens.start_char, tokens.end_char, record=_pair),
        values_of(rows.conllu),
        values_of(rows.document),
        runs(corpus.mention_offsets, mentions.cluster),
        repeat(None),
        *map(values_of, (rows.file, rows.row, rows.page)),
    )


def _names(sentences: list[Sentence], documents: Ints) -> Symbols:
    """Each mention's name: the one given, or else the longest spelling in its cluster."""
    names, longest = [], dict[tuple[int, int], str]()
    for row, document in zip(sentences, documents.tolist(), strict=True):
        for mention, cluster in zip(row.mentions or (), row.clusters or repeat(-1), strict=False):
            spelling = " ".join(row.forms[mention.start : mention.end])
            names.append((mention.name or (cluster < 0 and spelling), (document, cluster)))
            longest[document, cluster] = max(
                longest.get((document, cluster), ""), spelling, key=len
            )
    return Symbols.of(name or longest[cluster] for name, cluster in names)


def _pair(first: int, second: int) -> tuple[int, int]:
    return first, second
