"""Patterns that one sentence suggests, for a person to choose from and edit."""

from collections.abc import Collection

from relsift.core import Corpus
from relsift.plugins.annotators.spans import covered
from relsift.plugins.patterns.syntax import formula_safe, literal
from relsift.teaching.words import Thesaurus

LONGEST = 8  # elements between the arguments, in a pattern that spells them all
NEARBY = 3  # tokens before the first argument and after the second that may give a pattern
MOST = 6


def patterns_from(corpus: Corpus, thesaurus: Thesaurus, triggers: Collection[str]) -> list[str]:
    """For a corpus of one sentence with one candidate. The relation's triggers are tried first."""
    mentions, pair, words = corpus.mentions, corpus.candidates, corpus.words.tolist()
    sides = sorted([(pair.head[0], "$1"), (pair.tail[0], "$2")])
    (left, a), (right, b) = sides
    start, end = int(mentions.end[left]), int(mentions.start[right])
    named = covered(mentions.start, mentions.end, len(words))
    opens = {int(at): int(stop) for at, stop in zip(mentions.start, mentions.end, strict=True)}

    def content(tokens: range) -> list[int]:
        inside = (at for at in tokens if 0 <= at < len(words) and not named[at])
        found = [at for at in inside if thesaurus.is_content(words[at])]
        return sorted(found, key=lambda at: (words[at] not in triggers, -at))

    between = [
        "<*>" if named[at] else literal(words[at])
        for at in range(start, end)
        if not named[at] or at in opens
    ]
    found = [" ".join([a, *between, b])] if len(between) <= LONGEST else []
    for at in content(range(start, end)):
        rest = [literal(words[x]) for x in range(at, end)]
        if len(rest) <= NEARBY and not named[at:end].any():
            found.append(" ".join([a, "**", *rest, b]))
        else:
            found.append(f"{a} ** {rest[0]} {'*' if end - at <= 5 else '**'} {b}")
    first, last = int(mentions.start[left]), int(mentions.end[right])
    found += [
        f"{literal(words[at])} *{{0,2}} {a} ** {b}" for at in content(range(first - NEARBY, first))
    ]
    found += [
        f"{a} ** {b} *{{0,2}} {literal(words[at])}" for at in content(range(last, last + NEARBY))
    ]
    return [*dict.fromkeys(map(formula_safe, found))][:MOST] or [f"{a} *{{{end - start}}} {b}"]
