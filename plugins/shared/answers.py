"""`answers.tsv`: a person's work, in words and characters, so that it outlives any model."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, TypeAlias, get_args
from unicodedata import normalize

import msgspec

from relsift.core import Question, UserError
from relsift.core.io.outputs import staged
from relsift.plugins.shared.descriptions import (
    Description,
    merge_descriptions,
    phrases_in,
    read_descriptions,
    types_listed,
)
from relsift.plugins.shared.fact_columns import TRUTH
from relsift.plugins.shared.header import Column, cell_at, find_columns
from relsift.plugins.shared.names import name_key
from relsift.plugins.shared.relation_names import relation_key
from relsift.plugins.shared.sheets import write_sheet

ANSWERS = "answers.tsv"
_BREAKS = str.maketrans("\t\r\n\0", "    ")
Kind: TypeAlias = Literal["sentence", "fact", "sample", "name", "pattern", "threshold", "relation"]
_NEEDED: dict[Kind, str] = {
    "sentence": "relation sentence head tail verdict",
    "fact": "relation head tail verdict",
    "sample": "relation head tail verdict",
    "name": "head head_type",
    "pattern": "relation value verdict",
    "threshold": "relation value",
    "relation": "relation",
}


class Answer(msgspec.Struct, frozen=True, kw_only=True):
    """One row. Its kind says what it is about:

    sentence: whether the sentence states the relation between the two mentions.
    fact: whether a row of the table of facts is right, in any sentence.
    sample: the same, for a row that was drawn at random. It measures, and never teaches.
    name: `head` is a name, of the type `head_type`.
    pattern: the pattern in `value` always gives the relation, never does, is removed, or weighs so.
    threshold: the relation's threshold is `value`.
    relation: a further one, with its types, its phrases in `value`, and whether it is symmetric.
    """

    document: str = ""
    sentence: str = ""
    head: str = ""
    relation: str = ""
    tail: str = ""
    verdict: str = ""
    kind: Kind = "sentence"
    value: str = ""
    head_type: str = ""
    tail_type: str = ""
    head_start: int = 0  # in the sentence's characters, to choose among equal words
    tail_start: int = 0
    head_name: str = ""  # of the entity, if the mention is another word for it
    tail_name: str = ""
    remarks: dict[str, str] = {}  # the cells of columns that someone added

    @property
    def holds(self) -> bool | None:
        """The verdict; None if the question was skipped."""
        return TRUTH.get(self.verdict)

    @property
    def names(self) -> tuple[str, str]:
        """Those of the two entities."""
        return self.head_name or self.head, self.tail_name or self.tail

    @property
    def key(self) -> tuple[object, ...]:
        """Equal for answers to the same question, of which the last counts."""
        about: dict[Kind, tuple[object, ...]] = {
            "sentence": (
                *self.sentence.split(),
                self.head,
                self.head_start,
                self.tail,
                self.tail_start,
            ),
            "name": (self.head,),
            "pattern": (self.value,),
        }
        subject = about.get(self.kind) or tuple(map(name_key, self.names))
        return self.kind, relation_key(self.relation), *subject


_FIELDS = [name for name in Answer.__struct_fields__ if name != "remarks"]
_COLUMNS = {name: Column([name.replace("_", "")]) for name in _FIELDS}
_COLUMNS |= {
    "document": Column(["document", "source|doc(ument)?id"]),
    "sentence": Column(["sentence", "text"]),
    "verdict": Column(["verdict", "answer|correct|label"]),
}


def holds_answers(path: Path) -> bool:
    """Whether a file is a table of answers, and not some other that has the same name."""
    return path.is_file() and "verdict" in find_columns(path, _COLUMNS).places


def read_answers(path: Path) -> list[Answer]:
    """The last answer to each question, in the order in which those were given."""
    sheet = find_columns(path, _COLUMNS)
    if sheet.rows and not sheet.header:
        remedy = "Keep the first row, with the titles: " + ", ".join(_FIELDS[:6])
        raise UserError("the table of answers has no header", remedy, path)
    others, answers = sheet.unplaced() if sheet.rows else [], list[Answer]()
    for row in sheet.rows:
        # Not `sheet.cell`, since offsets count a sentence's double spaces.
        placed = ((name, row.cells[at : at + 1]) for name, (at,) in sheet.places.items())
        cells: dict[str, object] = {name: cell[0] for name, cell in placed if any(cell)}
        cells |= {name: str(cells[name]).lower() for name in cells.keys() & {"kind", "verdict"}}
        cells["remarks"] = {sheet.title(at): cell_at(row, at) for at in others}
        try:
            answers.append(checked(msgspec.convert(cells, Answer, strict=False)))
        except msgspec.ValidationError as error:
            remedy = f"Mend the row. The kinds are {', '.join(get_args(Kind))}."
            raise UserError(str(error).replace("$.", ""), remedy, path, row.line) from None
        except UserError as error:
            raise UserError(error.problem, error.remedy, path, row.line) from None
    return latest(answers)


def write_answers(path: Path, answers: list[Answer]) -> None:
    """Replace the file, which is on the disk when this returns."""
    added = list(dict.fromkeys(title for each in answers for title in each.remarks))
    rows = (
        [*msgspec.structs.astuple(each)[:-1], *(each.remarks.get(title, "") for title in added)]
        for each in answers
    )
    with staged(path) as draft:
        write_sheet(draft, [*_FIELDS, *added], rows)
        with draft.open("r+b") as written:
            os.fsync(written.fileno())


def latest(answers: Iterable[Answer]) -> list[Answer]:
    """Without those that a later one overrules."""
    last: dict[object, Answer] = {}
    for each in answers:
        last.pop(key := each.key, None)
        last[key] = each
    return list(last.values())


def checked(answer: Answer) -> Answer:
    """The answer as the file will hold it, if it makes sense. Raises `UserError`."""
    cells = {name: x for name, x in msgspec.structs.asdict(answer).items() if isinstance(x, str)}
    plain = {name: x.translate(_BREAKS).strip() for name, x in cells.items()}
    answer = msgspec.structs.replace(answer, **plain)
    kind, verdict = answer.kind, answer.verdict
    if empty := [name for name in _NEEDED[kind].split() if not getattr(answer, name).strip()]:
        raise UserError(f"an answer about a {kind} needs its {empty[0]}", "Fill it in.")
    if kind == "pattern" and not (
        verdict in ("always", "never", "removed") or _within(verdict, -1e3, 1e3)
    ):
        raise UserError(
            f"'{verdict}' is no verdict on a pattern", "Write always, never, removed or a weight."
        )
    if kind in ("sentence", "fact", "sample") and verdict not in (*TRUTH, "skip"):
        raise UserError(f"'{verdict}' is no verdict", "Write yes, no or skip.")
    if kind == "threshold" and not _within(answer.value, 0, 1):
        raise UserError(f"'{answer.value}' is no threshold", "Write a number from 0 to 1.")
    if kind == "relation":
        phrases_in(answer.value)
    if answer.sentence and not any(map(str.isalnum, answer.sentence)):
        raise UserError("the sentence has no words", "Write it as it stands in the document.")
    head, tail = (_as_written(words, answer.sentence) for words in (answer.head, answer.tail))
    return msgspec.structs.replace(answer, head=head, tail=tail)


def answer_to(question: Question, verdict: str = "", kind: Kind = "sentence") -> Answer:
    """All of a question that its answer must hold."""
    head, tail = question.head, question.tail
    return Answer(
        kind=kind,
        document=question.source,
        sentence=question.text,
        relation=question.relation,
        verdict=verdict,
        head=question.text[slice(*question.head_span)],
        tail=question.text[slice(*question.tail_span)],
        head_type=head.type,
        tail_type=tail.type,
        head_start=question.head_span[0],
        tail_start=question.tail_span[0],
        head_name=head.name or "",
        tail_name=tail.name or "",
    )


def number_in(cell: str) -> float:
    """With a decimal point or comma."""
    return float(cell.replace(",", "."))


def described_in(relations: Path | None, answers: Iterable[Answer]) -> list[Description]:
    """The relations of a table, and those that a person added."""
    added = (
        Description(
            each.relation,
            types_listed(each.head_type),
            types_listed(each.tail_type),
            phrases_in(each.value),
            bool(each.holds),
        )
        for each in answers
        if each.kind == "relation"
    )
    return merge_descriptions([*(read_descriptions(relations) if relations else ()), *added])


def _as_written(words: str, sentence: str) -> str:
    """With the sentence's kinds of spaces and accents, which whoever types the words cannot see."""
    if not sentence or words in sentence:
        return words
    for form in (normalize("NFC", words), normalize("NFD", words)):
        if found := re.search(r"\s+".join(map(re.escape, form.split())), sentence):
            return found[0]
    raise UserError(f"the sentence does not have '{words}'", "Write it as it stands there.")


def _within(cell: str, least: float, most: float) -> bool:
    try:
        return least <= number_in(cell) <= most
    except ValueError:
        return False
