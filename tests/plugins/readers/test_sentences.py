import gzip
import json
import random

import pytest

from relsift.core import Source, UserError, corpus_of, sentences_of
from relsift.core.io.inputs import Inputs
from relsift.core.io.sources import MAX_LINE_BYTES
from relsift.plugins.readers import sentences
from relsift.runs.datasets import EXAMPLE

GOOD = {
    "id": "s1",
    "tokens": ["Ada", "a\u2028b c", "Acme"],
    "entities": [{"start": 0, "end": 1, "type": "PER"}, {"start": 2, "end": 3}],
    "relations": [{"head": 0, "tail": 1, "type": "founder_of"}],
}


def line(**changes):
    return json.dumps(GOOD | changes, ensure_ascii=False).encode() + b"\n"


def read(content):
    return list(sentences_of(Inputs([Source("in.jsonl", content)]).read()))


def test_columns_and_lines_give_the_same_corpus():
    mixed = (
        line(candidates=[[1, 0]])
        + b"\n"
        + line(relations=None, id=None)
        + line(entities=[], relations=[])
    )
    for block in ((EXAMPLE / "dev.jsonl").read_bytes(), mixed, line(id=7)):
        fast = sentences._read_columns(block, "f", 5)
        slow = corpus_of(sentences._read_lines(block.decode(), "f", 5))
        assert list(sentences_of(fast)) == list(sentences_of(slow))
        assert (fast.has, fast.tagset) == (slow.has, slow.tagset)


def test_a_file_reads_the_same_however_it_was_saved(tmp_path):
    clean = line() + line(id=2)
    (tmp_path / "in").write_bytes(
        gzip.compress(b"\xef\xbb\xbf" + clean.replace(b"\n", b"\r\n") + b"  \n")
    )
    found = list(sentences_of(Inputs([tmp_path / "in"]).read()))
    assert [(s.id, s.forms, s.mentions) for s in found] == [
        (s.id, s.forms, s.mentions) for s in read(clean)
    ]
    assert found[0].forms == GOOD["tokens"]


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (b'{"tokens": ["a"\n', "one JSON object"),
        (b'{"id": "x"}\n', "tokens"),
        (line(tokens=["a", None, "c"]), r"tokens\[1\]"),
        (line(entities=[{"start": 0, "end": 14}, {"start": 0, "end": 1}]), "not characters"),
        (line(entities=[{"start": 0, "end": 10**30}, {"start": 0, "end": 1}]), "end"),
        (line(relations=[{"head": 0, "tail": 2, "type": "r"}]), "names entity 2"),
        (line(candidates=[[0, 1, 1]]), "candidates"),
        (b'{"tokens": ["\xff"]}\n', "UTF-8"),
        (b'{"tokens": ' + b"[" * 100_000 + b"\n", "JSON"),
    ],
    ids=range(9),
)
def test_a_fault_is_named_with_its_line(bad, message):
    with pytest.raises(UserError, match=f"in.jsonl:3: .*{message}"):
        read(line() + b"\n" + bad + line())


def test_lines_are_counted_across_blocks(tmp_path):
    (tmp_path / "in.jsonl").write_bytes(line() * 2000 + b"nonsense\n")
    blocks = list(Source(tmp_path / "in.jsonl").blocks(50_000))
    assert len(blocks) > 2
    with pytest.raises(UserError, match=":2001:"):
        for number, block in blocks:
            list(sentences.SentenceReader().read(Source("in.jsonl", block, number)))


def test_a_line_that_never_ends_is_refused(tmp_path):
    with gzip.open(tmp_path / "bomb.gz", "wb", compresslevel=1) as stream:
        stream.write(b'{"tokens": ["' + b"a" * (MAX_LINE_BYTES + (10 << 20)))
    with pytest.raises(UserError, match=":1: a line is longer than"):
        Inputs([tmp_path / "bomb.gz"]).read()


def test_damaged_lines_give_a_corpus_or_a_message():
    rng, outcomes = random.Random(0), set()
    for _ in range(400):
        content = bytearray(line(tags=["A", "B", "C"], candidates=[[0, 1]]) * 2)
        at = rng.randrange(30, len(content))
        content[at : at + rng.randint(0, 3)] = rng.choice(
            [b"", b"null", b"-1", b"9", b"[", b"\n", b'"', b"1.5"]
        )
        try:
            outcomes.add(len(read(bytes(content))))
        except UserError as error:
            outcomes.add(error.file)
    assert outcomes == {2, "in.jsonl"}


def test_a_gzip_that_expands_enormously_is_refused(tmp_path):
    (tmp_path / "bomb.gz").write_bytes(gzip.compress(b"\n" * (16 << 20)) * 1000)
    with pytest.raises(UserError, match="unzips to over 100 times"):
        for _ in Source(tmp_path / "bomb.gz").blocks():
            pass
