import importlib
import threading
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from relsift.core import Parser, Plugin, PluginError, Sentence, Trees, choice, corpus_of
from relsift.core.choice import Choice
from relsift.core.data.corpus import MAX_TOKENS
from relsift.core.data.trees import chain
from relsift.core.run.cache import Cache
from relsift.core.run.stages import Stage

TREEBANK = corpus_of(
    [Sentence(["a", "b"], heads=[0, 1], id="first"), Sentence(["c"], heads=[0], id="second")]
)


def stage_of(parser, **options):
    return Stage(Choice("parser", Plugin("mine", lambda: parser)), lambda: TREEBANK, **options)


@pytest.mark.parametrize(
    ("supervised", "needs", "seen"),
    [
        (False, set(), [False, False]),
        (True, set(), [True, False]),
        (False, {"trees"}, [True, True]),
    ],
)
def test_gold_heads_reach_only_a_parser_that_asks(supervised, needs, seen):
    class Spy(Parser):
        def fit(self, corpus, seed):
            self.saw = ["trees" in corpus.has]

        def parse(self, corpus):
            self.saw.append("trees" in corpus.has)
            return chain(corpus.sentences.length)

    spy = Spy()
    spy.supervised, spy.needs = supervised, needs
    stage_of(spy).parse(TREEBANK)
    assert spy.saw == seen


@pytest.mark.parametrize(
    ("output", "message"),
    [
        (Trees(np.array([0, 1, 1])), "second: it has 0 roots"),
        (Trees(np.array([0, 99, 0])), "first: head 99 is outside"),
        (Trees(np.array([0, 1])), "2 heads"),
        (Trees(np.array([0.0, 1, 0])), "float64"),
        (Trees(np.array([0, 1, 0]), runners_up=np.array([[0], [-4], [0]])), "head -4"),
        ([0, 1, 0], "returned list"),
    ],
)
def test_what_is_no_tree_is_blamed_on_the_plugin(output, message):
    class Faulty(Parser):
        def parse(self, corpus):
            return output

    with pytest.raises(PluginError, match=f"parser=mine .*{message}"):
        stage_of(Faulty()).parse(TREEBANK)


def test_an_overlong_sentence_never_reaches_the_parser():
    class Rightward(Parser):
        def parse(self, corpus):
            assert corpus.sentences.length.tolist() == [2, 2]
            return Trees(np.array([0, 1, 0, 1]))

    corpus = corpus_of(Sentence(["a"] * length) for length in (2, MAX_TOKENS + 1, 0, 2))
    heads = stage_of(Rightward()).parse(corpus).head.tolist()
    assert heads == [0, 1, *range(2, MAX_TOKENS + 2), 0, 0, 1]


SOURCE = """
from relsift.core import Parser
from relsift.core.data.trees import chain
calls = []
class Counting(Parser):
    def __init__(self, settings): self.learned = None
    def fit(self, corpus, seed):
        calls.append("fit")
        self.learned = STATE
    def parse(self, corpus):
        assert self.learned == STATE
        calls.append("parse")
        return chain(corpus.sentences.length)
STATE = [1]
"""


@dataclass(frozen=True)
class Settings:
    size: int = 1
    table: Path | None = None


def test_the_cache_is_hit_until_anything_changes(tmp_path, monkeypatch):
    (tmp_path / "counting.py").write_text(SOURCE)
    (tmp_path / "table").write_text("one")
    monkeypatch.syspath_prepend(tmp_path)
    module, plugin = importlib.import_module("counting"), Plugin("c", "counting:Counting", Settings)

    def calls(size=1, seed=0, train=TREEBANK, corpus=TREEBANK):
        module.calls.clear()
        chosen = Choice("parser", plugin, Settings(size, tmp_path / "table"))
        Stage(chosen, lambda: train, seed, Cache(tmp_path / "cache", 2**20)).parse(corpus)
        return module.calls.copy()

    anew, other = ["fit", "parse"], TREEBANK.take(slice(1))
    assert [calls(), calls(), calls(corpus=other)] == [anew, [], ["parse"]]
    assert [calls(size=2), calls(seed=1), calls(train=other)] == [anew] * 3
    (tmp_path / "table").write_text("two")
    assert [calls(), calls()] == [anew, []]
    (tmp_path / "counting.py").write_text(SOURCE + "# edited")
    choice._digest_once.cache_clear()  # As in a new process.
    assert calls() == anew

    module.STATE = Counter("cannot be saved")
    assert [calls(seed=7), calls(seed=7, corpus=other)] == [anew, anew]


def test_the_cache_computes_once_mends_itself_and_keeps_to_its_size(tmp_path):
    cache, computed, size = Cache(tmp_path, max_bytes=2_000_000), [], 100_000

    def get(key):
        return cache.get(lambda: key, lambda: computed.append(key) or bytes(size), bytes)

    threads = [threading.Thread(target=get, args=["a"]) for _ in range(4)]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, threads))
    assert computed == ["a"]
    (entry,) = tmp_path.rglob("*.val")
    entry.write_bytes(b"damaged")
    assert get("a") == bytes(size)
    for key in range(40):
        get(key), get("a")
    assert computed == ["a", "a", *range(40)]
    assert sum(file.stat().st_size for file in tmp_path.rglob("*.val")) <= cache.max_bytes
