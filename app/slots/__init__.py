"""Slot filling as in TAC KBP: an index, queries, their answers, and the scores of those."""

from dataclasses import dataclass
from pathlib import Path

from relsift.core import Plugin, hookimpl


@dataclass(frozen=True)
class SlotSettings:
    """With no key, the held-out split gives the facts to find and the sentences to find them in.

    Attributes:
        key: TAC KBP's judgments, or a table of facts.
        queries: TAC KBP's XML, or a name a line. By default, the heads of the key's facts.
        documents: Where to look. With a key, the default is all of the run's data.
        aliases: A table of names and aliases, or a MediaWiki dump.
        single: The relations that have one value, beside TAC KBP's.
        any_document: Accept a right filler from a document that the key did not judge.
        facts: The run's table. Against a table of facts, an answer that it knew is not counted.
    """

    key: Path | None = None
    queries: Path | None = None
    documents: Path | None = None
    aliases: Path | None = None
    single: tuple[str, ...] = ()
    any_document: bool = True
    facts: Path | None = None


@hookimpl
def relsift_evaluators() -> list[Plugin]:
    summary = "Precision, recall and F1 of the answers to slot-filling queries"
    return [Plugin("slots", f"{__name__}.evaluator:SlotEvaluator", SlotSettings, summary)]
