"""What is known of dependency trees before any is seen, as tables to add to a model's scores."""

import unicodedata

import numpy as np

from relsift.core import Corpus
from relsift.core.data.columns import Bools, Floats, Ints
from relsift.core.data.tagsets import UNIVERSAL
from relsift.plugins.parsers.toolkit.table import ArcTable

BARRED = 12.0  # nats: chosen only where a sentence leaves no other way

ANY = " ".join(UNIVERSAL)
NOUNS = "NOUN PROPN"
CONTENT = "NOUN PROPN PRON NUM VERB ADJ ADV"
LEAVES = "ADP AUX CCONJ DET PART SCONJ PUNCT"

# Columns of a table with a reach of 2: where the dependent stands.
FAR_BEFORE, JUST_BEFORE, JUST_AFTER, FAR_AFTER = [0], [1], [2], [3]
BEFORE, AFTER = FAR_BEFORE + JUST_BEFORE, JUST_AFTER + FAR_AFTER

HEAD_RULES = (  # (heads, dependents, cost); any other arc costs 4
    ("VERB", "NOUN PROPN PRON AUX ADV VERB SCONJ CCONJ PART INTJ", 0),
    (NOUNS, "NOUN PROPN ADP ADJ NUM DET CCONJ", 0),
    ("ADJ", "ADV AUX", 0),
    (ANY, "PUNCT", 0),
    ("NOUN", "PRON", 1),
    ("VERB", "ADJ ADP", 2),
    (NOUNS, "VERB", 2),
    ("NOUN", "AUX", 2),
    ("ADJ", "NOUN PRON VERB ADJ CCONJ SCONJ", 2),
    ("PRON NUM SYM", "ADP", 2),
)


def ud_prior(corpus: Corpus, tags: Ints) -> ArcTable:
    """The conventions of Universal Dependencies, for `tags` that index `tagsets.UNIVERSAL`.

    Function words head nothing (Noji et al. 2016), arcs follow universal head rules (Naseem et
    al. 2010), and short arcs are preferred (Smith and Eisner 2006). What differs between languages
    is read off the corpus's tag sequences: the side on which each kind of function word stands,
    whether heads come last, and whether modifiers come before their noun.
    """
    prior = ArcTable.zeros(len(UNIVERSAL), reach=2)

    def charge(heads: str, dependents: str, cost: float, where: list[int] = BEFORE + AFTER) -> None:
        prior.arc[np.ix_(_ids(heads), _ids(dependents), where)] -= cost

    charge(ANY, ANY, 4)
    for heads, dependents, cost in HEAD_RULES:
        charge(heads, dependents, cost - 4)
    charge(LEAVES, ANY, BARRED)
    prior.root[:], prior.root[_ids("VERB")], prior.root[_ids(LEAVES)] = -2, 0, -BARRED
    prior.skip[:], prior.skip[_ids(NOUNS)], prior.skip[_ids("PUNCT")] = 0.3, 0, 1
    charge(ANY, "CCONJ", 2, AFTER)
    charge(NOUNS, "PRON", 2, AFTER)

    lean = _lean(corpus, tags, tags == UNIVERSAL.index("PUNCT"), len(UNIVERSAL))
    for tag in _ids("ADP AUX DET PART SCONJ"):
        prior.arc[:, tag] -= 2 * _against(lean[tag])

    # With postpositions and final verbs, all heads come last. Else UD hangs a name, a list or a
    # series of clauses from its first member, and a noun's phrases follow it.
    final = float(np.clip(-2 * lean[_ids("ADP VERB")].max(), 0, 1))
    charge(ANY, CONTENT, 2 * final, AFTER)
    charge("PROPN", "PROPN", 1 - final, JUST_BEFORE)
    charge(NOUNS, NOUNS, 1 - final, FAR_BEFORE)
    charge("VERB", "VERB", 1 - final, BEFORE)

    # Where adjectives precede their noun, so do numerals, and the first noun of a compound.
    adjective, noun = (tags == tag for tag in _ids("ADJ NOUN"))
    before, after = (adjective[:-1] & noun[1:]).sum(), (noun[:-1] & adjective[1:]).sum()
    premodified = float(np.clip(np.log((before + 1) / (after + 1)), 0, 1))
    charge(NOUNS, "ADJ NUM", 4 * premodified, AFTER)
    charge("NOUN", NOUNS, -premodified, JUST_BEFORE)
    return prior


def closed_class_prior(corpus: Corpus, tags: Ints, size: int) -> ArcTable:
    """For any tag set, with `tags` below `size`. It knows no tag by name.

    A tag is closed if it has less than half its share of the words seen once, and then heads
    nothing. The more frequent an open tag, the likelier a head it is; the more sentences have it,
    the likelier a root. Arcs are short, seldom pass punctuation, and go the way that a tag leans.
    """
    count = np.bincount(tags, minlength=size)

    def share(tokens: Bools) -> Floats:
        return np.bincount(tags[tokens], minlength=size) / np.maximum(count, 1)

    words = corpus.words
    novel = (words.counts() == 1)[words.ids]
    marks = words.test(_is_punctuation)
    punctuation = share(marks) > 0.5
    closed = (share(novel) < novel.mean() / 2) | punctuation
    sentence = np.repeat(np.arange(len(corpus)), corpus.sentences.length)
    sentences_with = np.bincount(np.unique(sentence * size + tags) % size, minlength=size)

    prior = ArcTable.zeros(size, reach=2)
    prior.root[:] = np.log(sentences_with / len(corpus) + 1e-3) - BARRED * closed
    prior.arc[:] = np.where(closed, -BARRED, np.log(count / len(tags) + 1e-4) / 4)[:, None, None]
    prior.skip[:] = np.where(punctuation, 1, np.where(closed, 0.3, 0.15))
    for tag, lean in enumerate(_lean(corpus, tags, marks, size)):
        prior.arc[:, tag] -= (2 if closed[tag] else 0.6) * _against(lean)
    return prior


def _ids(tags: str) -> list[int]:
    return [UNIVERSAL.index(tag) for tag in tags.split()]


def _is_punctuation(word: str) -> bool:
    return all(unicodedata.category(c).startswith("P") or c == "`" for c in word)


def _lean(corpus: Corpus, tags: Ints, punctuation: Bools, size: int) -> Floats:
    """Each tag's log odds of opening a stretch between punctuation marks, against closing one.

    A word that opens phrases, such as a preposition, has its head on its right.
    """
    opening, closing = np.roll(punctuation, 1), np.roll(punctuation, -1)
    opening[corpus.offsets[:-1]] = closing[corpus.offsets[1:] - 1] = True
    opened, closed = (np.bincount(tags[edge], minlength=size) for edge in (opening, closing))
    return np.log((opened + 1) / (closed + 1))


def _against(lean: float) -> Floats:
    """For each column, from 0 to 1, how much a dependent there goes against its tag's lean."""
    return np.clip([-lean, -lean, lean, lean], 0, 1)
