"""Whether a cue has a fact in its scope, judged without a parser.

A fact is expressed by the words that lead up to its second argument. So the search goes leftward
from there, over asides, and ends with the clause. If it gets as far as the first argument, the
fact is what the clause asserts, and what embeds the clause ("denied that", "if") bears on it too.
What a clause only presupposes, as in an apposition, is stated whatever is said around it.
"""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from relsift.core.data.tables import Status
from relsift.plugins.annotators.status.cues import Cues, Role

Verdict: TypeAlias = tuple[Status, str]
STATED: Verdict = Status.STATED, ""
NEAR = 4  # units between a cue and the noun or verb that it belongs to

_STATUS = dict.fromkeys([Role.DENIES, Role.DENIES_THAT, Role.DENIES_BEFORE], Status.DENIED)
_STATUS |= dict.fromkeys([Role.DOUBTS, Role.DOUBTS_THAT, Role.DOUBTS_BEFORE], Status.UNCERTAIN)
_INSIDE, _EMBEDDING = (Role.DENIES, Role.DOUBTS), (Role.DENIES_THAT, Role.DOUBTS_THAT)
_AFTER = Role.DENIES_BEFORE, Role.DOUBTS_BEFORE
_PAUSES, _STOPS = (",", "--"), (";", ":")


class Unit(NamedTuple):
    """A mention, a cue, or any other token."""

    text: str
    roles: frozenset[Role] = frozenset()
    is_name: bool = False

    @property
    def is_content(self) -> bool:
        """Whether it may be a verb or a common noun."""
        return (
            not self.is_name and self.text[:1].isalpha() and self.roles <= {Role.COPULA, *_STATUS}
        )


class Clauses:
    """One sentence, in which the facts about any two mentions can be judged."""

    def __init__(
        self, forms: list[str], words: list[str], spans: Iterable[tuple[int, int]], cues: Cues
    ) -> None:
        ends, token = dict(sorted(spans)), 0
        self.units: list[Unit] = []
        self._unit_of: list[int] = []
        while token < len(words):
            cue, is_name = cues.at(words, token), token in ends
            if cue and token and forms[token].istitle() and words[token - 1].isalnum():
                cue = None  # The May of "in May", and not of "may".
            size = ends[token] - token if is_name else len(cue.words) if cue else 1
            if cue and not is_name and not ends.keys().isdisjoint(range(token, token + size)):
                cue, size = None, 1
            roles = cue.roles if cue and len(cue.words) == size else frozenset()
            self._unit_of += [len(self.units)] * size
            text = " ".join(words[token : token + size])
            self.units.append(Unit(text, roles & {Role.POSSESSIVE} if is_name else roles, is_name))
            token += size

    def judge(self, one: int, other: int) -> Verdict:
        """The status of a fact about the mentions that start at these tokens, and its cue."""
        left, right = sorted((self._unit_of[one], self._unit_of[other]))
        if left == right:
            return STATED
        verdict, asserted = self._between(left, right)
        verdict = verdict or self._someone_else(left, right)
        verdict = verdict or self._before(left, asserted)
        if not verdict and self._has_predicate(left, right):
            verdict = self._after(right)
        if not verdict and asserted and "?" in (unit.text for unit in self.units[-2:]):
            return Status.UNCERTAIN, "?"
        return verdict or STATED

    def _between(self, left: int, right: int) -> tuple[Verdict | None, bool]:
        """Any cue in the second argument's clause, and whether that clause is the first one's."""
        units, at, found = self.units, right - 1, []
        while at > left:
            unit = units[at]
            if verdict := _verdict(unit, _INSIDE) or _verdict(unit, _EMBEDDING):
                found.append(verdict)
            elif unit.text == ")":
                at = next((k for k in range(at, left, -1) if units[k].text == "("), at)
            elif unit.text in _PAUSES and not self._is_in_list(at):
                opening = next(
                    (k for k in range(at - 1, left, -1) if units[k].text == unit.text), None
                )
                if opening is None or not (
                    opening == left + 1
                    or _verdict(units[opening - 1], _INSIDE)
                    or Role.COPULA in units[opening - 1].roles
                ):
                    break
                at = opening
            elif self._ends_clause(at) or (Role.POSSESSIVE in unit.roles and unit.text.isalpha()):
                break  # "Her birthplace" is presupposed, even if she never returned to it.
            at -= 1
        # A doubt that encloses a denial, as in "may not be", leaves the fact uncertain.
        return (found[-1] if found else None), at == left and self._has_predicate(
            left, right, outside_asides=True
        )

    def _before(self, left: int, asserted: bool) -> Verdict | None:
        """A cue that embeds the clause, or that of a noun as in "the planned takeover of $1"."""
        units = self.units
        if left and Role.OF in units[left - 1].roles:
            for at in range(left - 2, max(left - 2 - NEAR, -1), -1):
                if verdict := _verdict(units[at], _INSIDE):
                    return (
                        verdict if not any(Role.COPULA in u.roles for u in units[at:left]) else None
                    )
                if not units[at].is_content:
                    break
        for at in range(left - 1, -1, -1) if asserted else ():
            if verdict := _verdict(units[at], _EMBEDDING):
                return verdict
            if (units[at].text in _PAUSES and not self._is_in_list(at)) or self._ends_clause(at):
                break
            if left - at > 2 * NEAR:
                break
        return None

    def _after(self, right: int) -> Verdict | None:
        for at in range(right + 1, min(right + 2 * NEAR, len(self.units))):
            if verdict := _verdict(self.units[at], _AFTER):
                return verdict
            if self.units[at].text in _PAUSES and not any(
                _verdict(u, _AFTER) and " " in u.text for u in self.units[at + 1 : at + 2]
            ):
                break
            if self._ends_clause(at):
                break
        return None

    def _someone_else(self, left: int, right: int) -> Verdict | None:
        """Whether an argument only says whose father, say, the sentence is about."""
        units = self.units
        for owner in (left, right):
            if (span := self._relative_of(owner)) is None:
                continue
            first, last, noun = span
            if first <= (other := left + right - owner) <= last:
                continue
            gap = units[last + 1 : other] if other > last else units[other + 1 : first]
            linking = {
                Role.COPULA,
                Role.FUNCTION,
                Role.RELATIVE,
                Role.POSSESSIVE,
                Role.AND,
                Role.OF,
            }
            content = [
                u for u in gap if u.text[:1].isalpha() and not u.is_name and not u.roles & linking
            ]
            if content and not _names_the_relative(gap):
                return Status.UNCERTAIN, noun
        return None

    def _relative_of(self, owner: int) -> tuple[int, int, str] | None:
        """The first and last unit of "X's father" or "the father of X", and its noun."""
        units = self.units
        mark = owner if Role.POSSESSIVE in units[owner].roles else owner + 1
        if (
            mark < len(units)
            and Role.POSSESSIVE in units[mark].roles
            and (mark == owner or not units[mark].text.isalpha())
        ):
            for at in range(mark + 1, min(mark + NEAR, len(units))):
                if Role.SOMEONE_ELSE in units[at].roles:
                    return owner, at, units[at].text
                if not units[at].is_content or Role.COPULA in units[at].roles:
                    break
        if (
            owner > 1
            and Role.OF in units[owner - 1].roles
            and Role.SOMEONE_ELSE in units[owner - 2].roles
        ):
            first = owner - 2
            while (
                first
                and owner - first <= NEAR
                and units[first - 1].is_content
                and Role.COPULA not in units[first - 1].roles
                and first > 1
                and Role.FUNCTION in units[first - 2].roles
            ):
                first -= 1
            return first, owner, units[owner - 2].text
        return None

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

    def _ends_clause(self, at: int) -> bool:
        unit, following = self.units[at], self.units[at + 1 : at + 2]
        if Role.AND in unit.roles:
            return any(each.is_content for each in following)
        return unit.text in _STOPS or bool(unit.roles & {Role.BOUNDARY, Role.RELATIVE})

    def _is_in_list(self, comma: int) -> bool:
        before, *after = self.units[max(comma - 1, 0) : comma + 3]
        closes = len(after) > 2 and Role.AND in after[1].roles and after[2].is_name
        return before.is_name and len(after) > 1 and (after[1].is_name or closes)


def _names_the_relative(gap: list[Unit]) -> bool:
    """Whether some words only introduce a name, as in "his father, the poet Byron"."""
    verbal = any(Role.COPULA in unit.roles for unit in gap[1:]) and gap[-1].roles
    opens = gap[0].text == "," or Role.COPULA in gap[0].roles
    return opens and len(gap) <= NEAR + 2 and not verbal and not gap[-1].roles - {Role.COPULA}


def _verdict(unit: Unit, roles: tuple[Role, ...]) -> Verdict | None:
    return next(((_STATUS[role], unit.text) for role in roles if role in unit.roles), None)
