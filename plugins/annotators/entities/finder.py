"""The default entities: listed names, values, and what the recogniser or capitals show."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from unicodedata import category

import numpy as np

from relsift.core import UNTYPED, Annotator, Corpus, Knowledge
from relsift.core.data.columns import Floats
from relsift.core.data.entity_types import BUILT_IN, broad_type
from relsift.plugins.annotators import english
from relsift.plugins.annotators.entities.adaptation import adapted
from relsift.plugins.annotators.entities.capitals import Capitals
from relsift.plugins.annotators.entities.guessing import guess_types, learn_cues
from relsift.plugins.annotators.entities.names import (
    NameList,
    listed_names,
    marked_names,
    reliable,
    typed_as_described,
    typed_by_role,
)
from relsift.plugins.annotators.entities.recogniser import VALUE_TYPES, Recogniser
from relsift.plugins.annotators.entities.recognition import (
    recognised,
    types_as_found,
    within_longer_names,
)
from relsift.plugins.annotators.settings import EntitySettings
from relsift.plugins.annotators.spans import NamedSpans, count_within, covered
from relsift.plugins.annotators.values import KINDS, Values
from relsift.plugins.shared.descriptions import Description
from relsift.plugins.shared.languages import code_of, is_english
from relsift.plugins.shared.tables import Name, read_facts, read_names

NO_CAPITALS = "sentences in a script without capitals, where new names go unseen (give --names)"
SWAPPABLE = "dates whose day and month could be swapped, kept as written (set dates=day_first)"
_WORD_CLASSES = "the classes of {:,} single words, among them names that no table lists"
_OWN_WEIGHTS = (
    "the recogniser's weights: they spell no word, but were learned from your names, "
    "and someone who guesses a name may be able to tell that it was among them"
)
SAMPLE = 20_000  # sentences to learn from, which bounds the time and the size of a model


class EntityFinder(Annotator):
    """Listed names come first, then values, then the recogniser's names or runs of capitals."""

    needs = frozenset({"tokens"})

    def __init__(self, settings: EntitySettings) -> None:
        self.settings = settings
        self.names: list[str] = []  # as `NameList` stores them
        self.remembered: list[str] = []  # from annotation; they fill in what the recogniser misses
        self.any_case: list[str] = []  # types whose names count in lower case too
        self.common = sorted(english.STARTERS) if is_english(settings.language) else []
        self.values = dict(zip(KINDS, KINDS, strict=True))  # the type of each kind looked for
        self.standard_values = True
        self.types: list[str] = []  # that a run of capitals may be guessed to have
        self.cues: list[str] = []
        self.weights: Floats = np.zeros((0, 0))  # [cues, types]
        self.had_names = False
        self._english, self._fitted = is_english(settings.language), False
        self._values = Values(settings.language, settings.dates)
        self._recogniser = Recogniser.english() if settings.recogniser and self._english else None

    def __getstate__(self) -> dict[str, object]:
        """The table of names is read first, as another machine may not have the file."""
        return vars(self) | {"_list": self._list}

    def fit(self, corpus: Corpus, seed: int) -> None:
        settings = self.settings
        names = read_names(settings.names) if settings.names else []
        facts = read_facts(settings.facts) if settings.facts else []
        described, corrected = settings.described_relations, dict(settings.corrected_names)
        names = [
            *(Name(name, name, kind) for name, kind in corrected.items()),
            *(name for name in names if name.spelling not in corrected),
        ]
        facts = typed_as_described(facts, described)
        facts = typed_by_role(facts, names) if settings.recogniser else facts
        listed, arguments = listed_names(facts, names, self._values)
        sample = corpus.take(slice(None, None, 1 + len(corpus) // SAMPLE))
        sample = replace(sample, tokens=replace(sample.tokens, form=sample.tokens.form.compact()))
        annotated = marked_names(sample) if sample.marked else []
        wanted = [name for each in described for name in each.head_types + each.tail_types]
        self.values = self._kinds_among(annotated or arguments, listed + annotated)
        self.values |= _kinds_for(described)
        self.had_names, self._fitted = settings.names is not None, True
        self.common = sorted({*self.common, *Capitals(sample).common_words()})
        self._common = set(self.common)
        if settings.forget_unseen:
            every = NameList(NameList.stored(listed))
            seen = set(every.find(self._capitals(corpus), every.type.names).name.names)
            listed[len(names) :] = [name for name in listed[len(names) :] if name.entity in seen]
        self.names = NameList.stored(listed)

        capitals = self._capitals(sample)
        if sample.marked:
            known = NamedSpans.marked_in(sample)
        else:
            self.any_case = NameList(self.names).lower_case_types(capitals)
            known = self._known(sample, capitals, self._recognised(capitals))
        if settings.recogniser:
            self._adapt(sample, known, wanted, seed)
        if self._recogniser:
            self.remembered = NameList.stored(reliable(annotated, capitals, known))
        else:
            self.names += NameList.stored(annotated)
            self._learn_guessing(sample, known[capitals.capital[known.start]])
        vars(self).pop("_list", None)

    def annotate(self, corpus: Corpus) -> Corpus:
        if corpus.marked:
            return corpus
        settings, capitals, recogniser = self.settings, self._capitals(corpus), self._recogniser
        found = self._recognised(capitals)
        known = self._known(corpus, capitals, found)
        guessed = known[:0]
        if recogniser and found is not None:
            known = self._typed(capitals, known, found, recogniser)
            guessed = self._beside(known, found, capitals)
        elif settings.capitals:
            start, end = capitals.runs(covered(known.start, known.end, len(corpus.tokens)))
            types = guess_types(corpus, start, end, self.types, self.cues, self.weights)
            guessed = NamedSpans.spelled(corpus, start, end, types)
        entities = NamedSpans.concat([known, guessed])
        if unread := +self._unread(corpus, known):
            corpus = replace(corpus, skipped=corpus.skipped + unread)
        least = settings.guess_score if self.had_names else None
        return entities.added_to(corpus, len(known), least)

    def knowledge(self) -> Knowledge:
        listed = zip(self._list.spelling, self._list.entity, strict=True)
        types = [*self._list.type.names, *self.types, *self._value_types.values()]
        aliases = ((alias, entity) for alias, entity in listed if entity)
        types += self._recogniser.types if self._recogniser else []
        names = [*self._list.spelling, *self._remembered.spelling]
        return Knowledge(aliases=aliases, types=types, names=names)

    def forget(self, is_private: Callable[[str], bool]) -> list[str]:
        self.names, self.remembered = [], []
        self.common = [word for word in self.common if not is_private(word)]
        kept = [row for row, cue in enumerate(self.cues) if not is_private(cue.partition(" ")[2])]
        self.cues, self.weights = [self.cues[row] for row in kept], self.weights[kept]
        words = len({*self.common, *self.cues} - english.STARTERS)
        held = [f"{words:,} single words, by which names are told from other words"] * bool(words)
        if recogniser := self._recogniser:
            self._recogniser = recogniser = recogniser.without(is_private)
            held += [_WORD_CLASSES.format(len(recogniser.lexicon))] * bool(recogniser.lexicon)
            held += [_OWN_WEIGHTS] * (recogniser.own is not None)
        return held

    def save(self, folder: Path) -> None:
        super().save(folder)
        if self._recogniser:
            self._recogniser.save(folder)

    def load(self, folder: Path) -> None:
        self.standard_values = False  # A model of format 1 knows its values as they are spelled.
        super().load(folder)
        self._recogniser = Recogniser.load(folder)

    @cached_property
    def _list(self) -> NameList:
        further = [] if self._fitted or not self.settings.names else read_names(self.settings.names)
        # A further name overrules a stored one, unless it would only take away its type.
        typed = NameList.stored(name for name in further if name.type != UNTYPED)
        untyped = NameList.stored(name for name in further if name.type == UNTYPED)
        return NameList(typed + self.names + untyped)

    @cached_property
    def _common(self) -> set[str]:
        return set(self.common)

    @cached_property
    def _remembered(self) -> NameList:
        return NameList(self.remembered)

    @property
    def _value_types(self) -> dict[str, str]:
        always = dict(zip(KINDS, KINDS, strict=True)) | self.values
        return {"auto": self.values, "all": always, "none": {}}[self.settings.values]

    def _capitals(self, corpus: Corpus) -> Capitals:
        german = code_of(self.settings.language) in ("de", "deu", "ger", "german", "lb")
        return Capitals(corpus, self._common, german)

    def _adapt(self, text: Corpus, known: NamedSpans, wanted: list[str], seed: int) -> None:
        self._recogniser = adapted(text, known, self._capitals(text), wanted, self._english, seed)

    def _recognised(self, capitals: Capitals) -> NamedSpans | None:
        if not self._recogniser:
            return None
        return recognised(self._recogniser, capitals.corpus, capitals, self._english)

    def _known(self, corpus: Corpus, capitals: Capitals, found: NamedSpans | None) -> NamedSpans:
        """The listed names that are no mere part of a longer name or value, and the values."""
        case = self.settings.case
        any_case = {"auto": self.any_case, "match": [], "ignore": self._list.type.names}[case]
        listed = self._list.find(capitals, any_case)
        if found is not None and len(listed):
            named = listed.type.test(lambda name: name == UNTYPED or broad_type(name) in BUILT_IN)
            listed = listed[~(named & within_longer_names(listed, found, capitals))]
        elif found is None and self.settings.capitals:
            listed = listed[~capitals.parts_of_longer_names(listed.start, listed.end)]
        listed = _with_suffixes(listed, capitals)
        if not (types := self._value_types):
            return listed
        if not self._values.may_be_in(corpus):
            return self._standardised(listed)
        size, numeric = len(corpus.tokens), self._values.are_values(listed.name)
        taken = covered(listed.start, listed.end, size)
        words = covered(listed.start[~numeric], listed.end[~numeric], size)
        if found is not None:  # as in "2001: A Space Odyssey"
            names = found[found.type.test(lambda name: broad_type(name) not in VALUE_TYPES)]
            names = names[~self._values.are_values(names.name)]
            words |= covered(names.start, names.end, size) & ~taken
        values = self._values.find(corpus, types, words, units=self.standard_values)
        inside = count_within(taken, values.start, values.end)
        values = values[inside < values.end - values.start]
        values = replace(values, type=values.type.map(lambda kind: types.get(kind, kind)))
        return self._standardised(NamedSpans.concat([listed.apart_from(values, corpus), values]))

    def _standardised(self, spans: NamedSpans) -> NamedSpans:
        if not self.standard_values:
            return spans
        return replace(spans, name=spans.name.map(self._values.standard))

    def _beside(self, known: NamedSpans, found: NamedSpans, capitals: Capitals) -> NamedSpans:
        """The recogniser's names, and then the remembered ones, where no known name stands."""
        unwanted = {*VALUE_TYPES} - set(map(broad_type, self._value_types.values()))
        found = found[found.type.test(lambda name: broad_type(name) not in unwanted)]
        found = found.apart_from(known, capitals.corpus)
        if not self.remembered:
            return found
        recalled, taken = self._remembered.find(capitals, ()), NamedSpans.concat([known, found])
        return NamedSpans.concat([found, recalled.apart_from(taken, capitals.corpus)])

    def _typed(
        self, capitals: Capitals, known: NamedSpans, found: NamedSpans, recogniser: Recogniser
    ) -> NamedSpans:
        untyped = known.type.encode([UNTYPED]) == 0
        if not untyped.any():
            return known
        rest = known[untyped]
        rest = rest[np.argsort(rest.start)]
        types = types_as_found(rest, found, capitals)
        rest = replace(
            rest, type=types or recogniser.types_of(capitals.corpus, rest.start, rest.end)
        )
        return NamedSpans.concat([known[~untyped], rest])

    def _learn_guessing(self, text: Corpus, known: NamedSpans) -> None:
        known = known[known.type.test(UNTYPED.__ne__)]
        if len((types := known.type.compact()).names) > 1:
            self.types = types.names
            self.cues, self.weights = learn_cues(
                text, known.start, known.end, types, known.name.ids
            )

    def _kinds_among(self, arguments: list[Name], listed: list[Name]) -> dict[str, str]:
        """The kinds of value that facts are about, each with its commonest type."""
        type_of = {name.spelling: name.type for name in reversed(listed) if name.type != UNTYPED}
        kinds = ((self._values.kind_of(name.spelling), name.spelling) for name in arguments)
        seen = Counter((kind, type_of.get(spelling, kind)) for kind, spelling in kinds if kind)
        # One band that is called "1349" does not make every year an entity.
        enough = [pair for pair, count in seen.most_common() if count >= len(arguments) / 200]
        return dict(reversed(enough))

    def _unread(self, corpus: Corpus, known: NamedSpans) -> Counter[str]:
        unread = Counter({SWAPPABLE: int(self._values.are_ambiguous(known.name).sum())})
        if not (self.had_names or self.settings.names or (self._recogniser and not self._english)):
            letters = corpus.tokens.form.test_shape(lambda form: form and category(form[0]) == "Lo")
            if letters.any():
                caseless = count_within(letters, corpus.offsets[:-1], corpus.offsets[1:])
                unread[NO_CAPITALS] = int((2 * caseless > corpus.sentences.length).sum())
        return unread


def _kinds_for(described: tuple[Description, ...]) -> dict[str, str]:
    """The kinds of value that some relations ask for, each under their name for its type."""
    types = [name for each in described for name in each.head_types + each.tail_types]
    kinds = {broad_type(name).upper(): name for name in reversed(types)}
    return {kind: name for kind, name in kinds.items() if kind in KINDS}


def _with_suffixes(listed: NamedSpans, capitals: Capitals) -> NamedSpans:
    """With "Jr." after it, a name is another person than the one listed, but of the same type."""
    end = capitals.with_suffixes(listed.end)
    if (end == listed.end).all():
        return listed
    grown = (end > listed.end) & (end <= np.append(listed.start[1:], np.inf))
    longer = NamedSpans.spelled(
        capitals.corpus, listed.start[grown], end[grown], listed.type[grown]
    )
    return NamedSpans.concat([listed[~grown], longer])
