"""Phrases such as `$1 was born in $2`: their parts, and the one that a relation's name suggests."""

import re
from typing import NamedTuple

import regex

from relsift.core import Corpus
from relsift.core.data.text import fold
from relsift.plugins.annotators.tokens.words import split
from relsift.teaching.words import AUXILIARIES, PREPOSITIONS

_ARGUMENTS = ("$1", "$2")
_PAST = re.compile(r".+[^e]ed|born|bought|built|found|held|led|made|met|sold|taught|won|wr[io]t.*")


class Phrase(NamedTuple):
    tokens: tuple[str, ...]  # folded, with the two arguments among them

    @classmethod
    def of(cls, text: str) -> "Phrase":
        """Cut a phrase into tokens, as a text is cut."""
        chunks = re.sub(r"\$[12]", r" \g<0> ", text).split()
        tokens = (
            each for chunk in chunks for each in ([chunk] if chunk in _ARGUMENTS else split(chunk))
        )
        return cls(tuple(filter(None, map(fold, tokens))))

    @property
    def order(self) -> tuple[str, str]:
        """The two arguments, as they stand."""
        return ("$1", "$2") if self.tokens.index("$1") < self.tokens.index("$2") else ("$2", "$1")

    @property
    def words(self) -> list[str]:
        """All but the arguments."""
        return [token for token in self.tokens if token not in _ARGUMENTS]

    @property
    def preposition(self) -> str:
        """The English one that leads to the second argument, if there is one."""
        before = self.tokens[self.tokens.index(self.order[1]) - 1]
        return before if before in PREPOSITIONS else ""


def phrase_for(relation: str, text: Corpus, english: bool) -> str:
    """What a relation's name says, such as `$1 is based in $2` for `org:BasedIn`.

    A bare noun is read as in Wikidata: `director` is `$2 is the director of $1`.
    """
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.split(r"[/:#]", relation.rstrip("/"))[-1])
    words = regex.findall(r"[\p{L}\p{M}\p{N}]+", name.lower()) or [relation]
    said, first = " ".join(words), words[0]
    if english and first == "has" and len(words) > 1 and not _PAST.fullmatch(words[1]):
        return f"$2 is the {' '.join(words[1:])} of $1"
    if not english or first in AUXILIARIES:
        return f"$1 {said} $2"
    if _PAST.fullmatch(first):
        return f"$1 {_auxiliary(words, text)} {said} $2".replace("  ", " ")
    if re.fullmatch(r".*[^su]s", first) and first not in ("headquarters", "children", "parents"):
        return f"$1 {said} $2"
    return f"$1 is the {said} $2" if words[-1] in PREPOSITIONS else f"$2 is the {said} of $1"


def _auxiliary(words: list[str], text: Corpus) -> str:
    """`is` for "based in", `was` for "born in" and none for "died in", as the text has it."""
    if words[-1] not in PREPOSITIONS:
        return ""
    before = text.words[:-1][text.words.among({words[0]})[1:]].counter()
    present, past = before["is"] + before["are"], before["was"] + before["were"]
    if words[-1] != "by" and before and 10 * (present + past) < before.total():
        return ""
    return "is" if present > past else "was"
