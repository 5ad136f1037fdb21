"""A run that teaches the relations which have too few examples, and learns the others as usual."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from relsift.config import Config
from relsift.core import (
    UNTYPED,
    Corpus,
    Evidence,
    Metrics,
    Proposals,
    UserError,
    Weights,
    installed,
)
from relsift.core.choice import Choice
from relsift.core.data.columns import among
from relsift.core.io.outputs import HIDDEN
from relsift.core.model.extractions import Extraction, extractions_of
from relsift.core.model.facts import unseen_pairs
from relsift.core.model.model import Model
from relsift.core.run.cache import private_folder
from relsift.core.run.funnel import Funnel
from relsift.core.run.pipeline import TO_EXTRACT, Run
from relsift.core.run.splits import draw_splits
from relsift.plugins.shared.answers import Answer
from relsift.plugins.shared.descriptions import Description, merge_descriptions
from relsift.plugins.shared.relation_names import relation_key
from relsift.plugins.shared.tables import Fact, read_facts
from relsift.runs.timing import Stopwatch
from relsift.teaching.asking import Consultation
from relsift.teaching.bootstrap import denied_by
from relsift.teaching.course import Course
from relsift.teaching.lesson import Lesson
from relsift.teaching.outcome import outcome_of
from relsift.teaching.pool import Pool
from relsift.teaching.student import Examples
from relsift.teaching.subjects import (
    MAX_RELATIONS,
    Subject,
    subjects_of,
    typed_as_in_text,
    typed_by_examples,
)
from relsift.teaching.words import Thesaurus

FEW = 25  # examples of a relation. With more, they say more than its name does.
LARGE_TABLE, FACTS_PER_EXAMPLE = 500, 3  # Nobody types so many examples.
MEMORY = f"{HIDDEN}-teacher"
_WEIGHTED = {"pattern": "general", "scorer": "weighted"}


class TaughtRun(Run):
    """With enough examples of every relation, and nothing else to go on, it is an ordinary run.

    Held-out labels judge `model`. They teach `final` too, since there are none to spare.
    """

    def __init__(
        self,
        config: Config,
        data: Mapping[str, Corpus],
        watch: Stopwatch,
        folder: Path | None = None,
        reviewed: bool = False,
    ) -> None:
        super().__init__(config.choices, data, config["seed"], config.cache, watch)
        self.config, self._stopwatch, self._reviewed = config, watch, reviewed
        self.answers, self._described = config.answers, config.descriptions
        self._facts, self._consultation = config.table("facts"), None
        if (teacher := self.choices["teacher"]).plugin.name != "none":
            folders = [config["cache"] and private_folder("teachers"), folder and folder / MEMORY]
            self._consultation = Consultation(teacher, teacher.create(), [*filter(None, folders)])

    @cached_property
    def teaches(self) -> bool:
        """Whether it has more to go on than labels, or a table with only a few facts of a kind."""
        if not self.extracts:
            return False
        if self._reviewed or self._described or self.answers or self._consultation:
            return True
        if not (self._facts and self._is_weighted and len(self.text.relations)):
            return False
        listed = Counter(relation for _, relation, _ in self.preparer.knowledge().facts)
        return len(listed) <= MAX_RELATIONS and (not self._plenty or min(listed.values()) < FEW)

    @property
    def text(self) -> Corpus:
        """The training text, with whatever labels it has."""
        return self.annotated["train"]

    @property
    def has_relations(self) -> bool:
        """Whether anything says what is to be found."""
        named = any(each.relation for each in self.answers if each.kind in ("sentence", "pattern"))
        return bool(len(self.text.relations) or self._described or self._facts or named)

    @property
    def is_scored(self) -> bool:
        return not self.teaches or bool(len(self.text.relations))

    @cached_property
    def splits(self) -> dict[str, Corpus]:
        return super().splits if self.is_scored else {"train": self.text}

    @cached_property
    def thesaurus(self) -> Thesaurus:
        """For the text's language and words."""
        return Thesaurus(self.text, self.config["language"])

    @cached_property
    def course(self) -> Course:
        """The lessons, after all that was given and asked."""
        subjects = self._subjects()
        with self.watch("propose"):
            settings = self._weighted_choices["pattern"].settings
            pool = Pool.of(self.text, subjects, self.preparer.parse, settings, self.seed)
        with self.watch("teach"):
            lessons = [self._lesson(each, pool, self.text) for each in subjects]
        # The teacher comes first, or a person's answers would change what it is asked.
        untaught = [lesson for lesson in lessons if not lesson.subject.learned]
        if self._consultation and self._reviewed:
            self._consultation.recall(untaught)
        elif self._consultation:
            with self.watch("ask"):
                self._consultation.teach(untaught, self.config["questions"], self._stopwatch.say)
        elif self._has_large_table and not (self._reviewed or self.answers):
            # In a large table, a relation with few rows is likely to be rare in the text too.
            described = {relation_key(each.relation) for each in self._described}
            for lesson in untaught:
                if relation_key(name := lesson.subject.name) not in described:
                    lesson.limit(FACTS_PER_EXAMPLE * max(self._examples[name], 1))
        return self._course(lessons)

    @cached_property
    def weights(self) -> Weights:
        if not self.teaches:
            return super().weights
        lessons = []
        for name in self.text.relations.type.compact().names:
            taught = self.course.lessons[name]
            lessons.append(
                lesson := self._lesson(taught.subject, taught.pool, self.splits["train"])
            )
            if taught.judged:
                lesson.judged = taught.judged
                lesson.refit()
        return self._as_configured(self._course(lessons))

    @cached_property
    def model(self) -> Model:
        return self.model_of(self.weights, self.choices) if self.teaches else super().model

    @cached_property
    def final(self) -> Model:
        if not self.teaches:
            return self.model
        model = self.model_of(self._as_configured(self.course), self.choices)
        return replace(model, rejected=self.course.rejections())

    @property
    def entity_types(self) -> Set[str]:
        findable = self.preparer.knowledge().types if self.teaches else ()
        return super().entity_types | {*findable}

    @property
    def funnel(self) -> Funnel:
        if not self.teaches:
            return super().funnel
        steps = Funnel.of(self.text, rules=self.final.weights.rules).steps
        return Funnel({step: n for step, n in steps.items() if n or step != "labelled pairs"})

    @property
    def skipped(self) -> Counter[str]:
        skipped = super().skipped + (self.course.skipped if self.teaches else Counter())
        return skipped + self._consultation.skipped if self._consultation else skipped

    @cached_property
    def extractions(self) -> list[Extraction]:
        return [*self._in_text()] if self.teaches and not self._plenty else super().extractions

    @property
    def to_summarise(self) -> tuple[Proposals, Evidence] | None:
        return self.course.to_summarise() if self.teaches else super().to_summarise

    def further_metrics(self) -> Metrics:
        if not self.teaches:
            return {}
        listed = Counter(relation for _, relation, _ in self.preparer.knowledge().facts)
        found = self._in_text() if self._plenty else self.extractions
        outcome = outcome_of(self.course, found, self._examples, listed)
        return {"teaching": outcome | {"measured": bool(self._plenty)}}

    def as_it_stands(self, answers: list[Answer]) -> TaughtRun:
        """A run to evaluate and write now, though the course has gone on since this one began."""
        run = TaughtRun(self.config, self.data, self._stopwatch, reviewed=True)
        run.preparer, run.annotated, run.splits = self.preparer, self.annotated, self.splits
        run.course, run.answers = self.course, answers
        return run

    def current_model(
        self, relations: Collection[str] | None = None, trying: Sequence[Answer] = ()
    ) -> Model:
        """The students' own rules as they stand, for all relations or for some."""
        model = self.model_of(self.course.weights(relations, trying), self._weighted_choices)
        return replace(model, rejected=self.course.rejections())

    def _in_text(self) -> Iterator[Extraction]:
        with self.watch("extract"):
            for part in self.final.predict_in_parts(self.text):
                yield from extractions_of(part)

    @cached_property
    def _examples(self) -> Counter[str]:
        return self.text.distinct_relations.type.counter()

    @property
    def _plenty(self) -> set[str]:
        return {name for name, count in self._examples.items() if count >= FEW}

    @property
    def _has_large_table(self) -> bool:
        return sum(self._examples[name] for name in self._plenty) >= LARGE_TABLE

    @property
    def _is_weighted(self) -> bool:
        return all(self.choices[group].plugin.name == name for group, name in _WEIGHTED.items())

    @cached_property
    def _weighted_choices(self) -> dict[str, Choice]:
        """Students have weighted general patterns, and one relation's never stop another's."""
        choices = {
            group: own
            if (own := self.choices[group]).plugin.name == name
            else installed().choose(group, {"name": name}, self.config.shared)
            for group, name in _WEIGHTED.items()
        }
        return choices | {"scorer": choices["scorer"].with_setting("compete", False)}

    def _subjects(self) -> list[Subject]:
        text, knowledge = self.text, self.preparer.knowledge()
        relations, types = text.relations, text.mentions.type
        typed = [
            *zip(
                relations.type.tolist(),
                *(types[x].tolist() for x in (relations.head, relations.tail)),
                strict=True,
            )
        ]
        if self._facts:  # The types of its facts that are not in the text count too.
            typed += [
                (x.relation, x.head_type, x.tail_type)
                for x in read_facts(self._facts)
                if x.holds and UNTYPED not in x[3:5] and not self._examples[x.relation]
            ]
        typed += [
            (x.relation, x.head_type or UNTYPED, x.tail_type or UNTYPED)
            for x in self.answers
            if x.kind == "sentence"
        ]
        named = [
            *relations.type.names,
            *(name for _, name, _ in knowledge.facts),
            *(row[0] for row in typed),
            *(each.relation for each in self.answers if each.kind == "pattern"),
        ]
        described = merge_descriptions(
            [
                *self._described,
                *(Description(x, symmetric=x in knowledge.symmetric) for x in dict.fromkeys(named)),
            ]
        )
        if not described:
            raise UserError(
                "there is no relation to teach",
                "Describe one, or give some facts.",
                topic="relations",
            )
        Funnel({"sentences": len(text), "candidates": len(text.candidates)}).check()
        findable = {*knowledge.types}
        for at, each in enumerate(described):
            own = (row[1:] for row in typed if relation_key(row[0]) == relation_key(each.relation))
            described[at] = typed_by_examples(typed_as_in_text(each, text, findable), own)
        learned = None
        if self._plenty:
            learned = (run := self._ordinary(self._weighted_choices, self.splits)).weights
            del run.proposals, run.evidence  # Its matches would wait for the collector of cycles.
            rules = learned.rules
            learned = replace(learned, rules=rules[rules.relation.among(self._plenty)])
        with self.watch("teach"):
            return subjects_of(described, learned, text, self.thesaurus)

    def _lesson(self, subject: Subject, pool: Pool, labelled: Corpus) -> Lesson:
        """One that knows the labels of the pairs of names that `labelled` has."""
        corpus, rows = pool.corpus, pool.rows[subject.name]
        pairs, own = corpus.candidates[rows], corpus.relations.type.encode([subject.name]) == 0
        seen = ~unseen_pairs(
            corpus, pairs, labelled, labelled.relations if corpus.distant else labelled.candidates
        )
        given = among(rows, corpus.find_candidates(corpus.relations[own])) & seen
        if corpus.distant or subject.learned or not self._examples[subject.name]:
            denied = denied_by(self._false_facts, subject.name, corpus, rows)
            return Lesson(subject, pool, given, denied & ~given, self.seed)
        weight = corpus.label_weights(rows, [subject.name])[:, 0] * seen
        return Lesson(
            subject, pool, Examples(pool.matches[rows], given * 1.0, weight), given, self.seed
        )

    @cached_property
    def _false_facts(self) -> list[Fact]:
        return [each for each in read_facts(self._facts) if not each.holds] if self._facts else []

    def _course(self, lessons: list[Lesson]) -> Course:
        settings = self._weighted_choices["scorer"].settings
        course = Course(
            lessons, self.preparer.keeping(TO_EXTRACT), settings.max_patterns, settings.threshold
        )
        course.take(self.answers)
        return course

    def _as_configured(self, course: Course) -> Weights:
        """Another pattern type or scorer learns from what the students find."""
        if self._is_weighted:
            return course.weights()
        text = course.labelled_pool()
        splits = draw_splits(text, ["dev"], self.seed)
        weights = self._ordinary({}, splits).model.weights
        return course.with_own_rules(weights)

    def _ordinary(self, choices: Mapping[str, Choice], splits: dict[str, Corpus]) -> Run:
        run = Run({**self.choices, **choices}, self.data, self.seed, self.cache, self.watch)
        run.preparer, run.splits = self.preparer, splits
        return run
