"""Whether an abbreviation also ends its sentence, where a name follows it.

In "He founded Apple Inc. Niels Bohr was born in 1885" it does, as a clause stands on each side.
In "He said the U.S. Army was ready" it does not.
"""

import re
from itertools import takewhile

from relsift.plugins.annotators import english
from relsift.plugins.annotators.english import word_set

_FINITE = word_set("""
    is was are were has had have will would can could did does became began bought brought built
    came chose drew fell found gave got grew held kept knew led left lost made met paid ran rose
    sang sold sought spent spoke stood taught took went won wrote lives works owns runs leads""")
_OPENS_CLAUSE = word_set("""
    said says say told reported announced that which who whom when where while because if whether
    although though after before until since and but""")
_FINAL = word_set("Inc. Corp. Co. Ltd. Jr. Sr. etc. al.")
_LETTERED = word_set("vitamin hepatitis type group class phase factor protein plan war")
_LETTERS = re.compile(r"([A-Z]\.)+|[ap]\.m\.")
_AFTER_ACRONYM = (
    english.TITLES | english.HEADS | english.NAME_ENDINGS | english.DAYS | english.MONTHS
)
_AFTER_ACRONYM |= word_set(
    "Air Army Navy Marine Senate Congress Embassy Supreme Treasury Open Steel"
)
REACH = 30  # tokens that are looked at on each side


def may_end_sentence(form: str) -> bool:
    """Whether an abbreviation is of a kind that follows a name, rather than comes before one."""
    return form in _FINAL or form in english.STATES or bool(_LETTERS.fullmatch(form))


def ends_sentence(left: list[str], right: list[str], is_english: bool) -> bool:
    """`left` is the sentence up to and with the abbreviation, and `right` starts with a capital."""
    abbreviation, name = left[-1], list(takewhile(lambda form: form[0].isupper(), right))
    if len(abbreviation) == 2 and (len(left) < 2 or left[-2].lower() not in _LETTERED):
        return False  # An initial.
    if not is_english:
        return abbreviation in _FINAL and any(map(str.islower, left))
    last_verb = max((at for at, form in enumerate(left) if _is_verb(form)), default=None)
    if last_verb is None or not _OPENS_CLAUSE.isdisjoint(left[last_verb:][:1] + left[-3:]):
        return False
    if not _AFTER_ACRONYM.isdisjoint(name if abbreviation not in _FINAL else name[:1]):
        return False
    rest = right[len(name) :]
    if rest[:1] in ([","], ["("]):  # An aside, before the verb.
        return abbreviation in _FINAL or rest[1:2] == ["who"]
    return abbreviation in _FINAL or any(map(_is_verb, rest[:2]))


def _is_verb(form: str) -> bool:
    return form in _FINITE or form in ("said", "says") or (form.islower() and form.endswith("ed"))
