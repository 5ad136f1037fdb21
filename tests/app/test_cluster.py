import os
import signal

import pytest

import relsift
from relsift import cluster
from relsift.runs.datasets import EXAMPLE

pytest.importorskip("ray")


@pytest.fixture(scope="module", autouse=True)
def ray():
    with cluster.connected(cluster.LOCAL) as ray:
        yield ray


def test_the_private_ray_is_on_loopback(ray):
    assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]


def test_ray_gives_the_output_of_one_process(recipe_run, tmp_path):
    inputs = [*sorted(EXAMPLE.glob("*.jsonl")), tmp_path / "notes.txt"]
    inputs[-1].write_text("Ada Lovelace was born in London.")
    for name, ray in (("alone", None), ("spread", "local")):
        relsift.extract(recipe_run, *inputs, output=tmp_path / name, ray=ray)
    assert (tmp_path / "spread").read_bytes() == (tmp_path / "alone").read_bytes() != b""

    (tmp_path / "bad.jsonl").write_bytes((EXAMPLE / "train.jsonl").read_bytes() + b"{\n")
    with pytest.raises(relsift.UserError, match=r"bad\.jsonl:321"):
        relsift.extract(recipe_run, tmp_path / "bad.jsonl", ray="local")


def test_a_killed_worker_loses_and_repeats_nothing(tmp_path):
    def square(number):
        if number == 3 and not (tmp_path / "killed").exists():
            (tmp_path / "killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return number**2

    assert list(cluster.in_order_on_ray(square, range(9), "local")) == [n**2 for n in range(9)]
    assert (tmp_path / "killed").exists()


def test_a_grid_runs_through_the_ray_launcher(tmp_path):
    sweep = "parser=left_branching", "pattern=graph,surface"
    alone = relsift.run(None, *sweep, multirun=True)
    launched = relsift.run(None, *sweep, "hydra/launcher=ray", multirun=True, output=tmp_path / "g")
    assert not launched.failures
    assert [r.metrics for r in launched.results] == [r.metrics for r in alone.results]


def test_workers_get_the_encoding(tmp_path):
    (tmp_path / "p.tsv").write_text("born_in\t$1 родился в $2\n")
    (tmp_path / "a.txt").write_text("Он сказал, что наш граф родился в Туле.", "cp1251")
    (tmp_path / "n.tsv").write_text("наш граф\tперсона\nТуле\tгород\n", "cp1251")
    options = {"names": tmp_path / "n.tsv", "encoding": "cp1251", "ray": "local"}
    (found,) = relsift.extract(tmp_path / "p.tsv", tmp_path / "a.txt", **options)
    assert found.head.text == "наш граф"


def test_workers_need_not_see_the_table_of_names(ray, recipe_run, tmp_path):
    (tmp_path / "n.tsv").write_text("the countess\tPER\nLondon\tLOC\n")
    sent = ray.cloudpickle.dumps(relsift.open_model(recipe_run, tmp_path / "n.tsv"))
    (tmp_path / "n.tsv").unlink()
    (found,) = relsift.extract(ray.cloudpickle.loads(sent), text="the countess was born in London.")
    assert found.head.text == "the countess"
