import json
import random
from contextlib import suppress

import pytest

from relsift.core import UserError, sentences_of
from relsift.core.io.inputs import Inputs
from relsift.plugins.readers.prodigy import UNACCEPTED

TEXT = "Ada founded Acme. It lies in Leeds."
SPANS = [("Ada", "PER"), ("Acme", "ORG"), ("Leeds", "LOC")]
FOUNDED = [("Ada", "founded", "Acme")]


@pytest.fixture
def read(tmp_path):
    def relations(*records, listed=False):
        text = json.dumps(records, indent=1) if listed else "\n".join(map(json.dumps, records))
        (tmp_path / "export").write_text(text)
        corpus, found = Inputs([tmp_path / "export"]).read(), []
        for sentence in sentences_of(corpus):
            names = [" ".join(sentence.forms[m.start : m.end]) for m in sentence.mentions]
            found += [(names[r.head], r.type, names[r.tail]) for r in sentence.relations]
        return found, sorted(corpus.skipped.values())

    return relations


def spans(text, unit="utf-32-le"):
    for name, label in SPANS:
        start = len(text[: text.index(name)].encode(unit)) // len("a".encode(unit))
        yield start, start + len(name), name, label


@pytest.mark.parametrize("unit", ["utf-32-le", "utf-16-le"])
def test_doccano_counts_emoji_as_one_or_two(read, unit):
    text = f"🚒🚒 {TEXT}"
    entities = [
        {"id": 10 + n, "label": label, "start_offset": start, "end_offset": end}
        for n, (start, end, _, label) in enumerate(spans(text, unit))
    ]
    links = [(10, 11, "founded"), (11, 12, "lies_in")]
    relations = [{"id": 1, "from_id": a, "to_id": b, "type": kind} for a, b, kind in links]
    unseen = {"id": 1, "text": TEXT, "entities": [], "relations": [], "Comments": []}
    done = unseen | {"id": 2, "text": text, "entities": entities, "relations": relations}
    assert read(unseen, done) == (FOUNDED, [1, 1])  # One is unmarked, and one spans sentences.


def test_prodigy_gives_what_was_accepted(read):
    marks = [{"start": a, "end": b, "token_start": 0, "label": x} for a, b, _, x in spans(TEXT)]
    token = {"start": 4, "end": 11, "label": None}
    links = [
        (marks[0], marks[1], "founded"),
        (marks[1], marks[0], "No-rel"),
        (token, marks[0], "by"),
    ]
    relations = [{"head_span": a, "child_span": b, "label": kind} for a, b, kind in links]
    task = {"text": TEXT, "tokens": [{"text": "Ada"}], "spans": marks, "relations": relations}
    tasks = [
        task | {"answer": answer, "_input_hash": 1} for answer in ("reject", "accept", "ignore")
    ]
    assert read(*tasks) == ([*FOUNDED, ("founded", "by", "Ada")], [2])


def label_studio(*links, text=TEXT, unit="utf-32-le", **more):
    regions = [
        {"id": name, "type": "labels", "from_name": "label", "to_name": "text"}
        | {"value": {"start": start, "end": end, "text": name, "labels": [label]}}
        for start, end, name, label in spans(text, unit)
    ]
    links = [{"type": "relation", "from_id": "Ada", "to_id": "Acme"} | link for link in links]
    return {"result": [*links, *regions, {"type": "choices", "value": {"choices": ["a"]}}], **more}


def test_label_studio_follows_the_arrows_of_the_latest_annotation(read):
    links = [
        {"direction": "left", "labels": ["founder"]},
        {"direction": "bi", "labels": ["knows"]},
        {"direction": "right"},
    ]
    annotations = [
        label_studio(*links, updated_at="2024-02"),
        label_studio({"labels": ["old"]}, updated_at="2024-01"),
        label_studio(updated_at="2024-03", was_cancelled=True),
    ]
    task = {"id": 1, "annotations": annotations, "data": {"note": "x" * 99, "body": TEXT}}
    found, skipped = read(task, task | {"annotations": []}, listed=True)
    assert skipped == [1, 1]
    assert sorted(found) == [
        *[("Acme", "founder", "Ada"), ("Acme", "knows", "Ada")],
        *[("Ada", "knows", "Acme"), ("Ada", "related_to", "Acme")],
    ]


def test_label_studio_s_offsets_must_lead_to_its_quotations(read):
    annotation = label_studio({"labels": ["founded"]}, text=f"🚒 {TEXT}", unit="utf-16-le")
    task = {"annotations": [annotation], "data": {"text": f"🚒 {TEXT}"}}
    assert read(task, listed=True)[0] == FOUNDED
    with pytest.raises(UserError, match="the offsets give"):
        read(task | {"data": {"text": f"Edited. {TEXT}"}}, listed=True)


def test_an_export_of_which_nothing_is_read_is_counted(tmp_path):
    task = {"text": TEXT, "spans": [], "_input_hash": 1}
    for answer in ("accept", "reject"):
        (tmp_path / f"{answer}.jsonl").write_text(json.dumps(task | {"answer": answer}))
    assert Inputs([tmp_path]).read().skipped == {UNACCEPTED: 1}
    with pytest.raises(UserError, match=UNACCEPTED):
        Inputs([tmp_path / "reject.jsonl"]).read()


def test_any_offsets_give_a_corpus_or_a_message(tmp_path):
    rng, read_some = random.Random(0), False
    for _ in range(200):
        text = "".join(
            rng.choices(["Ada ", "B", ". ", "\r\n", "🚒", "®", "\u200b", "[1]", "-\n"], k=8)
        )
        starts = (rng.randrange(len(text)) for _ in range(2))
        head, child = marks = [{"start": at, "end": at + rng.randint(1, 3)} for at in starts]
        relations = [{"head_span": head, "child_span": child, "label": "r"}]
        (tmp_path / "a").write_text(
            json.dumps({"text": text, "spans": marks, "relations": relations})
        )
        with suppress(UserError):
            corpus, read_some = Inputs([tmp_path / "a"]).read(), True
            assert len(corpus.relations) or +corpus.skipped, (text, marks)
    assert read_some
