"""Short names, abbreviations and pronouns, joined with the fullest name of their entity."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from relsift.core import Annotator, Corpus, Mentions, Symbols
from relsift.core.data.columns import Floats, Ints, among, changes, rolled
from relsift.core.data.entities import with_further_mentions
from relsift.plugins.annotators.links import abbreviations
from relsift.plugins.annotators.links.anaphors import BEFORE_OBJECT, Anaphor, find_anaphors
from relsift.plugins.annotators.links.entities import Referent, Salience, joined
from relsift.plugins.annotators.settings import LinkSettings
from relsift.plugins.annotators.spans import covered, sentence_of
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
        mentions, sentence = corpus.mentions, sentence_of(corpus, start)
        found = _referents(corpus, given)
        found += [None] * len(anaphors)
        sentences = np.concatenate([mentions.sentence, sentence])
        tokens = np.concatenate([corpus.offsets[mentions.sentence] + mentions.start, start])
        if anaphors:
            _resolve(corpus, found, sentences, tokens, anaphors)
        kept = np.array([entity is not None for entity in found])
        entities = [entity for entity in found if entity]
        first = corpus.offsets[sentence]
        numbers = {entity: number for number, entity in enumerate(dict.fromkeys(entities))}
        cluster = np.array([numbers[entity] for entity in entities])
        if given:  # that of the entity's first named mention
            own = mentions.filled("cluster")[np.unique(cluster, return_index=True)[1][cluster]]
        types = Symbols.of(entity.type for entity in entities)
        linked = Mentions(
            sentences[kept].astype(np.int32),
            np.concatenate([mentions.start, start - first])[kept].astype(np.int32),
            np.concatenate([mentions.end, end - first])[kept].astype(np.int32),
            Symbols.concat([mentions.type, types[len(mentions) :]]) if given else types,
            Symbols.of(entity.name for entity in entities),
            listed=np.append(mentions.filled("listed"), np.zeros(len(anaphors), bool))[kept],
            cluster=own if given else cluster,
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
    uses = np.flatnonzero(among(keys, short))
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


def _referents(corpus: Corpus, given: bool) -> list[Referent | None]:
    """The entity of each mention."""
    mentions = corpus.mentions
    names, types = (mentions.name or corpus.spellings).tolist(), mentions.type.tolist()
    keys = corpus.entities.tolist() if given else list(map(name_key, names))
    listed, found = mentions.filled("listed").tolist(), list[Referent | None]()
    for first, last in pairwise(corpus.mention_offsets[corpus.document_offsets].tolist()):
        entities: dict[object, Referent] = {}
        for row in range(first, last):
            if entity := entities.get(keys[row]):
                entity.votes[types[row]] = entity.votes.get(types[row], 0) + 1
                entity.type = max(entity.votes, key=entity.votes.__getitem__)
            else:
                entities[keys[row]] = Referent.named(names[row], types[row], listed[row])
        fuller = {} if given or len(entities) < 2 else joined(list(entities.values()))
        found += (fuller.get(entities[key], entities[key]) for key in keys[first:last])
    return found


def _resolve(
    corpus: Corpus,
    found: list[Referent | None],
    sentences: Ints,
    tokens: Ints,
    anaphors: list[Anaphor],
) -> None:
    """Fill in the entity of each anaphor that has one. They are the last rows."""
    named, document = len(found) - len(anaphors), corpus.sentences.document[sentences]
    is_object = rolled(corpus.words.test(BEFORE_OBJECT.__contains__), 1)[tokens].tolist()
    rows = np.argsort(tokens, kind="stable")
    rows = rows[among(document[rows], document[named:])]
    for group in np.split(rows, np.flatnonzero(changes(document[rows]))[1:]):
        salience, has_subject = Salience(), -1
        for row, sentence in zip(group.tolist(), sentences[group].tolist(), strict=True):
            if row >= named:
                found[row] = salience.antecedent(anaphors[row - named], sentence)
            if (entity := found[row]) and entity.kind not in ("date", "number"):
                is_subject = has_subject != sentence and not is_object[row]
                has_subject = sentence if is_subject else has_subject
                salience.notice(entity, sentence, is_subject)
