"""The relations that a run teaches, and what is known of each before any answer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from relsift.core import UNTYPED, Corpus, UserError, Weights
from relsift.core.data.entity_types import BUILT_IN, broad_type, nearest_type, type_key
from relsift.core.model.classes import NO_CLASSES, Classes
from relsift.core.model.rules import write_types
from relsift.plugins.shared.descriptions import Description
from relsift.teaching.bootstrap import THRESHOLD
from relsift.teaching.phrases import phrase_for
from relsift.teaching.priors import INTERCEPT, prior_rules, triggers_of
from relsift.teaching.words import Thesaurus

MAX_RELATIONS = 100


@dataclass(frozen=True)
class Subject:
    """A relation with its first rules: from its phrases, or learned from many examples."""

    description: Description
    rules: dict[str, float]
    intercept: float = INTERCEPT
    threshold: float = THRESHOLD
    triggers: frozenset[str] = frozenset()
    learned: Weights | None = field(default=None, compare=False)

    @property
    def name(self) -> str:
        """The relation's."""
        return self.description.relation

    @property
    def classes(self) -> Classes:
        """The word classes that its first rules name."""
        return self.learned.classes if self.learned else NO_CLASSES

    @property
    def types(self) -> str:
        """As `Rules.types` has them."""
        if self.learned:
            return str(self.learned.rules.types[0])
        heads, tails = self.description.head_types, self.description.tail_types
        pairs = {*product(heads or [UNTYPED], tails or [UNTYPED])}
        pairs |= {(tail, head) for head, tail in pairs if self.description.symmetric}
        return write_types(pairs) if heads or tails else ""


def subjects_of(
    descriptions: Sequence[Description], learned: Weights | None, text: Corpus, thesaurus: Thesaurus
) -> list[Subject]:
    """Each relation starts from its learned rules if it has any, and else from its phrases."""
    if len(descriptions) > MAX_RELATIONS:
        problem = (
            f"at most {MAX_RELATIONS} relations can be taught at once, not {len(descriptions):,}"
        )
        raise UserError(problem, "Split them between several runs.")
    found = []
    worded = [
        replace(each, phrases=each.phrases or (phrase_for(each.relation, text, thesaurus.english),))
        for each in descriptions
    ]
    for each, triggers in zip(worded, triggers_of(worded, thesaurus), strict=True):
        own = learned and learned.rules[learned.rules.relation.encode([each.relation]) == 0]
        if learned and own:
            rules = dict(zip(own.pattern, own.weight.tolist(), strict=True))
            threshold = learned.thresholds.get(each.relation, learned.threshold)
            intercept = learned.intercepts[each.relation]
            weights = Weights(own, classes=learned.classes)
            found.append(Subject(each, rules, intercept, threshold, learned=weights))
        else:
            words = frozenset().union(*(x.forms | x.related for x in triggers))
            found.append(Subject(each, prior_rules(each, triggers, thesaurus), triggers=words))
    return found


def typed_by_examples(description: Description, examples: Iterable[tuple[str, str]]) -> Description:
    """A side with no types gets those of its examples, but for a rare one: a finder's mistake."""

    def usual(types: Iterable[str]) -> tuple[str, ...]:
        counts = Counter(types)
        kept = tuple(name for name, count in counts.most_common() if 4 * count >= counts.total())
        return () if UNTYPED in kept else kept

    pairs = list(examples)
    return replace(
        description,
        head_types=description.head_types or usual(head for head, _ in pairs),
        tail_types=description.tail_types or usual(tail for _, tail in pairs),
    )


def typed_as_in_text(
    description: Description, text: Corpus, findable: Iterable[str]
) -> Description:
    """With the types under the text's names for them. Refuses one that nothing can find."""
    known = {type_key(name): name for name in [*findable, *text.mentions.type.compact().names]}

    def spelled(name: str) -> str:
        if (key := nearest_type(name, known)) in known:
            return known[key]
        if type_key(UNTYPED) in known and broad_type(name) in BUILT_IN:
            return name  # Names of no known type fit any.
        choices = ", ".join(sorted(known.values())) or "none"
        raise UserError(
            f"nothing can find the type '{name}' of {description.relation}",
            f"List some of its names with their type, or choose from: {choices}.",
            topic="names",
        )

    return replace(
        description,
        head_types=tuple(map(spelled, description.head_types)),
        tail_types=tuple(map(spelled, description.tail_types)),
    )
