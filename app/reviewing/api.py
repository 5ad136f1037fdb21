"""The requests that the page makes."""

import tempfile
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec
import numpy as np
from flask import Blueprint, Response, abort, request

from relsift.plugins.scorers.summary import summarise
from relsift.plugins.shared.answers import Answer, checked
from relsift.plugins.shared.sheets import write_sheet
from relsift.reviewing import views
from relsift.reviewing.refitting import Refitter
from relsift.reviewing.review import State, lesson_of
from relsift.reviewing.suggestions import patterns_from
from relsift.reviewing.table import Column, FactRows, Shown
from relsift.reviewing.views import Json
from relsift.teaching.examples import candidates_in

Body = TypeVar("Body")
PAGE = 50  # rows


class _Query(msgspec.Struct, frozen=True):
    relation: str = ""
    words: Annotated[str, msgspec.Meta(max_length=200)] = ""
    shown: Shown = "reported"
    column: Column = "score"
    descending: bool = True
    offset: Annotated[int, msgspec.Meta(ge=0, le=2**31)] = 0


class _Place(msgspec.Struct):
    sentence: Annotated[str, msgspec.Meta(pattern=r"[^\W_]", max_length=20_000)]
    document: str = ""


class _Fact(msgspec.Struct):
    head: str
    relation: str
    tail: str


class _Answers(msgspec.Struct):
    answers: Annotated[list[Answer], msgspec.Meta(min_length=1, max_length=100)]


def routes(refitter: Refitter, finished: Callable[[], None]) -> Blueprint:
    """All that changes anything is a POST of JSON."""
    api, review = Blueprint("api", __name__), refitter.review

    def ready() -> State:
        state = review.state
        return state if state and state.lessons else abort(409, "There is no relation yet.")

    def table(query: _Query) -> FactRows:
        return selected(
            refitter.version, review.file.stamp(), msgspec.structs.replace(query, offset=0)
        )

    @lru_cache(maxsize=4)
    def selected(version: int, stamp: object, query: _Query) -> FactRows:
        rows = review.rows(ready(), query.relation).showing(query.shown, query.words)
        return rows.ordered(query.column, query.descending)

    @lru_cache(maxsize=16)
    def summary(version: int, relation: str) -> list[Json]:
        given = ready().run.course.to_summarise([relation])
        return views.rule_views(summarise(*given)) if given else []

    @api.get("/state")
    def state() -> Json:
        now, error, busy = review.state, refitter.error, refitter.is_busy
        answers = review.file.read()
        return {
            "folder": str(review.folder),
            "error": error,
            "busy": busy,
            "stage": refitter.stage,
            "version": refitter.version,
            "change": refitter.change,
            "answers": views.answer_views(answers),
        } | (views.overview(review, now) if now else {})

    @api.get("/question")
    def question() -> Json:
        return {"question": views.question_view(review.next_question(ready(), _query().relation))}

    @api.post("/answers")
    def add() -> Json:
        if review.state is None:
            abort(409, "The documents are still being read.")
        answers = _body(_Answers).answers
        if any(each.remarks for each in answers):  # Each would add a column, under any title.
            abort(400, "Remarks are typed into the file of answers.")
        review.add(answers)
        refitter.wake()
        return {}

    @api.post("/withdraw")
    def withdraw() -> Json:
        review.file.withdraw(checked(_body(Answer)))
        refitter.wake()
        return {}

    @api.post("/document")
    def document() -> Json:
        place = _body(_Place)
        return views.document_view(ready().run.text, place.document, place.sentence)

    @api.post("/tokens")
    def tokens() -> Json:
        return views.tokens_view(_body(_Place).sentence, ready().preparer)

    @api.get("/sentences")
    def sentences() -> Json:
        now, words = ready(), _query().words
        wordy = any(map(str.isalnum, words))
        return {
            "sentences": views.sentences_with(now.run.text, words, now.preparer) if wordy else []
        }

    @api.get("/facts")
    def facts() -> Json:
        rows = table(query := _query())
        return {"count": len(rows), "rows": [*rows[query.offset : query.offset + PAGE].records()]}

    @api.get("/facts.<any(tsv, csv, xlsx):ending>")
    def download(ending: str) -> Response:
        rows = table(_query())
        with tempfile.TemporaryDirectory() as folder:
            cells = (["" if x is None else x for x in row.values()] for row in rows.records())
            write_sheet(path := Path(folder, f"facts.{ending}"), [*rows.columns()], cells)
            headers = {"Content-Disposition": f"attachment; filename={path.name}"}
            return Response(path.read_bytes(), headers=headers, mimetype="application/octet-stream")

    @api.post("/evidence")
    def evidence() -> Json:
        fact, now = _body(_Fact), ready()
        return views.evidence_view(
            now.found[lesson_of(now, fact.relation).subject.name], (fact.head, fact.tail)
        )

    @api.get("/patterns")
    def patterns() -> Json:
        query, now = _query(), ready()
        rules = now.found[lesson_of(now, query.relation).subject.name].model.weights.rules
        words = query.words.casefold()
        rules = rules[np.array([words in pattern.casefold() for pattern in rules.pattern], bool)]
        return {
            "count": len(rules),
            "rows": views.rule_views(rules[query.offset : query.offset + PAGE]),
        }

    @api.get("/best")
    def best() -> Json:
        relation = lesson_of(ready(), _query().relation).subject.name
        return {"rows": summary(refitter.version, relation)}

    @api.post("/trial")
    def trial() -> Json:
        now, edits = ready(), _body(_Answers).answers
        if any(each.kind != "pattern" for each in edits):
            abort(400, "Only patterns can be tried.")
        return views.difference([review.trial(now, edits)]) | {
            "sampled": now.run.course.pool.is_sample
        }

    @api.post("/suggestions")
    def suggestions() -> Json:
        now, answer = (
            ready(),
            checked(msgspec.structs.replace(_body(Answer), kind="sentence", verdict="yes")),
        )
        corpus, _ = candidates_in([answer], now.preparer)
        triggers = lesson_of(now, answer.relation).subject.triggers
        return {
            "patterns": patterns_from(corpus, now.run.thesaurus, triggers)
            if len(corpus.candidates)
            else []
        }

    @api.get("/trust")
    def trust() -> Json:
        now, chosen = ready(), _query().relation
        measured = {name: review.measured(now, name) for name in now.lessons}
        left = [x for name, x in measured.items() if x[1] and chosen in ("", name)]
        return {
            "relations": [x._asdict() | {"estimate": x.estimate} for x, _ in measured.values()],
            "question": views.question_view(min(left, key=lambda x: x[0].checked)[1])
            if left
            else None,
        }

    @api.post("/finish")
    def finish() -> Response:
        ready()
        review.finish()
        response = Response("{}", mimetype="application/json")
        response.call_on_close(finished)
        return response

    return api


def _query() -> _Query:
    return msgspec.convert(request.args.to_dict(), _Query, strict=False)


def _body(kind: type[Body]) -> Body:
    if "Transfer-Encoding" in request.headers:  # Werkzeug would cut it at the limit, in silence.
        abort(411, "Give the request a Content-Length.")
    return msgspec.json.decode(request.get_data(), type=kind)
