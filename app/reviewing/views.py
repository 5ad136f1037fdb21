"""What the page shows, as plain data. Text is cut up here, where offsets count characters."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import msgspec
import numpy as np

from relsift.core import Corpus, Question, Rules
from relsift.core.model.extractions import texts_of
from relsift.core.run.preparer import Preparer
from relsift.plugins.shared.answers import Answer, answer_to
from relsift.reviewing.facts import FoundFacts
from relsift.reviewing.review import Review, State
from relsift.teaching.examples import one_sentence_each

Json: TypeAlias = dict[str, Any]

MOST_CHANGES, MOST_MENTIONS, MOST_RULES, MOST_SENTENCES = 8, 10, 6, 20
MOST_EDITS, MOST_UNDONE = 200, 20
CONTEXT = 60  # sentences on each side, of a long document


def overview(review: Review, state: State) -> Json:
    """The text, its types, and how each relation stands."""
    text, answers = state.run.text, review.answers_by_relation(state)

    def relation(name: str, found: FoundFacts) -> Json:
        threshold = review.threshold(state, name)
        return msgspec.to_builtins(found.subject.description) | {  # type: ignore[no-any-return]
            "threshold": threshold,
            "facts": int((found.score >= threshold).sum()),
            "candidates": len(state.lessons[name].rows),
            "answers": sum(
                x.kind in ("sentence", "fact") and x.holds is not None for x in answers[name]
            ),
        }

    return {
        "documents": len(text.document_offsets) - 1,
        "sentences": len(text),
        "types": state.types,
        "relations": [relation(*each) for each in state.found.items()],
    }


def answer_views(answers: Sequence[Answer]) -> Json:
    """A person's relations and patterns, and the last answers of the kinds that can be undone."""
    kinds = {
        "relation": None,
        "pattern": MOST_EDITS,
        "sentence": MOST_UNDONE,
        "sample": MOST_UNDONE,
    }
    return {
        kind: msgspec.to_builtins(
            [each for each in answers if each.kind == kind][-(most or len(answers)) :]
        )
        for kind, most in kinds.items()
    }


def question_view(question: Question | None) -> Json | None:
    """With the answer that the page is to fill in and send back."""
    if question is None:
        return None
    pieces, done = [], 0
    for (start, end), role in sorted([(question.head_span, "head"), (question.tail_span, "tail")]):
        pieces += [(question.text[done:start], ""), (question.text[start:end], role)]
        done = end
    return {
        "answer": msgspec.to_builtins(answer_to(question)),
        "pieces": [*pieces, (question.text[done:], "")],
        "phrase": question.phrases[0],
        "names": question.names,
    }


def difference(versions: Iterable[tuple[FoundFacts, FoundFacts, float]]) -> Json:
    """The facts that are gained and lost between two versions of some relations."""
    change: Json = {kind: {"count": 0, "facts": []} for kind in ("gained", "lost")}
    for old, new, threshold in versions:
        for kind, these, those in (("gained", new, old), ("lost", old, new)):
            rows = these.beyond(those, threshold)
            change[kind]["count"] += len(rows)
            change[kind]["facts"] += map(
                question_view, these.questions(these.best[rows[:MOST_CHANGES]])
            )
    return change


def evidence_view(found: FoundFacts, pair: tuple[str, str]) -> Json:
    """A fact's sentences, each with the patterns for and against it."""
    places, text = found.mentions_of(pair), found.names.text
    rows, scores = found.candidates[places], found.scores[places]
    rules, mentions = found.model.weights.rules, []
    for row, score in zip(rows[:MOST_MENTIONS, None], scores.tolist(), strict=False):
        alone = replace(text, candidates=text.candidates[row])
        alone = alone.take(text.mentions.sentence[alone.candidates.head])
        fired = rules[found.model.fire(alone, None).indices]
        fired = fired[np.argsort(-np.nan_to_num(np.abs(fired.weight), nan=np.inf), kind="stable")]
        sides = {"for": fired[~(fired.weight < 0)], "against": fired[fired.weight < 0]}
        mentions.append(
            {"question": question_view(found.questions(row)[0]), "score": score}
            | {
                side: {"count": len(own), "rules": rule_views(own[:MOST_RULES])}
                for side, own in sides.items()
            }
        )
    return {"count": len(rows), "mentions": mentions}


def rule_views(rules: Rules) -> list[Json]:
    """A weight of None always fires."""
    columns = rules.pattern, rules.weight.tolist(), rules.support.tolist(), rules.example
    return [
        {
            "pattern": pattern,
            "weight": weight if weight == weight else None,
            "support": support,
            "example": example,
        }
        for pattern, weight, support, example in zip(*columns, strict=True)
    ]


def document_view(text: Corpus, source: str, sentence: str) -> Json:
    """The sentences around one, in its file or record."""
    rows = np.flatnonzero(text.sentences.source.encode([source]) == 0)
    texts, wanted = texts_of(text, rows), sentence.split()
    here = next((at for at, each in enumerate(texts) if each.split() == wanted), 0)
    first = max(here - CONTEXT, 0)
    shown = texts[first : here + CONTEXT + 1]
    return {
        "sentences": shown,
        "here": here - first,
        "before": first,
        "after": len(texts) - first - len(shown),
    }


def sentences_with(text: Corpus, words: str, preparer: Preparer) -> list[Json]:
    """The first sentences that have all of some words."""
    has = np.ones(len(text), bool)
    sentence = np.repeat(np.arange(len(text)), text.sentences.length)
    for word in one_sentence_each([words], preparer).words.names:
        has &= np.bincount(sentence[text.words.encode([word]) == 0], minlength=len(text)) > 0
    rows = np.flatnonzero(has)[:MOST_SENTENCES]
    found = zip(text.sentences.source[rows].tolist(), texts_of(text, rows), strict=True)
    return [{"document": source, "sentence": each} for source, each in found]


def tokens_view(sentence: str, preparer: Preparer) -> Json:
    """A sentence's tokens, each with the space before it, and the names among them."""
    corpus = preparer.prepare(one_sentence_each([sentence], preparer))
    spans, mentions = corpus.character_spans.tolist(), corpus.mentions
    ends = [0, *(end for _, end in spans)]
    tokens = [
        {"space": sentence[before:start], "text": sentence[start:end], "start": start}
        for before, (start, end) in zip(ends, spans, strict=False)
    ]
    names = zip(mentions.start.tolist(), mentions.end.tolist(), mentions.type.tolist(), strict=True)
    return {
        "tokens": tokens,
        "names": [{"first": a, "last": b - 1, "type": kind} for a, b, kind in names],
    }
