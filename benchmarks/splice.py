"""A corpus of the paper's size, spliced from the public ones so that no sentence repeats."""

import gzip
import json
import random
import tempfile
from collections import Counter
from pathlib import Path

from harness import DATA

SENTENCES, RELATIONS = 480_622, 41
SOURCES = ("nyt", "kbp37", "conll04", "semeval", "scierc")
FOLDER = Path(tempfile.gettempdir()) / "relsift-benchmarks"


def spliced(count=SENTENCES):
    """The path of `count` labelled sentences, which are made at the first call."""
    path = FOLDER / f"spliced-{count}.jsonl"
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        with path.with_suffix(".draft").open("w", encoding="utf-8") as stream:
            stream.writelines(f"{json.dumps(each)}\n" for each in _sentences(count))
        path.with_suffix(".draft").replace(path)
    return path


def _sentences(count):
    """Each keeps the stretch with one real sentence's entities, and takes its opening and ending
    from others. Every entity gets a new name, of words from two names of its type."""
    rng, rows = random.Random(0), []
    for name in SOURCES:
        with gzip.open(DATA / "relations" / name / "train.jsonl.gz") as stream:
            rows += [row for row in map(json.loads, stream) if len(row["entities"]) > 1]
    kinds = Counter(relation["type"] for row in rows for relation in row["relations"])
    kept = {kind for kind, _ in kinds.most_common(RELATIONS)}
    names = {}
    for row in rows:
        for entity in row["entities"]:
            names.setdefault(entity["type"], []).append(
                row["tokens"][entity["start"] : entity["end"]]
            )

    seen = set()
    while len(seen) < count:
        row, before, after = rng.choices(rows, k=3)
        tokens, entities = before["tokens"][: rng.randint(3, 16)], [None] * len(row["entities"])
        order = sorted(range(len(entities)), key=lambda index: row["entities"][index]["start"])
        read = max(0, row["entities"][order[0]]["start"] - 2)
        for index in order:
            entity = row["entities"][index]
            first, second = rng.choices(names[entity["type"]], k=2)
            tokens += row["tokens"][read : entity["start"]]
            name = first[:-1] + second[-1:]
            entities[index] = {**entity, "start": len(tokens), "end": len(tokens) + len(name)}
            tokens += name
            read = max(read, entity["end"])
        tokens += row["tokens"][read : read + 3] + after["tokens"][-rng.randint(3, 16) :]
        if (key := hash(tuple(tokens))) not in seen:
            seen.add(key)
            relations = [relation for relation in row["relations"] if relation["type"] in kept]
            yield {
                "id": f"s{len(seen)}",
                "tokens": tokens,
                "entities": entities,
                "relations": relations,
            }
