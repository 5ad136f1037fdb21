"""The entities of one document: which names belong together, and which entity a pronoun means."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from relsift.core import UNTYPED
from relsift.core.data.columns import Floats
from relsift.core.data.entity_types import broad_type, type_key
from relsift.plugins.annotators import english
from relsift.plugins.annotators.links.abbreviations import initials
from relsift.plugins.annotators.links.anaphors import Anaphor
from relsift.plugins.shared.english.vocabulary import english_vocabulary
from relsift.plugins.shared.names import name_key

DECAY = 0.5  # of an entity's salience with each sentence (Lappin and Leass 1994)
SUBJECT, OTHER = 1.0, 0.25  # the salience that a mention brings
TOPIC = 0.6  # that which the document's first entity never loses, as much text is about one
LEAST_SALIENCE = 0.1
# How far a name's vector lies from the middle of these two kinds, if its gender is likely or plain.
LIKELY, PLAIN = 0.1, 0.22
_WOMEN = """mary anna maria elizabeth sarah susan laura julia helen emma margaret edith agnes ingrid
    fatima priya keiko svetlana giulia carmen amina greta beatrice florence harriet gertrude"""
_MEN = """john james peter robert david michael thomas paul carlos hans george edward walter lars
    ahmed rajesh hiroshi sergei giuseppe pedro kwame otto pierre arthur ludwig william"""
_SUFFIXES = {name_key(word) for word in english.NAME_ENDINGS | {"II", "III", "IV", ","}}
_SONS = {"jr", "sr", "ii", "iii", "iv"}


@dataclass(eq=False, slots=True)
class Referent:
    """A group of mentions."""

    name: str
    type: str
    words: list[str]  # the keys of those of its name, without "Inc." and the like
    listed: bool  # Its name and type are the user's.
    votes: dict[str, int]  # for its type
    gender: int = 0
    salience: float = 0.0
    seen: int = 0  # the sentence for which that holds

    @classmethod
    def named(cls, name: str, type: str, listed: bool) -> "Referent":
        """An entity with one name."""
        return cls(name, type, _words_of(name), listed, {type: 1})

    @property
    def kind(self) -> str:
        """The built-in type that it has or comes near."""
        return broad_type(self.type)


def joined(entities: list[Referent]) -> dict[Referent, Referent]:
    """For each of a document's entities that is a short form of another, the fullest one."""
    having = defaultdict(list)  # by the words that a short form may start with, in their order
    for entity in entities:
        for word in _starts_of_short_forms(entity.name):
            having[word].append(entity)
    fuller: dict[Referent, Referent] = {}
    for entity in sorted(entities, key=lambda entity: -len(entity.name)):
        others = having.get(entity.words[0]) if entity.words else None
        if others and others != [entity] and (other := _fuller_entity(entity, others)):
            fuller[entity] = fuller.get(other, other)
    return fuller


def _fuller_entity(short: Referent, others: Sequence[Referent]) -> Referent | None:
    """The entity of which a name is the surname, the first words or the acronym, if any is."""
    size, acronym = len(short.words), re.sub("^[Tt]he ", "", short.name)
    sons = _SONS.intersection(map(name_key, short.name.split()))
    for other in others:
        if other is short or len(other.name) <= len(short.name) or not size:
            continue
        words, alike = other.words, short.kind in (other.kind, type_key(UNTYPED))
        if other.kind in ("person", type_key(UNTYPED)) and (alike or not short.listed):
            surname = words[-size:] == short.words and (size < len(words) or other.kind != "person")
            starts_alike = size < len(words) and words[0] == short.words[0]
            given = alike and other.kind == "person" and starts_alike
            if other.kind != "person":  # With no types, "York" may not be short for "New York".
                surname &= size == 1 and not english.NAME_STARTS.intersection(other.name.split())
            if not sons and (surname or (given and (size == 1 or words[-1] == short.words[-1]))):
                return other
        mistyped = short.kind in ("other", "person") and not short.listed
        if other.kind == "organization" and words[:size] == short.words and (alike or mistyped):
            return other
        if (
            acronym.isupper()
            and len(acronym) > 1
            and initials(other.name).lower() == name_key(acronym)
        ):
            return other
    return None


class Salience:
    """Follows a document's mentions in order, to say which entity an anaphor means."""

    def __init__(self) -> None:
        self._entities: dict[Referent, None] = {}
        self._topic: Referent | None = None

    def notice(self, entity: Referent, sentence: int, is_subject: bool) -> None:
        """Take in a mention."""
        entity.salience = self._faded(entity, sentence) + (SUBJECT if is_subject else OTHER)
        entity.seen = sentence
        self._entities[entity] = None
        if self._topic is None and entity.kind not in ("date", "number") and is_subject:
            self._topic = entity

    def antecedent(self, anaphor: Anaphor, sentence: int) -> Referent | None:
        """The most salient of the entities that fit, which takes the anaphor's gender."""
        self._entities = {
            e: None for e in self._entities if self._weight(e, sentence) >= LEAST_SALIENCE
        }
        fitting = [entity for entity in self._entities if _fits(entity, anaphor)]
        if anaphor.gender and len(fitting) > 1:
            agreement = [anaphor.gender * (e.gender or _lean(e.name)) for e in fitting]
            if max(agreement) > LIKELY:
                fitting = [e for e, x in zip(fitting, agreement, strict=True) if x > -LIKELY]
        best = max(fitting, key=lambda entity: self._weight(entity, sentence), default=None)
        if best and anaphor.gender:
            best.gender = anaphor.gender
        return best

    def _weight(self, entity: Referent, sentence: int) -> float:
        return self._faded(entity, sentence) + TOPIC * (entity is self._topic)

    def _faded(self, entity: Referent, sentence: int) -> float:
        return entity.salience * DECAY ** (sentence - entity.seen)


def _fits(entity: Referent, anaphor: Anaphor) -> bool:
    agreement = anaphor.gender and anaphor.gender * (entity.gender or _lean(entity.name))
    if entity.type == UNTYPED:  # Only its name shows it to be a person.
        return agreement > PLAIN
    return entity.kind in anaphor.types and agreement > -PLAIN


@lru_cache(maxsize=1 << 16)
def _words_of(name: str) -> list[str]:
    words = re.sub("^[Tt]he ", "", name).replace(",", " ").split()
    return [key for key in map(name_key, words) if key not in _SUFFIXES]


@lru_cache(maxsize=1 << 16)
def _starts_of_short_forms(name: str) -> set[str]:
    words = _words_of(name)
    return {*words, initials(name).lower()} if words and len(name.split()) > 1 else set()


@lru_cache(maxsize=1 << 16)
def _lean(name: str) -> float:
    """How much nearer a full name's first word is to women's names than to men's."""
    first, *rest = name.split()
    words, (axis, middle) = english_vocabulary(), _feminine()
    rank = words.ranks([first])
    return float((words.vectors(rank)[0] - middle) @ axis) if rest and rank[0] < len(words) else 0.0


@cache
def _feminine() -> tuple[Floats, Floats]:
    """The direction from men's names to women's, and the point between them."""
    words = english_vocabulary()
    women, men = (words.vectors(words.ranks(each.split())).mean(axis=0) for each in (_WOMEN, _MEN))
    return (women - men) / np.linalg.norm(women - men), (women + men) / 2
