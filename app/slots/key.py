"""The right answers: TAC KBP's judgments, or a table of facts."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from relsift.core import Source, UserError
from relsift.plugins.shared.names import name_key
from relsift.plugins.shared.tables import Fact, read_facts
from relsift.slots.files import reopenable
from relsift.slots.queries import Query

_ITEM = r"\s*\d+\s+(?P<query>[^\s:]+):(?P<slot>\S+)\s+"
_OF_2013 = re.compile(
    _ITEM + r"(?P<document>\S+)\t(?P<filler>[^\t]+)(?:\t[^\t]*){6}\t(?P<judgment>[CRXWI])"
    r"\t(?P<group>\d+)\s*"
)
_OF_2011 = re.compile(
    _ITEM + r"(?P<document>\S+)\s+(?P<judgment>-1|[0-3])\s+(?P<group>\S+)\s+(?P<filler>[^\t]+).*"
)
_OF_ANY_YEAR = re.compile(r"\s*\S+\s+[^\s:]+:(per|org|gpe):")
_CORRECT = ("1", "C")
ANY_DOCUMENT = "*"


@dataclass
class Key:
    queries: list[Query] = field(default_factory=list)  # empty for TAC's, which has only their ids
    # From query id and slot, then document and filler, to the filler's equivalence class.
    answers: dict[tuple[str, str], dict[tuple[str, str], str]] = field(
        default_factory=lambda: defaultdict(dict)
    )


def read_key(path: Path, any_document: bool) -> Key:
    """TAC KBP's judgments, or a table of facts."""
    source = Source(path)
    first = source.head.lstrip().partition(b"\n")[0].decode(errors="replace")
    if not (_OF_2011.fullmatch(first) or _OF_ANY_YEAR.match(first)):
        return key_of_facts(read_facts(reopenable(source)))
    lines = [(number, line) for number, line in source.lines() if line.strip()]
    layout = _OF_2013 if first.strip().count("\t") == 11 else _OF_2011
    key = Key()
    for number, line in lines:
        if not (found := layout.fullmatch(line)):
            remedy = "Give: item, query:slot, document, judgment, equivalence class, filler."
            raise UserError("not a line of a TAC key of 2013 or before", remedy, path, number)
        query, slot, document, judgment, group, filler = found.group(
            "query", "slot", "document", "judgment", "group", "filler"
        )
        if judgment in _CORRECT and document != "NIL":
            answer = ANY_DOCUMENT if any_document else document, name_key(filler)
            # The keys write "number_of_employees,members" where the slot has a slash.
            answers = key.answers[query, slot.replace(",", "/")]
            answers.setdefault(answer, answer[1] if group == "0" else group)
    return key


def key_of_facts(facts: Iterable[Fact]) -> Key:
    """A query for each head, whose answers may come from any document."""
    key, queries = Key(), dict[str, Query]()
    for fact in (each for each in facts if each.holds):
        id = name_key(fact.head)
        queries.setdefault(id, Query(id, fact.head, fact.head_type))
        key.answers[id, fact.relation][ANY_DOCUMENT, name_key(fact.tail)] = name_key(fact.tail)
    key.queries = list(queries.values())
    return key
