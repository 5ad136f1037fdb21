"""What teaching came to, for the terminal and the report. There may be no labels to score it by."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from relsift.core import Metrics
from relsift.core.model.extractions import Extraction
from relsift.plugins.shared.names import name_key
from relsift.teaching.course import Course

SHOWN = 5  # facts of each relation, spread from the best score to the worst


def outcome_of(
    course: Course, found: Iterable[Extraction], examples: Counter[str], listed: Counter[str]
) -> Metrics:
    """For each relation: what it was learned from, and the facts that it finds in the text."""
    facts: dict[str, dict[tuple[str, str], Metrics]] = defaultdict(dict)
    for each in found:
        head, tail = (side.name or side.text for side in (each.head, each.tail))
        own, key = facts[each.relation], (name_key(head), name_key(tail))
        if key not in own or each.score > own[key]["score"]:
            own.pop(key, None)  # Equal scores stay in the order of their best mentions.
            own[key] = {"head": head, "tail": tail, "score": each.score, "sentence": each.text}

    def remark(name: str) -> str:
        lesson = course.lessons[name]
        if not len(lesson.rows):
            return "no sentence has two entities of its types"
        if listed[name] and not examples[name]:
            return "no sentence has both names of any of its facts; check their spelling"
        return (
            "" if facts[name] else "nothing found; add a phrase in the text's own words, or a fact"
        )

    relations = {}
    for name, lesson in course.lessons.items():
        rows = sorted(facts[name].values(), key=lambda row: -row["score"])
        relations[name] = {
            "phrases": [] if lesson.subject.learned else [*lesson.subject.description.phrases],
            "examples": examples[name],
            "candidates": len(lesson.rows),
            "answers": len(lesson.answered) + sum(x is not None for x in lesson.judged.values()),
            "facts": len(rows),
            "sample": rows[:: max(1, len(rows) // SHOWN)][:SHOWN],
            "remark": remark(name),
        }
    return {"facts": sum(map(len, facts.values())), "relations": relations}
