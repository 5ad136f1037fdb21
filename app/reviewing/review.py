"""A review: the teachers' loop, with a person as the teacher."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from relsift.config import Config
from relsift.core import BadPattern, Corpus, Question, UserError
from relsift.core.data.columns import among
from relsift.core.data.entity_types import BUILT_IN, broad_type
from relsift.core.io.decoding import encoding_scope, use_encoding
from relsift.core.run.pipeline import TO_EXTRACT
from relsift.core.run.preparer import Preparer
from relsift.plugins.patterns.matcher import TrieMatcher
from relsift.plugins.patterns.syntax import spelled_out
from relsift.plugins.shared.answers import Answer, answer_to, checked, described_in, number_in
from relsift.plugins.shared.relation_names import relation_key
from relsift.reviewing.answer_file import AnswerFile
from relsift.reviewing.facts import FoundFacts, Names
from relsift.reviewing.folder import edited_since, edits_in, keep_edited_patterns
from relsift.reviewing.table import FactRows
from relsift.reviewing.trust import Precision, measure
from relsift.runs import execution
from relsift.runs.results import Result
from relsift.runs.timing import Stopwatch
from relsift.teaching.lesson import Lesson
from relsift.teaching.run import TaughtRun
from relsift.teaching.subjects import MAX_RELATIONS, typed_as_in_text

_VERDICTS = {True: "yes", False: "no", None: "skip"}


@dataclass(eq=False)
class State:
    """All that depends on the relations and the names, and is made anew when those change."""

    run: TaughtRun
    basis: list[Answer]  # the answers that gave those
    lessons: dict[str, Lesson]
    found: dict[str, FoundFacts] = field(default_factory=dict)
    stale: set[str] = field(default_factory=set)  # the relations whose `found` is out of date

    @cached_property
    def names(self) -> Names:
        """Of the whole text."""
        return Names(self.run.text)

    @cached_property
    def pool_names(self) -> Names:
        """Of the part of it that is asked about."""
        return Names(self.run.course.pool.corpus)

    @cached_property
    def preparer(self) -> Preparer:
        """For a sentence that a person marks."""
        return self.run.preparer.keeping(TO_EXTRACT)

    @cached_property
    def types(self) -> list[str]:
        """Those that a relation can have here."""
        found = {*self.run.preparer.knowledge().types, *self.run.text.mentions.type.compact().names}
        lacking = (
            {"date", "number"} - {*map(broad_type, found)}
            if not self.run.data["train"].marked
            else set()
        )
        return sorted(
            found | lacking, key=lambda x: ((*BUILT_IN, broad_type(x)).index(broad_type(x)), x)
        )


class Review:
    """Ask and answer, check a sample, and finish. An answer is on the disk at once."""

    def __init__(
        self, folder: Path, config: Config, progress: Callable[[str], None] | None = None
    ) -> None:
        self.folder, self.file, self.progress = folder, AnswerFile(folder), progress
        self.state: State | None = None
        self.finished: list[Answer] | None = None  # the answers that the written model has
        self.updating = threading.RLock()
        self._config, self._data = config, dict[str, Corpus]()
        is_edit_newer = edited_since(folder, self.file.path)
        if (given := config.table("answers")) and given.resolve() != self.file.path.resolve():
            self.file.add(config.answers, overrule=False)
        self._edits = edits_in(folder)
        self.file.add(self._edits, overrule=is_edit_newer)

    def ask(self, relation: str | None = None) -> Question | None:
        """The question that is most worth asking, of any relation or of one, if any is left."""
        return self.next_question(self.update(), relation)

    def answer(self, question: Question, verdict: bool | None) -> None:
        """Say whether a sentence states a relation. None skips the question."""
        self.add([answer_to(question, _spelled(verdict))])

    def undo(self, question: Question) -> None:
        """Take back the answer to a question."""
        self.file.withdraw(checked(answer_to(question, "skip")))

    def add_relation(
        self,
        name: str,
        head_type: str = "",
        tail_type: str = "",
        phrases: str = "",
        symmetric: bool = False,
    ) -> None:
        """Add a relation, or phrases for one, as in a row of a table of relations."""
        row = Answer(kind="relation", relation=name, value=phrases, verdict=_spelled(symmetric))
        self.add([replace(row, head_type=head_type, tail_type=tail_type)])

    def sample(self, relation: str) -> Question | None:
        """The next reported fact of a random sample, to `check`; None if all are checked."""
        return self.measured(self.update(facts=True), relation)[1]

    def check(self, question: Question, verdict: bool | None) -> None:
        """Say whether a sampled fact is right. This measures the model, and never teaches it."""
        self.add([answer_to(question, _spelled(verdict), "sample")])

    def precision(self, relation: str) -> Precision:
        """Of the facts that a relation now reports, by those that were checked."""
        return self.measured(self.update(facts=True), relation)[0]

    @encoding_scope()
    def finish(self) -> Result:
        """Write the model, the metrics and the report. The review may go on afterwards."""
        with self.updating:
            self.file.add(each for each in edits_in(self.folder) if each not in self._edits)
            answers, watch = self.file.read(), Stopwatch(self.progress)
            run = self.update().run.as_it_stands(answers)
            config = self._with_answers()
            use_encoding(config["encoding"])
            result = execution.evaluate(run, config, watch)
            keep_edited_patterns(self.folder)
            record = execution.record_for(config, self.folder)
            self.finished = answers
            return execution.write(result, run, self.folder, True, record)

    def add(self, answers: Sequence[Answer]) -> None:
        """Save answers of any kind, if all of them make sense."""
        answers = [self.valid(each) for each in answers]
        if added := _relations_added(answers):
            known = {*map(relation_key, (self.state or self.update()).lessons)}
            if len(known | _relations_added(self.file.read()) | added) > MAX_RELATIONS:
                problem = f"at most {MAX_RELATIONS} relations can be taught at once"
                raise UserError(problem, "Start another review for the others.")
        self.file.add(answers)

    def valid(self, answer: Answer) -> Answer:
        """The answer as it would be saved. Raises `UserError`."""
        answer, state = checked(answer), self.state or self.update()
        if answer.kind == "relation":
            typed_as_in_text(described_in(None, [answer])[0], state.run.text, state.types)
        elif answer.kind != "name":
            lesson_of(state, answer.relation)
        if answer.kind == "pattern" and answer.verdict != "removed":
            classes = lesson_of(state, answer.relation).subject.classes
            answer = replace(answer, value=spelled_out(answer.value, classes))
            try:
                TrieMatcher([answer.value])
            except BadPattern as bad:
                raise UserError(bad.problem, bad.remedy) from None
        return answer

    def update(self, facts: bool = False) -> State:
        """Learn from the answers so far, whoever gave them; with `facts`, extract again too."""
        with self.updating:
            answers, state = self.file.read(), self.state
            if state is None or state.basis != _basis(answers):
                state = self._prepared()
            if state.lessons:
                state.stale |= state.run.course.take(answers)
            for name in state.lessons if facts else ():
                old, threshold = state.found.get(name), self.threshold(state, name)
                if old is None or name in state.stale or threshold < old.floor:
                    model = state.run.current_model([name])
                    state.found[name] = FoundFacts.of(
                        state.names, state.lessons[name].subject, model, threshold
                    )
                    state.stale.discard(name)
            self.state = state
            return state

    def next_question(self, state: State, relation: str | None) -> Question | None:
        """As `ask`, by what has been learned so far. The relations take turns."""
        lessons = [lesson_of(state, relation)] if relation else state.lessons.values()
        given = self.answers_by_relation(state)
        asked = {
            x: [a for a in given[x.subject.name] if a.kind in ("sentence", "fact")] for x in lessons
        }
        for lesson in sorted(asked, key=lambda each: len(asked[each])):
            names, symmetric = state.pool_names, lesson.subject.description.symmetric
            answered = names.of_names((each.names for each in asked[lesson]), symmetric)
            settled = among(names.of_candidates(lesson.rows, symmetric), answered)
            if len(rows := lesson.choose(1, settled, len(asked[lesson]))):
                return lesson.questions(rows)[0]
        return None

    def answers_by_relation(self, state: State) -> dict[str, list[Answer]]:
        """As the disk has them, which may be ahead of what was learned."""
        return state.run.course.grouped(self.file.read()) if state.lessons else {}

    def threshold(self, state: State, relation: str) -> float:
        """A person's, or else the learned one."""
        own = [x for x in self.answers_by_relation(state)[relation] if x.kind == "threshold"]
        return number_in(own[-1].value) if own else state.run.course.learned_threshold(relation)

    def rows(self, state: State, relation: str | None = None) -> FactRows:
        """The table of facts, of all relations or of one."""
        names = [lesson_of(state, relation).subject.name] if relation else state.lessons
        answers = self.answers_by_relation(state)
        return FactRows.concat(
            [FactRows.of(state.found[x], self.threshold(state, x), answers[x]) for x in names]
        )

    def trial(self, state: State, edits: Sequence[Answer]) -> tuple[FoundFacts, FoundFacts, float]:
        """A relation's facts without and with some edits of its patterns, and its threshold."""
        subject = lesson_of(state, edits[0].relation).subject
        edits, threshold = (
            [replace(self.valid(each), relation=subject.name) for each in edits],
            self.threshold(state, subject.name),
        )
        models = (state.run.current_model([subject.name], trying) for trying in ((), edits))
        before, after = (
            FoundFacts.of(state.pool_names, subject, model, threshold) for model in models
        )
        return before, after, threshold

    def measured(self, state: State, relation: str) -> tuple[Precision, Question | None]:
        """A relation's precision, and the next fact of its sample."""
        subject = lesson_of(state, relation).subject
        found, answers = state.found[subject.name], self.answers_by_relation(state)[subject.name]
        precision, row = measure(
            found, self.threshold(state, subject.name), answers, state.run.seed
        )
        return precision, None if row is None else found.questions(found.best[[row]])[0]

    @encoding_scope()
    def _prepared(self) -> State:
        config, watch = self._with_answers(), Stopwatch(self.progress)
        use_encoding(config["encoding"])
        self._data = self._data or execution.read_data(config, watch)
        run = TaughtRun(config, self._data, watch, self.folder, reviewed=True)
        if not run.extracts:
            raise UserError("this run judged trees, and has no facts", "Name another.", self.folder)
        return State(run, _basis(config.answers), run.course.lessons if run.has_relations else {})

    def _with_answers(self) -> Config:
        path = str(self.file.path) if self.file.path.exists() else None
        return Config(self._config.values | {"answers": path})


def lesson_of(state: State, relation: str) -> Lesson:
    """That of a relation, however it is spelled."""
    for name, lesson in state.lessons.items():
        if relation_key(name) == relation_key(relation):
            return lesson
    raise UserError(
        f"there is no relation '{relation}'", f"Choose from: {', '.join(state.lessons) or 'none'}."
    )


def _relations_added(answers: Sequence[Answer]) -> set[str]:
    return {relation_key(each.relation) for each in answers if each.kind == "relation"}


def _basis(answers: list[Answer]) -> list[Answer]:
    return [each for each in answers if each.kind in ("relation", "name")]


def _spelled(verdict: bool | None) -> str:
    if verdict not in _VERDICTS:
        raise TypeError(f"a verdict is True, False, or None to skip, not {verdict!r}")
    return _VERDICTS[verdict]
