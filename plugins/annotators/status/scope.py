"""Whether a cue has a fact in its scope, judged without a parser.

A fact is expressed by the words that lead up to its second argument. So the search goes leftward
from there, over asides, and ends with the clause. If it gets as far as the first argument, the
fact is what the clause asserts, and what embeds the clause ("denied that", "if") bears on it too.
What a clause only presupposes, as in an apposition, is stated whatever is said around it.
"""

from collections.abc import Iterable, Set
from functools import lru_cache
from typing import TypeAlias

from relsift.core import Status
from relsift.plugins.annotators.status.cues import Cues, Role

Verdict: TypeAlias = tuple[Status, str]
STATED: Verdict = Status.STATED, ""
NEAR = 4  # units between a cue and the noun or verb that it belongs to

_INSIDE = {Role.DENIES: Status.DENIED, Role.DOUBTS: Status.UNCERTAIN}
_EMBEDDING = {Role.DENIES_THAT: Status.DENIED, Role.DOUBTS_THAT: Status.UNCERTAIN}
_AFTER = {Role.DENIES_BEFORE: Status.DENIED, Role.DOUBTS_BEFORE: Status.UNCERTAIN}
_OF_CONTENT = {Role.COPULA, *_INSIDE, *_EMBEDDING, *_AFTER}
_LINKING = {Role.COPULA, Role.FUNCTION, Role.RELATIVE, Role.POSSESSIVE, Role.AND, Role.OF}
_PAUSES, _STOPS = (",", "--"), (";", ":")
_MARKS = {*_PAUSES, *_STOPS, ")"}


class Unit:
    """A mention, a cue, or any other token."""

    def __init__(self, text: str, roles: Set[Role] = frozenset(), is_name: bool = False) -> None:
        self.text, self.roles, self.is_name = text, roles, is_name
        self.is_word = not is_name and text[:1].isalpha()
        self.is_content = self.is_word and roles <= _OF_CONTENT  # It may be a verb or a noun.
        # What it says as a cue of each kind, and as a clause of its own: ", which is false".
        self.inside, self.embedding, self.after = map(self._verdict, (_INSIDE, _EMBEDDING, _AFTER))
        self.comment = self.after if " " in text else None
        self.is_plain = not (roles or text in _MARKS)  # The search passes over it.

    def _verdict(self, statuses: dict[Role, Status]) -> Verdict | None:
        found = [statuses[role] for role in statuses if role in self.roles]
        return (found[0], self.text) if found else None


_unit = lru_cache(maxsize=1 << 12)(Unit)
_WORD = Unit("word")  # The spelling of one that is no cue does not matter.
_BEYOND = [Unit("")] * (2 * NEAR + 4)


class Clauses:
    """One sentence, in which the facts about any two mentions can be judged."""

    def __init__(
        self, forms: list[str], words: list[str], spans: Iterable[tuple[int, int]], cues: Cues
    ) -> None:
        ends, done = dict(sorted(spans)), 0
        plain = [_WORD if word[:1].isalpha() else _unit(word) for word in words]
        self.units: list[Unit] = []
        self._unit_of: dict[int, int] = {}  # for the first token of each mention
        for token in sorted({*ends, *cues.may_start(words)}):
            if token < done:
                self._unit_of[token] = len(self.units) - 1
                continue
            self.units += plain[done:token]
            cue, is_name = cues.at(words, token), token in ends
            if cue and token and forms[token].istitle() and words[token - 1].isalnum():
                cue = None  # The May of "in May", and not of "may".
            size = ends[token] - token if is_name else len(cue.words) if cue else 1
            if cue and not is_name and not ends.keys().isdisjoint(range(token, token + size)):
                cue, size = None, 1
            roles = cue.roles if cue and len(cue.words) == size else frozenset()
            self._unit_of[token], done = len(self.units), token + size
            is_any_word = plain[token] is _WORD and not roles
            text = _WORD.text if is_any_word else " ".join(words[token:done])
            self.units.append(_unit(text, roles & {Role.POSSESSIVE} if is_name else roles, is_name))
        self.units += plain[done:]
        self._is_question = "?" in [unit.text for unit in self.units[-2:]]
        self.units += _BEYOND  # Looking past either end finds these.

    def judge(self, one: int, other: int) -> Verdict:
        """The status of a fact about the mentions that start at these tokens, and its cue."""
        left, right = sorted((self._unit_of[one], self._unit_of[other]))
        if left == right:
            return STATED
        verdict, asserted = self._between(left, right)
        verdict = verdict or self._someone_else(left, right) or self._of_noun(left)
        if not verdict and asserted:
            verdict = self._embedding(left)
        if not verdict and self._has_predicate(left, right):
            verdict = self._after(right)
        if not verdict and asserted and self._is_question:
            return Status.UNCERTAIN, "?"
        return verdict or STATED

    def _between(self, left: int, right: int) -> tuple[Verdict | None, bool]:
        """Any cue in the second argument's clause, and whether that clause is the first one's."""
        at, found = right - 1, None
        while at > left:
            unit = self.units[at]
            if unit.is_plain:
                pass
            elif verdict := unit.inside or unit.embedding:
                found = verdict  # The outermost wins: "may not be" leaves a fact uncertain.
            elif unit.text == ")":
                at = self._previous("(", at, left) or at
            elif self._is_pause(at):
                if not (opening := self._start_of_aside(at, left)):
                    break
                at = opening
            elif self._ends_clause(at) or self._is_possessed(at, right):
                break
            at -= 1
        return found, at == left and self._has_predicate(left, right, outside_asides=True)

    def _of_noun(self, left: int) -> Verdict | None:
        """A cue as in "the planned takeover of $1"."""
        if Role.OF not in self.units[left - 1].roles:
            return None
        for at in range(left - 2, left - 2 - NEAR, -1):
            if Role.COPULA in self.units[at].roles or not self.units[at].is_content:
                break
            if verdict := self.units[at].inside:
                return verdict
        return None

    def _embedding(self, left: int) -> Verdict | None:
        for at in range(left - 1, left - 2 - 2 * NEAR, -1):
            if verdict := self.units[at].embedding or self.units[at].comment:
                return verdict
            if self._is_pause(at) or self._ends_clause(at):
                break
        return None

    def _after(self, right: int) -> Verdict | None:
        for at in range(right + 1, right + 2 * NEAR):
            unit, following = self.units[at], self.units[at + 1]
            if unit.after:
                return unit.after
            if (unit.text in _PAUSES and not following.comment) or self._ends_clause(at):
                break
        return None

    def _someone_else(self, left: int, right: int) -> Verdict | None:
        """Whether an argument only says whose father, say, the sentence is about."""
        for owner, other in ((left, right), (right, left)):
            if (noun := self._relative_of(owner)) is None:
                continue
            first, last = sorted((owner, noun))
            gap = self.units[last + 1 : other] if other > last else self.units[other + 1 : first]
            says_more = any(unit.is_word and not unit.roles & _LINKING for unit in gap)
            if says_more and not _names_the_relative(gap):
                return Status.UNCERTAIN, self.units[noun].text
        return None

    def _relative_of(self, owner: int) -> int | None:
        """The noun of "X's father", "her father" or "the father of X"."""
        mark = owner + (Role.POSSESSIVE not in self.units[owner].roles)
        if Role.POSSESSIVE in self.units[mark].roles and not self.units[mark].is_word:
            for at in range(mark + 1, mark + NEAR):
                if Role.SOMEONE_ELSE in self.units[at].roles:
                    return at
                if Role.COPULA in self.units[at].roles or not self.units[at].is_content:
                    break
        noun, link = self.units[owner - 2], self.units[owner - 1]
        return owner - 2 if Role.OF in link.roles and Role.SOMEONE_ELSE in noun.roles else None

    def _has_predicate(self, left: int, right: int, outside_asides: bool = False) -> bool:
        """Whether the words between the arguments say something, and do not merely modify one."""
        between = self.units[left + 1 : right]
        if outside_asides and between and between[0].text in _PAUSES:
            pauses = [at for at, unit in enumerate(between) if unit.text == between[0].text]
            between = between[pauses[1] + 1 :] if len(pauses) > 1 else []
        if not between or Role.POSSESSIVE in self.units[left].roles:
            return False
        modifies = not between[0].text[:1].isalpha() or between[0].roles & {Role.OF, Role.RELATIVE}
        return not modifies and any(unit.is_content for unit in between)

    def _start_of_aside(self, end: int, left: int) -> int | None:
        """The other comma of an aside after the first argument, a cue or a copula."""
        start = self._previous(self.units[end].text, end, left)
        before = self.units[start - 1] if start else _BEYOND[0]
        interrupts = start == left + 1 or before.inside or Role.COPULA in before.roles
        return start if interrupts else None

    def _is_possessed(self, at: int, right: int) -> bool:
        """Whether "her birthplace $2" starts here, which stands even if she never went back."""
        owns = Role.POSSESSIVE in self.units[at].roles and self.units[at].is_word
        return owns and not any(Role.FUNCTION in unit.roles for unit in self.units[at:right])

    def _previous(self, text: str, before: int, after: int) -> int | None:
        places = range(before - 1, after, -1)
        return next((at for at in places if self.units[at].text == text), None)

    def _ends_clause(self, at: int) -> bool:
        unit = self.units[at]
        if Role.AND in unit.roles:
            return self.units[at + 1].is_content
        return unit.text in _STOPS or bool(unit.roles & {Role.BOUNDARY, Role.RELATIVE})

    def _is_pause(self, at: int) -> bool:
        """A comma or a dash, unless it stands in a list of names."""
        if self.units[at].text not in _PAUSES:
            return False
        first, second = self.units[at + 1], self.units[at + 2]
        goes_on = first.is_name or (Role.AND in first.roles and second.is_name)
        return not (self.units[at - 1].is_name and goes_on)


def _names_the_relative(gap: list[Unit]) -> bool:
    """Whether some words only bring in a name, as in "his father, the poet Byron"."""
    opens = gap[0].text == "," or Role.COPULA in gap[0].roles
    return opens and len(gap) <= NEAR + 2 and not gap[-1].roles - {Role.COPULA}
