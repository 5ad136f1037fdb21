import json
import subprocess
import sys

import numpy as np
import pytest

from relsift.core import Source
from relsift.core.io.inputs import Inputs
from relsift.core.run import sharing

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")

# In a process of its own, since one that has threads or PyTorch does not fork.
PRELUDE = """
import os, signal, sys, time
from relsift.core.run import processes, threads
threads.CORES = 2
parent = os.getpid()
"""


def output_of(code, *arguments):
    command = [sys.executable, "-c", PRELUDE + code, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=200)


def test_forks_keep_the_order_and_a_killed_one_loses_nothing():
    code = """
def square(number):
    if number == 3 and os.getpid() != parent:
        os.kill(os.getpid(), signal.SIGKILL)
    return number**2, os.getpid() != parent
squares, forked = zip(*processes.in_forks(square, range(20)))
print(squares == tuple(n**2 for n in range(20)), forked[:4])
"""
    assert output_of(code).stdout == "True (True, True, True, False)\n"


def test_an_error_in_a_fork_is_raised_once_in_the_parent():
    said = output_of("list(processes.in_forks(lambda n: 1 / n, [2, 1, 0]))").stderr
    assert said.count("ZeroDivisionError") == 1


def test_no_fork_outlives_a_parent_that_is_killed():
    code = """
for _ in processes.in_forks(lambda n: time.sleep(0.05), range(1000)):
    os.kill(parent, signal.SIGKILL)
"""
    assert output_of(code).returncode == -9  # A fork that lived on would hold the pipes open.


def test_forks_give_the_output_of_one_core(tmp_path):
    text = "Ada Byron{0} was born in London. She was not born in Rome. " + "It rained. " * 100
    records = ({"id": n, "text": text.format(chr(97 + n % 26)) * (n % 9 > 0)} for n in range(700))
    (tmp_path / "d.jsonl").write_text("\n".join(map(json.dumps, records)))
    (tmp_path / "p.tsv").write_text("born_in\t$1 was *{0,1} born in $2\n")
    code = """
import relsift
threads.CORES = int(sys.argv[1])
os.register_at_fork(after_in_parent=lambda: print("fork", file=sys.stderr))
relsift.extract(sys.argv[2] + "/p.tsv", sys.argv[2] + "/d.jsonl", output="-")
"""
    alone, forked = (output_of(code, cores, tmp_path) for cores in (1, 2))
    assert forked.stdout == alone.stdout and alone.stdout.count("\n") == 622
    assert forked.stderr == "fork\n" * 2 + alone.stderr
    assert "records without text: 78" in alone.stderr and "denied" in alone.stderr


@pytest.mark.parametrize("seed", range(5))
def test_shares_keep_documents_whole_and_count_what_was_skipped_once(seed, monkeypatch):
    random = np.random.default_rng(seed)
    texts = ["Title\nSome words here.\n" * random.integers(0, 40) for _ in range(30)] + [""]
    content = "\n".join(json.dumps({"id": f"d{n}", "text": t}) for n, t in enumerate(texts))
    (batch,) = Inputs([Source("d.jsonl", content.encode())]).batches()
    monkeypatch.setattr(sharing, "SHARE", int(random.integers(100, 3000)))
    shares, whole = [share() for share in sharing.shares_of([batch])], batch()
    assert len(shares) > 3
    assert [t for share in shares for t in share.sentences.text] == list(whole.sentences.text)
    owners = [name for share in shares for name in set(share.sentences.source.tolist())]
    assert len(owners) == len(set(owners))
    assert sum(share.skipped.total() for share in shares) == whole.skipped.total() > 0


def test_work_is_done_here_if_the_system_refuses_a_fork():
    code = """
def refuse():
    raise BlockingIOError(11, "Resource temporarily unavailable")
os.fork = refuse
print(list(processes.in_forks(abs, range(-4, 0))))
"""
    assert output_of(code).stdout == "[4, 3, 2, 1]\n"


def test_an_item_that_cannot_be_pickled_is_done_here():
    code = "print(list(processes.in_forks(callable, [1, lambda: 0, (n for n in ()), abs])))"
    assert output_of(code).stdout == "[False, True, False, True]\n"
