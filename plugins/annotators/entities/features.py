"""What the entity recogniser sees of a word and its neighbours. Stored weights depend on it."""

from collections.abc import Callable
from itertools import starmap

import numpy as np

from relsift.core import Symbols
from relsift.core.data.columns import Ints
from relsift.plugins.shared import spelling
from relsift.plugins.shared.compiled import inlined
from relsift.plugins.shared.english.vocabulary import english_vocabulary
from relsift.plugins.shared.hashing import Hashes, multilinear
from relsift.plugins.shared.lexicon import Lexicon, look_up
from relsift.plugins.shared.linear import place

PARTS = 12  # of a word's vector, each of which has a code
_CLASSES = ["c64", "c256", "c1024", "c4096"]
_CODES = [f"code{part}" for part in range(PARTS)]
_SPELLING = ["word", "shape", "ending", "cased", "length"]
_SPELLING += [f"suffix{n}" for n in range(1, 6)] + [f"prefix{n}" for n in range(1, 5)]
TRAITS = ["", *_SPELLING, "capital", "usual", "rarity", "induced", *_CLASSES, *_CODES]

# Up to three traits, each of the word at some distance from the one that is tagged.
_TEMPLATES = [
    "",
    *(f"{trait}@0" for trait in [*_SPELLING, "induced"]),
    *(f"{trait}@0 capital@0" for trait in ["usual", "rarity", *_CLASSES, *_CODES]),
    "usual@0 shape@0 shape@-1",
    "usual@0 rarity@0 shape@0",
    *(f"{trait}@{at}" for at in (-1, 1) for trait in ["cased", "shape", "ending", "suffix3"]),
    *(f"{trait}@{at} capital@{at}" for at in (-1, 1) for trait in [*_CLASSES, *_CODES[:6]]),
    *(
        f"{trait}@{at} capital@{at} capital@0"
        for at in (-1, 1)
        for trait in ["usual", "c256", "induced"]
    ),
    *(f"{trait}@{at} capital@{at}" for at in (-2, 2) for trait in ["word", "c64", "c1024"]),
    *(f"c256@{at} capital@{at} capital@{at // 3 * 2}" for at in (-3, 3)),
    *(f"shape@{at} shape@{at + 1} shape@{at + 2}" for at in (-2, -1, 0)),
    *(f"word@{at} word@{at + 1}" for at in (-2, -1, 0, 1)),
    *(f"c64@0 c64@{at} capital@0" for at in (-1, 1)),
    *(f"word@{at} shape@0 shape@{-at}" for at in (-1, 1)),
]
REACH = 3
_WIDTH = len(TRAITS)
WINDOW = (2 * REACH + 1) * _WIDTH


def _compiled(number: int, template: str) -> list[int]:
    atoms = [atom.split("@") for atom in template.split()]
    rows = [(int(at) + REACH) * _WIDTH + TRAITS.index(trait) for trait, at in atoms]
    return [*rows, *[0] * (4 - len(rows)), number]


def _distances(template: str) -> set[int]:
    return {int(atom.partition("@")[2]) for atom in template.split()} or {0}


def _having(test: Callable[[set[int]], bool]) -> Ints:
    return TEMPLATES[[test(_distances(template)) for template in _TEMPLATES]]


TEMPLATES = np.array(list(starmap(_compiled, enumerate(_TEMPLATES))), "uint16")
"""[templates, 5]: four places among the traits of a window of words, and the template's number."""
NEAR = 2
OF_ONE_WORD = tuple(_having({at}.__eq__) for at in range(-NEAR, NEAR + 1))
"""Those that see only the word at some distance, which can be weighed once for all its tokens."""
OF_SEVERAL_WORDS = _having(lambda distances: len(distances) > 1)


def describe(forms: list[str], lexicon: Lexicon) -> Hashes:
    """[forms + 1, TRAITS]. The last row is that of the empty word, beyond a sentence's ends."""
    english, names = english_vocabulary(), [*forms, ""]
    rank = english.ranks(names)
    known, capital = rank < len(english), [name[:1].isupper() for name in names]
    induced = np.zeros(len(names), np.int32)
    if lexicon:
        classes = look_up(lexicon, Symbols(np.arange(len(names)), names))
        induced = classes.encode(sorted({*lexicon.values()}))
    columns = [
        np.where([*map(str.isalpha, names)], capital, 2 + np.array(capital)),
        english.capitalisation[rank] + 4 + ~known,
        np.log2(rank + 1),
        induced,
        english.classes[rank],
        (english.codes[rank].astype(np.int16) + 1) * known[:, None],
    ]
    rest = np.column_stack(columns).astype(np.uint64)
    return np.hstack([np.zeros((len(names), 1), np.uint64), spelling.traits(forms), rest])


@inlined
def lay_out(traits: Hashes, words: Ints) -> Hashes:
    """The traits of a sentence's words end to end, with `REACH` empty words on each side."""
    laid = np.empty((len(words) + 2 * REACH) * _WIDTH, np.uint64)
    for at in range(-REACH, len(words) + REACH):
        put_word(laid, at, traits, words[at] if 0 <= at < len(words) else len(traits) - 1)
    return laid


@inlined
def put_word(laid: Hashes, at: int, traits: Hashes, word: int) -> None:
    """Set one word's traits among those of a sentence."""
    for trait in range(_WIDTH):
        laid[np.uint64((at + REACH) * _WIDTH + trait)] = traits[np.uint64(word), trait]


@inlined
def locate(laid: Hashes, token: int, templates: Ints, table_size: int, places: Hashes) -> None:
    """Where the weights of each of a token's features are."""
    window = laid[token * _WIDTH :]
    for row in range(len(templates)):
        places[row] = place(multilinear(templates[row, 4], window, templates, row), table_size)
