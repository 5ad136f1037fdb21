"""A tagger that looks each word up: by its spelling or, if that is new, by its shape and ending."""

from collections.abc import Callable

import numpy as np

from relsift.core import Symbols
from relsift.core.data.columns import Ints
from relsift.core.data.text import fold

Lexicon = dict[str, str]
_RARE = 3  # Words seen at most this often are those most like the words that were never seen.


def shape(word: str) -> str:
    """0 for a number, a dot for a sign, X for a capitalised word and x for another."""
    if any(map(str.isdigit, word)):
        return "0"
    if not word[:1].isalpha():
        return "."
    return "X" if word[0].isupper() else "x"


def learn_lexicon(forms: Symbols, tags: Symbols) -> Lexicon:
    """The commonest tag of each word, and of the rare words of each shape and ending."""
    pairs, counts = np.unique(forms.ids * np.int64(len(tags.names)) + tags.ids, return_counts=True)
    word, tag = np.divmod(pairs, len(tags.names))
    spellings = Symbols(word, forms.names)
    lexicon = _commonest(spellings.map("={}".format), Symbols(tag, tags.names), counts)
    rare = forms.counts()[word] <= _RARE
    for length in (0, 2, 3):
        endings = spellings[rare].map(lambda form, length=length: _ending(form, length))  # type: ignore[misc]
        lexicon |= _commonest(endings, Symbols(tag[rare], tags.names), counts[rare])
    return lexicon | {"": tags.names[int(tags.counts().argmax())]}


def look_up(lexicon: Lexicon, forms: Symbols) -> Symbols:
    """Each word's tag."""

    def tag(form: str) -> str:
        return (
            lexicon.get(f"={form}")
            or lexicon.get(_ending(form, 3))
            or lexicon.get(_ending(form, 2))
            or lexicon.get(shape(form), lexicon[""])
        )

    return forms.map(tag)


def without_words(lexicon: Lexicon, is_private: Callable[[str], bool]) -> Lexicon:
    """Without the private words and those with digits, which then go by their shape and ending."""
    kept = {
        key: tag
        for key, tag in lexicon.items()
        if not (is_private(key[1:]) or (key[:1] == "=" and shape(key) == "0"))
    }
    # Tags are numbered by their order, so none may go missing. No word has a space.
    return kept | {f" {tag}": tag for tag in sorted({*lexicon.values()} - {*kept.values()})}


def _ending(form: str, length: int) -> str:
    return shape(form) + (fold(form)[-length:] if length else "")


def _commonest(keys: Symbols, tags: Symbols, counts: Ints) -> Lexicon:
    cells, cell = np.unique(keys.ids * np.int64(len(tags.names)) + tags.ids, return_inverse=True)
    order = np.argsort(np.bincount(cell, counts), kind="stable")
    key, tag = np.divmod(cells[order], len(tags.names))
    return {keys.names[a]: tags.names[b] for a, b in zip(key.tolist(), tag.tolist(), strict=True)}
