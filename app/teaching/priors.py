"""The rules that a description gives before there is any example: its phrases, widened.

In the shapes below, A and B are a phrase's arguments in their order, T is a trigger word, and P is
the preposition before B. The weights are log-odds, and were chosen on dev.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from relsift.core.data.entity_types import broad_type
from relsift.plugins.annotators.english import word_set
from relsift.plugins.patterns.syntax import formula_safe, literal, type_name
from relsift.plugins.shared.descriptions import Description
from relsift.teaching.phrases import Phrase
from relsift.teaching.words import Thesaurus, Triggers

INTERCEPT = -3.6
_NEARNESS = {"A *{0,2} B": 0.6, "A *{0,5} B": 0.4, "A *{0,10} B": 0.3, "A *{0,20} B": 0.6}
_NEARER = (-0.6, -0.2)  # another mention of A's type stands between the two; of B's type
_EXACT = 1.0
_TRUST = (1.0, 0.6, 0.25)  # in each kind of `Triggers`

_TRIGGERED = {
    "A ** T ** B": 1.5,
    "A *{0,3} T ** B": 0.4,
    "A *{0,3} T *{0,2} B": 0.4,
    "T *{0,6} B && A": 1.0,
    "T *{0,3} P *{0,1} B && A": 1.0,
    "T *{0,1} A && B": 1.2,  # director Kurosawa
    "B *{0,1} T && A": 0.9,  # the Nobel prize
    "B[T] && A": 1.9,
}
_UNORDERED = {"B ** A": -0.3, "B ** T ** A": 1.8}
_UNORDERED_ENGLISH = {"B ** T ** by *{0,4} A": 1.5, "B 's *{0,3} T *{0,2} A": 1.5}
# Where both arguments may have one type, only the grammar tells them apart.
_ORDERED = {"B ** A": -0.7, "B *{0,4} T *{0,3} A": -2.0}
_ORDERED_ENGLISH = {
    "B ** T ** by *{0,4} A": 2.0,  # the passive
    "B *{0,4} T by *{0,2} A": 2.0,
    "A ** T by *{0,3} B": -5.5,
    "B ** 's|his|her|its|their|whose *{0,2} T *{0,2} A": 3.0,  # Kennedy's killer, Oswald
    "A ** 's|his|her|its|their|whose *{0,2} T *{0,1} B": -2.5,
    "T of B *{0,3} by *{0,3} A": 2.0,  # the purchase of Nokia by Microsoft
    "T of A && B": -2.5,
}

# That something belongs to a place or a body is mostly said with no verb at all.
_BELONGING = word_set("""
    affiliated based belongs citizen comes employed employee headquartered headquarters lies lived
    lives located member resident resides situated worked works""")
_VERBLESS = {
    "A *{0,1} of|from B": 2.8,
    "A in|at B": 2.6,
    "A , *{1,4} of|from|in|at|for|with *{0,1} B": 2.4,
}
_VERBLESS_PLACES = {
    "A , B": 2.8,
    "A , B *{0,2} and|or <place>": -2.5,
    "A , B , <place> , <place>": -2.0,
}
_VERBLESS_UNORDERED = {"B 's *{0,3} A": 2.0, "B *{0,3} A": 1.6, "A , *{0,3} B": 1.2}

# The trigger has its B already: born in Bonn and died in Vienna.
_TAKEN, _TAKEN_WEIGHT = "A ** T *{0,4} <%s> *{2,20} at|for|from|in|on|to|with *{0,1} B", -1.5

_ALIKE = dict.fromkeys(["in", "on", "at"], "in|on|at")


def triggers_of(descriptions: Sequence[Description], thesaurus: Thesaurus) -> list[list[Triggers]]:
    """For each phrase of each relation."""
    own = [
        [thesaurus.triggers(filter(thesaurus.is_content, Phrase.of(p).words)) for p in each.phrases]
        for each in descriptions
    ]
    # Words are similar to their opposites too, so "born" must not signal "died".
    taken = frozenset().union(*(each.forms for triggers in own for each in triggers))
    return [[each._replace(similar=each.similar - taken) for each in triggers] for triggers in own]


def prior_rules(
    description: Description, triggers: list[Triggers], thesaurus: Thesaurus
) -> dict[str, float]:
    """Patterns for a relation, with their weights."""
    phrases, rules = list(map(Phrase.of, description.phrases)), defaultdict[str, float](float)
    for phrase, words in zip(phrases, triggers, strict=True):
        elements = list(map(thesaurus.pattern_for, words))
        shapes = list(_with_triggers(_shapes(description, phrase, thesaurus), phrase, elements))
        for order in (phrase.order, phrase.order[::-1])[: 1 + description.symmetric]:
            found = defaultdict[str, float](float)
            for shape, weight in shapes:
                found[_filled(shape, order)] += weight
            rules.update(found)  # A second phrase adds no weight to what the first has.
    types = {"$1": description.head_types, "$2": description.tail_types}
    for order in (("$1", "$2"), ("$2", "$1")):
        for shape, weight in _NEARNESS.items():
            rules[_filled(shape, order)] += weight
        for weight, side in zip(_NEARER, phrases[0].order, strict=True):
            for name in types[side]:
                rules[f"{order[0]} ** <{type_name(name)}> ** {order[1]}"] += weight
    return dict(rules)


def _shapes(description: Description, phrase: Phrase, thesaurus: Thesaurus) -> dict[str, float]:
    heads, tails = ({*map(broad_type, x)} for x in (description.head_types, description.tail_types))
    alike, english = not (heads and tails and heads.isdisjoint(tails)), thesaurus.english
    is_passive, shapes = english and phrase.preposition == "by", dict(_TRIGGERED)
    if alike and not description.symmetric:
        shapes |= _ORDERED | (_ORDERED_ENGLISH if english else {})
        if is_passive:  # It says what the active says with its arguments swapped.
            swap = str.maketrans("AB", "BA")
            return {shape.translate(swap): x for shape, x in shapes.items() if "P" not in shape}
    elif not description.symmetric:
        shapes |= _UNORDERED | (_UNORDERED_ENGLISH if english and not is_passive else {})
    if english:
        own = description.tail_types if phrase.order[1] == "$2" else description.head_types
        shapes |= {_TAKEN % type_name(name.lower()): _TAKEN_WEIGHT for name in own}
    if english and {*filter(thesaurus.is_content, phrase.words)} <= _BELONGING:
        if heads == tails == {"place"}:
            shapes |= _VERBLESS | _VERBLESS_PLACES
        elif not alike:
            shapes |= _VERBLESS | _VERBLESS_UNORDERED
    return shapes


def _with_triggers(
    shapes: dict[str, float], phrase: Phrase, triggers: list[str]
) -> Iterator[tuple[str, float]]:
    """The phrase itself, and the shapes with all but A and B filled in."""
    sides = dict(zip(phrase.order, "AB", strict=True))
    yield " ".join(sides.get(token) or literal(token) for token in phrase.tokens), _EXACT
    preposition = _ALIKE.get(phrase.preposition, phrase.preposition)
    for shape, weight in shapes.items():
        if "T" not in shape:
            yield shape, weight
        elif preposition or "P" not in shape:
            for anyone, trust in zip(triggers, _TRUST, strict=True):
                if anyone:
                    yield shape.replace("P", preposition).replace("T", anyone), trust * weight


def _filled(shape: str, order: tuple[str, str]) -> str:
    """Words are folded, so the only capitals are the two blanks."""
    return formula_safe(shape.replace("A", order[0]).replace("B", order[1]))
