"""Teaching the recogniser from what a run is given: annotated mentions, or a table's names."""

from dataclasses import replace

import numpy as np

from relsift.core import UNTYPED, Corpus, Symbols
from relsift.core.data.columns import Bools
from relsift.core.data.entity_types import BUILT_IN, broad_type
from relsift.plugins.annotators.entities.capitals import Capitals
from relsift.plugins.annotators.entities.recogniser import MAX_TYPES, VALUE_TYPES, Marks, Recogniser
from relsift.plugins.annotators.spans import NamedSpans, count_within, covered, sentence_of
from relsift.plugins.shared.english.vocabulary import english_vocabulary
from relsift.plugins.shared.word_classes import induce_lexicon

TOKENS = 400_000  # to learn from, at most, which takes a few seconds
STEPS = 1_500_000  # tokens seen over all passes, within these bounds on the passes:
EPOCHS = (3, 10)
LEAST_NAMES = 50  # of a type that nothing else is known of, for a tagger to learn it
COMPLETE = 0.7  # Annotation is complete if it marks this share of what the shipped model finds.
LIKE_NAMES = 0.15  # An unlisted word may be part of a name if so much of its class is.
WIDESPREAD = 5, 0.005  # documents, and their share, from which an unlisted word is a common one
INDUCED_CLASSES = 64
_NAMED = ("person", "organization", "place")


def adapted(
    text: Corpus, known: NamedSpans, capitals: Capitals, wanted: list[str], english: bool, seed: int
) -> Recogniser | None:
    """A recogniser that has learned these names of a text; None if it has too little to go on.

    It has the `wanted` types too, as they are spelled there, as far as they are built in.
    """
    distinct = known.type[np.unique(known.name.ids, return_index=True)[1]].counter()
    own = [name for name, _ in distinct.most_common(MAX_TYPES) if name != UNTYPED]
    new = [name for name in own if broad_type(name) not in BUILT_IN]
    if not english and sum(distinct[name] for name in own) < LEAST_NAMES:
        return None
    covered_types = set(map(broad_type, own))
    spelling = {broad_type(name): name for name in reversed(wanted)}
    lacking = [kind for kind in BUILT_IN if kind not in covered_types]
    types = own + [spelling.get(kind, kind) for kind in lacking]
    if english and all(broad_type(name) in VALUE_TYPES for name in distinct):
        return Recogniser.english(types)
    others, complete = _other_names(text, known, capitals, types, english)
    complete &= text.marked and UNTYPED not in distinct
    only_terms = bool(own) and UNTYPED not in distinct and not covered_types & {*_NAMED}
    if (complete or only_terms) and not spelling.keys() & {*lacking} - {*VALUE_TYPES}:
        types, others = own, others[:0]  # Only the user's own types matter.
    marks = Marks(text, types, complete)
    if capitals.german:  # Most of its capitals are those of common nouns.
        marks.permit(covered(others.start, others.end, len(text.tokens)), types)
    else:
        marks.mark(others.start, others.end, others.type)
    rows = np.arange(len(text))
    if not complete and (new or not capitals.capital.any()):
        named = covered(known.start, known.end, len(text.tokens))
        marks.permit(
            _like_names(text, known[known.type.encode(new or own) >= 0]) & ~named, new or own
        )
        rows = np.unique(sentence_of(text, known.start))
    marks.mark(known.start, known.end, known.type)
    rows = np.random.default_rng(seed).permutation(rows)
    rows = rows[np.cumsum(text.sentences.length[rows]) <= TOKENS]
    epochs = int(np.clip(STEPS // max(text.sentences.length[rows].sum(), 1), *EPOCHS))
    start = Recogniser.english(types)
    if not english:
        start = replace(
            start, lexicon=induce_lexicon(text.tokens.form, text.offsets, INDUCED_CLASSES, seed)
        )
    return start.trained(text, marks, epochs, seed, rows)


def _other_names(
    text: Corpus, known: NamedSpans, capitals: Capitals, types: list[str], english: bool
) -> tuple[NamedSpans, bool]:
    """The likely names that are not known, and whether they are few enough to be mistakes."""
    taken = covered(known.start, known.end, len(text.tokens))
    if english:
        found = NamedSpans.spelled(text, *Recogniser.english(types).find(text))
        apart = count_within(taken, found.start, found.end) == 0
        marked = {broad_type(name) for name in known.type.names} & {*_NAMED}
        judged = apart[found.type.test(lambda name: broad_type(name) in marked)]
        return found[apart], not len(judged) or judged.mean() < 1 - COMPLETE
    start, end = capitals.runs(taken)
    others = NamedSpans.spelled(text, start, end, Symbols.repeat(UNTYPED, len(start)))
    return others, capitals.german or len(others) < (1 - COMPLETE) * (len(others) + len(known))


def _like_names(text: Corpus, known: NamedSpans) -> Bools:
    """[tokens]: whether a word, or its class, or its ending, is often part of a known name."""
    forms, english = text.words, english_vocabulary()
    named = covered(known.start, known.end, len(forms))
    inside = forms[named].counts() / forms.counts().clip(1)
    ranks = english.ranks(forms.names)
    endings = Symbols.of(name[-3:] for name in forms.names).ids
    group = np.where(ranks < len(english), english.classes[ranks, 2], endings + (1 << 16))
    share = (np.bincount(group, inside) / (np.bincount(group) + 1))[group]
    like: Bools = (share >= LIKE_NAMES) | (inside >= 2 * LIKE_NAMES)
    # Names come in bursts. A word such as "patients", which many documents have, is none.
    document = np.repeat(text.sentences.document.astype(np.int64), text.sentences.length)
    places = np.unique((document * len(like) + forms.ids)[~named])
    spread = np.bincount(places % len(like), minlength=len(like))
    like &= spread < max(WIDESPREAD[0], WIDESPREAD[1] * len(text.document_offsets))
    return like[forms.ids]
