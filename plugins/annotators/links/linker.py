"""Short names, abbreviations and pronouns, joined with the fullest name of their entity."""

from dataclasses import replace
from functools import cache

import numpy as np

from relsift.core import Annotator, Corpus, Mentions, Symbols
from relsift.core.data.columns import Floats, Ints, among
from relsift.core.data.entities import with_further_mentions
from relsift.plugins.annotators.links import abbreviations
from relsift.plugins.annotators.links.anaphors import BEFORE_OBJECT, Anaphor, find_anaphors
from relsift.plugins.annotators.links.entities import (
    KINDS,
    PERSON,
    UNKNOWN,
    fullest,
    grouped,
    kinds_of,
)
from relsift.plugins.annotators.links.salience import References, leans, resolve
from relsift.plugins.annotators.settings import LinkSettings
from relsift.plugins.annotators.spans import covered, follows, sentence_of
from relsift.plugins.shared.languages import code_of, is_english
from relsift.plugins.shared.names import name_key


class Linker(Annotator):
    """Where the input gives the entities itself, only the anaphors are added."""

    needs = frozenset({"mentions"})

    def __init__(self, settings: LinkSettings) -> None:
        self.settings = settings

    def annotate(self, corpus: Corpus) -> Corpus:
        if not len(corpus.mentions):
            return corpus
        given = corpus.mentions.cluster is not None
        corpus = corpus if given else _with_abbreviations(corpus)
        language = code_of(self.settings.language) if self.settings.pronouns else ""
        start, end, anaphors = find_anaphors(corpus, "en" if is_english(language) else language)
        mentions, spelled = corpus.mentions, corpus.mentions.name or corpus.spellings
        keys = corpus.entities if given else spelled.map(name_key).ids
        documents = corpus.mention_offsets[corpus.document_offsets]
        entity, entities = grouped(keys, mentions.type, documents)
        names, kind = spelled[entities.first].compact(), kinds_of(mentions.type)[entities.type]
        if not given:
            listed = mentions.filled("listed")[entities.first]
            entity = fullest(names, kind, listed, entities.offsets)[entity]
        if anaphors:
            meant = _antecedents(corpus, entity, names, kind, start, anaphors)
            start, end = start[meant >= 0], end[meant >= 0]
            entity = np.append(entity, meant[meant >= 0])

        _, first, cluster = np.unique(entity, return_index=True, return_inverse=True)
        cluster, sentence = first.argsort().argsort()[cluster], sentence_of(corpus, start)
        types, base = Symbols(entities.type[entity], mentions.type.names), corpus.offsets[sentence]
        linked = Mentions(
            np.concatenate([mentions.sentence, sentence], dtype=np.int32),
            np.concatenate([mentions.start, start - base], dtype=np.int32),
            np.concatenate([mentions.end, end - base], dtype=np.int32),
            Symbols.concat([mentions.type, types[len(mentions) :]]) if given else types.compact(),
            names[entity].compact(),
            listed=np.append(mentions.filled("listed"), np.zeros(len(start), bool)),
            cluster=mentions.filled("cluster")[entities.first[entity]] if given else cluster,
            least_score=_least(mentions.least_score, cluster),
        )
        return with_further_mentions(corpus, linked)


def _least(scores: Floats | None, cluster: Ints) -> Floats | None:
    """A guess is as good as a listed name once it is linked to one."""
    if scores is None:
        return None
    least = np.full(cluster.max() + 1, np.inf)
    np.minimum.at(least, cluster[: len(scores)], scores)
    return least[cluster]


def _with_abbreviations(corpus: Corpus) -> Corpus:
    """With each use of a defined abbreviation as a mention, under its long form's name and type."""
    if "(" not in corpus.words.names:
        return corpus
    definitions = np.array(list(abbreviations.defined(corpus)), np.int64).reshape(-1, 2)
    if not len(definitions):
        return corpus
    mentions, (long, token) = corpus.mentions, definitions.T
    forms = corpus.tokens.form
    document = np.repeat(corpus.sentences.document.astype(np.int64), corpus.sentences.length)
    keys = document * len(forms.names) + forms.ids
    short, first = np.unique(keys[token], return_index=True)
    uses = np.flatnonzero(np.isin(forms.ids, forms.ids[token], kind="table"))
    uses = uses[among(keys[uses], short)]
    base = corpus.offsets[mentions.sentence]
    longer = mentions.end - mentions.start > 1
    taken = covered((base + mentions.start)[longer], (base + mentions.end)[longer], len(forms))
    uses = uses[~taken[uses]]
    mentions = replace(mentions, name=mentions.name or corpus.spellings)
    sentence = sentence_of(corpus, uses).astype(np.int32)
    start = (uses - corpus.offsets[sentence]).astype(np.int32)
    added = replace(
        mentions[long[first[np.searchsorted(short, keys[uses])]]],
        sentence=sentence,
        start=start,
        end=start + 1,
    )
    both = Mentions.concat([mentions[longer | ~among(base + mentions.start, uses)], added])
    return corpus.with_mentions(both[np.lexsort((both.start, both.sentence))])


def _antecedents(
    corpus: Corpus, entity: Ints, names: Symbols, kind: Ints, start: Ints, anaphors: list[Anaphor]
) -> Ints:
    """The entity of each anaphor, or -1. `entity` is each mention's."""
    mentions, is_object = corpus.mentions, follows(corpus, corpus.words.among(BEFORE_OBJECT))
    tokens = np.concatenate([corpus.offsets[mentions.sentence] + mentions.start, start])
    sentence = np.concatenate([mentions.sentence, sentence_of(corpus, start)])
    wanted = np.zeros((2, len(tokens)), np.int64)
    wanted[:, len(mentions) :] = np.array(list(map(_wanted, anaphors))).T
    references = References(
        np.argsort(tokens, kind="stable"),
        corpus.sentences.document[sentence].astype(np.int64),
        sentence,
        is_object[tokens],
        np.append(entity, np.full(len(start), -1)),
        *wanted,
    )
    lean, people = np.zeros(len(kind)), (kind == PERSON) | (kind == UNKNOWN)
    if wanted[1].any():
        lean[people] = leans(names[people])
    resolve(references, kind, lean)
    return references.entity[len(mentions) :]


@cache
def _wanted(anaphor: Anaphor) -> tuple[int, int]:
    return sum(1 << KINDS.index(kind) for kind in anaphor.types), anaphor.gender
