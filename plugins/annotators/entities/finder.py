"""The default entities: listed names, then dates and numbers, then runs of capitals."""

from collections import Counter
from dataclasses import replace
from functools import cached_property
from unicodedata import category

import numpy as np

from relsift.core import Annotator, Corpus, Knowledge
from relsift.core.data.columns import Bools, Floats
from relsift.core.data.tables import UNTYPED
from relsift.plugins.annotators import english
from relsift.plugins.annotators.entities.capitals import Capitals
from relsift.plugins.annotators.entities.guessing import guess_types, learn_cues
from relsift.plugins.annotators.entities.names import NameList, listed_names, marked_names
from relsift.plugins.annotators.entities.values import KINDS, find_values, kind_of
from relsift.plugins.annotators.settings import EntitySettings
from relsift.plugins.annotators.spans import NamedSpans, count_within, covered
from relsift.plugins.shared.languages import code_of, is_english
from relsift.plugins.shared.tables import Name, read_names

NO_CAPITALS = "sentences in a script without capitals, where new names go unseen (give --names)"
SAMPLE = 20_000  # sentences to learn from, which bounds the time and the size of a model


class EntityFinder(Annotator):
    needs = frozenset({"tokens"})

    def __init__(self, settings: EntitySettings) -> None:
        self.settings = settings
        self.names: list[str] = []  # as `NameList` stores them
        self.any_case: list[str] = []  # types whose names count in lower case too
        self.common = sorted(english.STARTERS) if is_english(settings.language) else []
        self.values = dict(zip(KINDS, KINDS, strict=True))  # the type of each kind looked for
        self.types: list[str] = []
        self.cues: list[str] = []
        self.weights: Floats = np.zeros((0, 0))  # [cues, types]
        self.had_names = False
        self._fitted = False

    def fit(self, corpus: Corpus, seed: int) -> None:
        listed, arguments = listed_names(self.settings.facts, self.settings.names)
        sample = corpus.take(slice(None, None, 1 + len(corpus) // SAMPLE))
        sample = replace(sample, tokens=replace(sample.tokens, form=sample.tokens.form.compact()))
        if sample.marked:
            arguments = marked_names(sample)
            listed += arguments
        self.names = NameList.stored(listed)
        self.values = _kinds_among(arguments, listed)
        self.had_names, self._fitted = self.settings.names is not None, True

        capitals = Capitals(sample)
        self.common = sorted({*self.common, *capitals.common_words()})
        if sample.marked:
            mentions, first = sample.mentions, sample.offsets[sample.mentions.sentence]
            found = NamedSpans(
                first + mentions.start, first + mentions.end, mentions.type, sample.names
            )
        else:
            self.any_case = self._list.lower_case_types(capitals)
            found = self._listed(self._capitals(sample))
        found = found[capitals.capital[found.start] & found.type.test(UNTYPED.__ne__)]
        types = found.type.compact()
        if len(types.names) > 1:
            self.types = types.names
            self.cues, self.weights = learn_cues(
                sample, found.start, found.end, types, found.name.ids
            )

    def annotate(self, corpus: Corpus) -> Corpus:
        if corpus.marked:
            return corpus
        settings, capitals = self.settings, self._capitals(corpus)
        listed = self._listed(capitals)
        if settings.capitals:
            listed = listed[~capitals.parts_of_longer_names(listed.start, listed.end)]
        values, listed = self._values(corpus, listed)
        found = [listed, values]
        if settings.capitals:
            start, end = capitals.runs(_taken(corpus, NamedSpans.concat(found)))
            types = guess_types(corpus, start, end, self.types, self.cues, self.weights)
            found.append(NamedSpans.spelled(corpus, start, end, types))
        if not (self.had_names or settings.names):
            letters = corpus.tokens.form.test(lambda form: form and category(form[0]) == "Lo")
            caseless = count_within(letters, corpus.offsets[:-1], corpus.offsets[1:])
            mostly = int((2 * caseless > corpus.sentences.length).sum())
            corpus = replace(corpus, skipped=corpus.skipped + Counter({NO_CAPITALS: mostly}))
        entities = NamedSpans.concat(found)
        guessed = np.arange(len(entities)) >= len(listed) + len(values)
        return entities.added_to(corpus, guessed * settings.guess_score if self.had_names else None)

    def knowledge(self) -> Knowledge:
        listed = zip(self._list.spelling, self._list.entity, strict=True)
        return Knowledge(
            aliases=((alias, entity) for alias, entity in listed if entity),
            types=[*self._list.type.names, *self.types, *self.values.values()],
        )

    @cached_property
    def _list(self) -> NameList:
        further = [] if self._fitted or not self.settings.names else read_names(self.settings.names)
        # A further name overrules a stored one, unless it would only take away its type.
        typed = NameList.stored(name for name in further if name.type != UNTYPED)
        untyped = NameList.stored(name for name in further if name.type == UNTYPED)
        return NameList(typed + self.names + untyped)

    def _capitals(self, corpus: Corpus) -> Capitals:
        german = code_of(self.settings.language) in ("de", "deu", "ger", "german", "lb")
        return Capitals(corpus, set(self.common), german)

    def _listed(self, capitals: Capitals) -> NamedSpans:
        choice = self.settings.case
        any_case = {"auto": self.any_case, "match": [], "ignore": self._list.type.names}[choice]
        return self._list.find(capitals, any_case)

    def _values(self, corpus: Corpus, listed: NamedSpans) -> tuple[NamedSpans, NamedSpans]:
        """The values, and the listed names but for those inside a longer value, such as a year."""
        always = dict(zip(KINDS, KINDS, strict=True)) | self.values
        types = {"auto": self.values, "all": always, "none": {}}[self.settings.values]
        if not types:
            return listed[:0], listed
        numeric = listed.name.test(kind_of)
        values = find_values(corpus, types, _taken(corpus, listed[~numeric]))
        inside = count_within(_taken(corpus, listed), values.start, values.end)
        values = values[inside < values.end - values.start]
        listed = listed[count_within(_taken(corpus, values), listed.start, listed.end) == 0]
        return replace(values, type=values.type.map(lambda kind: types.get(kind, kind))), listed


def _taken(corpus: Corpus, found: NamedSpans) -> Bools:
    return covered(found.start, found.end, len(corpus.tokens))


def _kinds_among(arguments: list[Name], listed: list[Name]) -> dict[str, str]:
    """The kinds of value that facts are about, each with the type that most such values have."""
    type_of = {name.spelling: name.type for name in reversed(listed) if name.type != UNTYPED}
    seen = Counter(
        (kind, type_of.get(name.spelling, kind))
        for name in arguments
        if (kind := kind_of(name.spelling))
    )
    # One band that is called "1349" does not make every year an entity.
    enough = [pair for pair, count in seen.most_common() if count >= len(arguments) / 200]
    return dict(reversed(enough))
