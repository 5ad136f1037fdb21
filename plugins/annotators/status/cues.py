"""The file of cues: which words deny or doubt, and which bound their scope."""

from collections import defaultdict
from collections.abc import Iterator, Set
from enum import StrEnum
from itertools import compress, count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from relsift.core import Symbols, UserError
from relsift.core.data.columns import Bools, rolled
from relsift.core.data.text import fold
from relsift.plugins.annotators.tokens.words import split
from relsift.plugins.shared.languages import code_of, is_english

SHIPPED = Path(__file__).with_name("languages")


class Role(StrEnum):
    """What a cue does. The shipped files explain each."""

    DENIES = "denies"
    DOUBTS = "doubts"
    DENIES_THAT = "denies that"
    DOUBTS_THAT = "doubts that"
    DENIES_BEFORE = "denies before"
    DOUBTS_BEFORE = "doubts before"
    HARMLESS = "harmless"
    SOMEONE_ELSE = "someone else"
    BOUNDARY = "boundary"
    RELATIVE = "relative"
    AND = "and"
    POSSESSIVE = "possessive"
    OF = "of"
    COPULA = "copula"
    FUNCTION = "function word"


class Phrase(NamedTuple):
    words: tuple[str, ...]
    roles: frozenset[Role]


class Cues:
    """Phrases and their roles. Where phrases overlap, the longest counts."""

    def __init__(self, content: str, file: Path | None) -> None:
        roles: dict[tuple[str, ...], set[Role]] = defaultdict(set)
        for line, text in enumerate(content.splitlines(), 1):
            if not text.strip() or text.lstrip().startswith("#"):
                continue
            name, _, phrases = text.strip().partition(":" if ":" in text else "\t")
            name = name.strip()
            if name.lower() not in {*Role}:
                remedy = f"Start each line with one of these, and a colon: {', '.join(Role)}."
                raise UserError(f"'{name}' is not the role of a cue", remedy, file, line)
            for phrase in filter(str.strip, phrases.split(",")):
                words = (token for chunk in phrase.split() for token in split(chunk))
                roles[tuple(map(fold, words))].add(Role(name.lower()))
        if file and not roles:
            raise UserError("this file holds no cues", "Add some, or set status=none.", file)
        self._by_first: dict[str, list[Phrase]] = defaultdict(list)
        for cue in sorted(roles, key=len, reverse=True):
            self._by_first[cue[0]].append(Phrase(cue, frozenset(roles[cue])))
        self._roles = roles
        self._openings: dict[frozenset[Role], tuple[dict[str, int], Bools]] = {}

    def starts(self, words: Symbols, roles: Set[Role]) -> Bools:
        """[tokens]: where a cue with one of these roles may start, by its first two words."""
        if (key := frozenset(roles)) not in self._openings:
            self._openings[key] = self._opening_pairs(roles)
        known, opens = self._openings[key]
        ids = words.encode(known)
        return opens[ids, rolled(ids, -1)]

    def _opening_pairs(self, roles: Set[Role]) -> tuple[dict[str, int], Bools]:
        """Some words by number, and whether each two of them start a cue. Any other is the last."""
        cues = [cue for cue, own in self._roles.items() if own & roles]
        known = dict(zip(dict.fromkeys(word for cue in cues for word in cue[:2]), count()))
        opens = np.zeros((len(known) + 1, len(known) + 1), bool)
        for first, *rest in cues:
            opens[known[first], known[rest[0]] if rest else slice(None)] = True
        return known, opens

    def may_start(self, words: list[str]) -> Iterator[int]:
        """The tokens that are the first word of some cue."""
        return compress(count(), map(self._by_first.__contains__, words))

    def at(self, words: list[str], token: int) -> Phrase | None:
        """The cue that starts at a token, if any."""
        for cue in self._by_first.get(words[token], ()):
            if tuple(words[token : token + len(cue.words)]) == cue.words:
                return cue
        return None


def shipped_cues(language: str) -> Path | None:
    """The file for a language, if there is one."""
    file = SHIPPED / f"{'en' if is_english(language) else code_of(language)}.txt"
    return file if file.stem.isalpha() and file.is_file() else None
