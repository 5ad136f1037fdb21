"""One sentence in plain Python, and the way between sentences and a corpus."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from relsift.core.assembly import assemble
from relsift.core.columns import Ints, Symbols, offsets_of, strings
from relsift.core.corpus import Corpus
from relsift.core.tables import UNTYPED, Mentions, Pairs, Relations, Sentences, Tokens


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
        values = [getattr(row, field) for row in rows]
        return None if not rows or any(value is None for value in values) else build(values)

    def symbols(lists: Iterable[Sequence[str]]) -> Symbols:
        return Symbols.of(chain.from_iterable(lists))

    def ints(values: Iterable[Any]) -> Ints:
        return np.array(list(values), np.int64)

    def flat(field: str) -> tuple[Ints, list[Any]]:
        lists = [getattr(row, field) or () for row in rows]
        sentence = np.repeat(np.arange(len(rows)), ints(map(len, lists)))
        return sentence, list(chain.from_iterable(lists))

    spans = column("spans", lambda lists: ints(chain.from_iterable(lists)).reshape(-1, 2))
    owner, mentions = flat("mentions")
    relation_owner, relations = flat("relations")
    judged_owner, judged = flat("candidates")
    names = None
    if any(mention.name for mention in mentions):
        names = Symbols.of(
            mention.name or " ".join(rows[sentence].forms[mention.start : mention.end])
            for sentence, mention in zip(owner, mentions, strict=True)
        )
    corpus = Corpus(
        Sentences(
            id=strings(row.id or str(row.line or n) for n, row in enumerate(rows, 1)),
            length=ints(map(len, rows)),
            source=Symbols.of(row.source for row in rows),
            line=ints(row.line for row in rows),
            labelled=np.array([row.relations is not None for row in rows], bool),
            text=column("text", strings),
            start_char=column("start_char", ints),
            conllu=column("conllu", strings),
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
            names,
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

    def bounds(pairs: Pairs) -> Ints:
        return offsets_of(np.bincount(mentions.sentence[pairs.head], minlength=len(corpus)))

    def listed(column: Any, offsets: Ints, sentence: int) -> Any:
        if column is None:
            return None
        return column[offsets[sentence] : offsets[sentence + 1]].tolist()

    def records(columns: list[Any], offsets: Ints, sentence: int) -> Iterator[Any]:
        lists = [listed(column, offsets, sentence) for column in columns if column is not None]
        return zip(*lists, strict=True)

    def local(pairs: Pairs) -> list[Any]:
        first = corpus.mention_offsets[mentions.sentence[pairs.head]]
        return [pairs.head - first, pairs.tail - first]

    marks = [mentions.start, mentions.end, mentions.type, mentions.name]
    links, link_bounds = [*local(corpus.relations), corpus.relations.type], bounds(corpus.relations)
    pairs, pair_bounds = local(corpus.candidates), bounds(corpus.candidates)
    for s in range(len(corpus)):
        found = [Mention(*row) for row in records(marks, corpus.mention_offsets, s)]
        linked = [Relation(*row) for row in records(links, link_bounds, s)]
        yield Sentence(
            forms=listed(tokens.form, corpus.offsets, s),
            mentions=found if corpus.marked else None,
            relations=linked if rows.labelled[s] else None,
            candidates=list(records(pairs, pair_bounds, s)),
            tags=listed(tokens.tag, corpus.offsets, s),
            lemmas=listed(tokens.lemma, corpus.offsets, s),
            heads=listed(tokens.head, corpus.offsets, s),
            deprels=listed(tokens.deprel, corpus.offsets, s),
            id=rows.id[s],
            source=rows.source.at(s),
            line=int(rows.line[s]),
            text=None if rows.text is None else rows.text[s],
            start_char=None if rows.start_char is None else int(rows.start_char[s]),
            spans=list(records([tokens.start_char, tokens.end_char], corpus.offsets, s)) or None,
            conllu=None if rows.conllu is None else rows.conllu[s],
        )
