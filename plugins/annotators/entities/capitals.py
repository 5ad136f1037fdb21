"""Names that are in no table: runs of capitalised words."""

import re
from collections.abc import Set
from functools import cached_property

import numpy as np

from relsift.core import Corpus
from relsift.core.data.columns import Bools, Ints, rolled
from relsift.plugins.annotators import english
from relsift.plugins.annotators.english import word_set
from relsift.plugins.annotators.spans import count_within, covered, flags_at, sentence_of

MAX_HEADING = 5  # tokens
MAX_RUN = 8  # tokens; a longer run is a headline
_PARTICLES = word_set("""
    & al bin da das de del della den der des di do dos du d' d’ el ibn la le ten ter van von y""")
_OPENERS = word_set("\" “ „ « `` '' ‘ : • * - — ¿ ¡")
_SUFFIXES = word_set("Jr. Sr. Jr Sr II III IV")
_FUNCTION_WORDS = word_set("a an and as at by for from in of on or the to with")
_HEADLINE_WORDS = word_set("Is Was Are Were Has Had By From With In At To")
_NO_START = re.compile("(ing|ed|ly|er|or|ist|ian|ent|man|s)$")  # verbs, adverbs and occupations
_NEVER = english.TITLES | english.DAYS | {"I"}
_GERMAN_ARTICLES = word_set("""
    der die das des dem den am im vom zum zur beim ins als ein eine einer eines einem einen
    sein seine seiner seinem seinen ihr ihre ihrer ihrem ihren diese dieser dieses""")


class Capitals:
    """The capitals of a corpus. `common` has the words, capitalised, that are mostly lower case."""

    def __init__(
        self, corpus: Corpus, common: Set[str] = frozenset(), german: bool = False
    ) -> None:
        self.corpus, self.form, self.german = corpus, corpus.tokens.form, german
        self.opens = flags_at(corpus.offsets, len(self.form))
        self.initial = self.opens | self._after(self.form.among(_OPENERS))
        self.uniform = self._in_uniform_case()  # Capitals say nothing there.
        self.capital = self.form.test_shape(has_capital) & ~self.uniform
        self.common = self.form.among(common)
        self.doubtful = self.initial & self.common  # Its capital says nothing.

    def common_words(self) -> set[str]:
        """The capitalised form of each word that, inside sentences, is more often lower case."""
        seen = self.form[~self.initial].counter()
        lower = filter(str.islower, seen)
        return {word.capitalize() for word in lower if seen[word] > seen[word.capitalize()]}

    def runs(self, taken: Bools) -> tuple[Ints, Ints]:
        """The start and end of each run among the tokens not `taken`."""
        word = self._name_words & ~taken
        follows = self._after(word)
        precedes = rolled(word & ~self.opens, -1)
        particle = self._particles & ~taken & ~self.opens
        two = particle & follows & rolled(particle & precedes, -1)  # van der, de la
        inside = word | (particle & follows & precedes) | two | self._after(two)
        goes_on = inside & self._after(inside)
        start, end = (
            np.flatnonzero(inside & ~goes_on),
            np.flatnonzero(inside & ~rolled(goes_on, -1)),
        )
        end = self.with_suffixes(end + 1)
        informative = count_within(word & ~self._weak, start, end) > 0
        kept = (informative | (count_within(word, start, end) > 1)) & (end - start <= MAX_RUN)
        return start[kept], end[kept]

    def with_suffixes(self, end: Ints) -> Ints:
        """The ends of some names, moved past a "Jr." that follows, with or without a comma."""
        if not (suffix := self.form.among(_SUFFIXES)).any():
            return end
        suffix = np.append(suffix & ~self.opens, [False, False])
        comma = np.append(self.form.among({","}) & ~self.opens, False)
        moved: Ints = end + np.where(comma[end] & suffix[end + 1], 2, suffix[end])
        return moved

    def parts_of_longer_names(self, start: Ints, end: Ints) -> Bools:
        """Which known names are a mere word of another: Paris in "Paris Hilton"."""
        count = len(self.form)
        known, single = covered(start, end, count), end - start == 1
        first, last = self.runs(covered(start[~single], end[~single], count))
        strong = ~self._weak | self.form.among(english.HEADS) | self._initials | self._name_starts
        strong &= self._name_words & ~known
        longer = count_within(strong, first, last) > 0
        parts: Bools = single & covered(first[longer], last[longer], count)[start]
        return np.zeros_like(parts) if self.german else parts

    @cached_property
    def _name_words(self) -> Bools:
        word = self.capital & ~self.form.among(_NEVER)
        word &= ~self.doubtful | self.form.among(english.HEADS) | self._name_starts
        word &= ~self.headings
        if self.german:  # Every noun has a capital, but a name seldom has an article.
            article = self.form.test(lambda form: form.lower() in _GERMAN_ARTICLES)
            adjective = self._after(article) & ~self.capital
            word &= ~self._after(article | adjective)
        return word

    def _in_uniform_case(self) -> Bools:
        """The tokens of sentences that are in capitals, or give every word one as headlines do."""
        bounds = self.corpus.offsets[:-1], self.corpus.offsets[1:]
        telling = self.form.test_shape(str.islower) & ~self.form.among(_FUNCTION_WORDS)
        lower = count_within(telling, *bounds)
        if lower.all():
            return np.zeros(len(self.form), bool)
        upper = count_within(self.form.test_shape(lambda x: x.isupper() and len(x) > 1), *bounds)
        mixed = count_within(self.form.test_shape(lambda x: x != x.upper()), *bounds)
        raised = count_within(self.form.among(_HEADLINE_WORDS) & ~self.initial, *bounds)
        uniform = (lower == 0) & ((raised > 0) | ((upper > 2) & (mixed == 0)))
        return np.repeat(uniform, self.corpus.sentences.length)

    @cached_property
    def headings(self) -> Bools:
        """Words such as CONCLUSIONS, between the start of a sentence and a colon."""
        if not len(colon := np.flatnonzero(self.form.among({":"}))):
            return np.zeros(len(self.form), bool)
        start = self.corpus.offsets[sentence_of(self.corpus, colon)]
        like = self.form.test_shape(lambda x: x.isupper() or not x.istitle())
        like |= self.form.among(english.SECTIONS)
        heading = (count_within(like, start, colon) == colon - start) & (
            colon - start <= MAX_HEADING
        )
        return covered(start[heading], colon[heading], len(self.form))

    @cached_property
    def _name_starts(self) -> Bools:
        """Common words that may yet start a name, as in "Air France is based in Paris"."""
        single = rolled(self.capital & ~self.common, -1) & ~rolled(self.capital, -2)
        starts = self.doubtful & single & ~self.form.among(english.STARTERS)
        starts[starts] = ~self.form[starts].compact().test(_NO_START.search)
        return starts | self.form.among(english.NAME_STARTS)

    @cached_property
    def _initials(self) -> Bools:
        return self.form.test_shape(lambda x: len(x) == 2 and x.isupper() and x[1] == ".")

    @cached_property
    def _weak(self) -> Bools:
        """Words that make no name alone."""
        letter = self.form.test_shape(lambda form: len(form.rstrip(".")) == 1)
        return self.common | letter | self.form.among(english.MONTHS | english.NAME_ENDINGS)

    @cached_property
    def _particles(self) -> Bools:
        of = self.form.among({"of"}) & self._after(self.form.among(english.HEADS))
        particles = _PARTICLES - _GERMAN_ARTICLES if self.german else _PARTICLES
        return self.form.among(particles) | of

    def _after(self, flags: Bools) -> Bools:
        """Whether the token before, in the same sentence, is flagged."""
        return rolled(flags, 1) & ~self.opens


def has_capital(form: str) -> bool:
    """As in Apple, iPhone, 3M and al-Farabi; but not in -LRB-."""
    return not form.islower() and form != form.lower() and form[0].isalnum()
