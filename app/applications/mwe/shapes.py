"""The sequences of word classes that expressions tend to have (after Justeson and Katz 1995)."""

import re

import numpy as np

from relsift.core import Corpus
from relsift.core.data.columns import Bools, Ints
from relsift.core.data.tagsets import universal_tags

# Noun, pronoun, adjective, numeral, verb, adposition, adverb, determiner, subordinator, and any
# other. Where the tags have no names, W is a content word and F a function word.
LETTERS = "NOAMVPRDSXWF"
_LETTER_OF = {
    "NOUN": "N",
    "PROPN": "N",
    "ADJ": "A",
    "NUM": "M",
    "VERB": "V",
    "PRON": "O",
    "ADP": "P",
    "ADV": "R",
    "DET": "D",
    "SCONJ": "S",
}
FUNCTION_WORDS = 100

# From the shapes that are seldom anything but an expression to those that often are.
TIERS = (
    (4, "VP"),
    (3, "NN+"),
    (2, "V[RA]|VD?A?NP?|V[PR]P|PD?A?NP?|P[AR]|[AR][PS]|RR|PP|NPD?N|WW+"),
    (1, "[AMN]+N|NA|NV|WFF?W"),
)
SEPARABLE = "V[PR]|VD?A?N|WW"


def letters_of(corpus: Corpus) -> Ints:
    """[tokens]: each one's index in `LETTERS`."""
    if corpus.tagset in ("universal", "penn"):
        tags = universal_tags(corpus, "mwe")
        return tags.map(lambda tag: _LETTER_OF.get(tag, "X")).encode(list(LETTERS))
    counts = corpus.words.counts()
    common = counts >= max(np.sort(counts)[-FUNCTION_WORDS:][0], len(corpus.words) / 1000)
    return np.where(common, LETTERS.index("F"), LETTERS.index("W"))[corpus.words.ids]


def fit(shape: str, letters: Ints) -> Bools:
    """Whether each row of letters [occurrences, words] has a shape."""
    key = letters @ len(LETTERS) ** np.arange(letters.shape[1])
    _, example, row = np.unique(key, return_index=True, return_inverse=True)
    spelled = ("".join(LETTERS[letter] for letter in seen) for seen in letters[example].tolist())
    return np.array([bool(re.fullmatch(shape, text)) for text in spelled], bool)[row]


def tier_of(letters: Ints) -> Ints:
    """[occurrences]: 0 for a shape that no tier has."""
    return np.select([fit(shape, letters) for _, shape in TIERS], [tier for tier, _ in TIERS])
