"""Which entity a pronoun or a description means: the most salient one that fits."""

from functools import cache
from typing import NamedTuple

import numpy as np

from relsift.core import Symbols
from relsift.core.data.columns import Bools, Floats, Ints
from relsift.plugins.annotators.links.entities import DATE, NUMBER, UNKNOWN
from relsift.plugins.shared.compiled import kernel
from relsift.plugins.shared.english.vocabulary import english_vocabulary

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


class References(NamedTuple):
    """Mentions and anaphors."""

    order: Ints  # the rows as they stand in the text
    document: Ints
    sentence: Ints
    is_object: Bools
    entity: Ints  # -1 for an anaphor, until it is resolved
    kinds: Ints  # those that an anaphor's entity may have, as bits
    gender: Ints  # an anaphor's


@kernel
def resolve(references: References, kind: Ints, lean: Floats) -> None:
    """Follow the references in order. `kind` and `lean` are those of the entities."""
    order, document, sentence, is_object, entity, kinds, gender = references
    salience, known_gender = np.zeros(len(kind)), np.zeros(len(kind))
    seen, recent = np.zeros(len(kind), np.int64), np.zeros(len(kind), np.int64)
    is_recent = np.zeros(len(kind), np.int64)
    count, current, topic, has_subject = 0, -1, -1, -1

    def faded(each: int, row: int) -> float:
        return float(salience[each] * DECAY ** (sentence[row] - seen[each]))

    def agreement(each: int, row: int) -> float:
        return float(gender[row] * (known_gender[each] if known_gender[each] else lean[each]))

    def fits(each: int, row: int) -> bool:
        if kind[each] == UNKNOWN:  # Only its name shows it to be a person.
            return agreement(each, row) > PLAIN
        return bool(kinds[row] >> min(kind[each], UNKNOWN) & 1) and agreement(each, row) > -PLAIN

    for row in order:
        if document[row] != current:
            count, current, topic = 0, document[row], -1
        if entity[row] < 0:
            kept, has_likely = 0, False
            for each in recent[:count]:
                is_recent[each] = faded(each, row) + TOPIC * (each == topic) >= LEAST_SALIENCE
                if is_recent[each]:
                    recent[kept], kept = each, kept + 1
                    has_likely |= fits(each, row) and agreement(each, row) > LIKELY
            count, greatest = kept, 0.0
            for each in recent[:count]:
                weight = faded(each, row) + TOPIC * (each == topic)
                unlikely = has_likely and agreement(each, row) <= -LIKELY
                if weight > greatest and fits(each, row) and not unlikely:
                    entity[row], greatest = each, weight
            if entity[row] >= 0 and gender[row]:
                known_gender[entity[row]] = gender[row]

        meant = entity[row]
        if meant < 0 or kind[meant] in (DATE, NUMBER):
            continue
        is_subject = has_subject != sentence[row] and not is_object[row]
        salience[meant] = faded(meant, row) + (SUBJECT if is_subject else OTHER)
        seen[meant] = sentence[row]
        if not is_recent[meant]:
            recent[count], is_recent[meant], count = meant, 1, count + 1
        if is_subject:
            has_subject, topic = sentence[row], meant if topic < 0 else topic


def leans(names: Symbols) -> Floats:
    """How much nearer each full name's first word is to women's names than to men's."""
    first = names.compact().map(lambda name: name.split()[0] if len(name.split()) > 1 else "")
    words, (axis, middle) = english_vocabulary(), _feminine()
    ranks = words.ranks(first.names)
    lean: Floats = np.einsum("nd,d->n", words.vectors(ranks) - middle, axis) * (ranks < len(words))
    return lean[first.ids]


@cache
def _feminine() -> tuple[Floats, Floats]:
    """The direction from men's names to women's, and the point between them."""
    words = english_vocabulary()
    women, men = (words.vectors(words.ranks(each.split())).mean(axis=0) for each in (_WOMEN, _MEN))
    return (women - men) / np.linalg.norm(women - men), (women + men) / 2
