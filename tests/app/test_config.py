import os
import random
from pathlib import Path

import pytest

import relsift
from relsift import cluster
from relsift.config import checked, compose, overrides_of

QUICK = "parser=left_branching", "pattern=surface"


@pytest.fixture
def experiment(cli):
    """Writes a config file, and gives the overrides that choose it."""

    def write(text):
        Path("conf/experiment").mkdir(parents=True, exist_ok=True)
        Path("conf/experiment/mine.yaml").write_text(f"# @package _global_\n{text}")
        return f"hydra.searchpath=['file://{Path('conf').resolve()}']", "experiment=mine"

    return write


def cells(folder):
    return sorted(path.parent.name for path in Path(folder).glob("*/metrics.json"))


@pytest.mark.parametrize("override", ["experiment=null", "experiment=none", "+experiment=None"])
def test_no_experiment_is_the_default(override):
    assert relsift.run(None, *QUICK, override).config == relsift.run(None, *QUICK).config


def test_no_experiment_can_be_swept_against_one():
    grid = relsift.run(multirun=True, parser="left_branching", experiment=[None, "paper"])
    assert [result.config["pattern"]["name"] for result in grid.results] == ["general", "surface"]


@pytest.mark.parametrize("values", ["0,1", '"0,1"', "range(2)"])
def test_the_sweepers_params_on_the_command_line(cli, values):
    assert cli("run", "-m", *QUICK, f"+hydra.sweeper.params.seed={values}", "-o", "g").status == 0
    assert cells("g") == ["seed=0", "seed=1"]


def test_a_sweep_in_a_config_file_has_a_folder_for_each_cell(cli, experiment):
    for values, expected in (("0,1", 2), ("0,1,2", 3)):
        chosen = experiment(f"hydra:\n  sweeper:\n    params:\n      seed: {values}\n")
        assert cli("run", "-m", *QUICK, *chosen, "-o", "g").status == 0
        assert cells("g") == [f"seed={seed}" for seed in range(expected)]
    assert len(relsift.run(None, *QUICK, *chosen, "seed=7", multirun=True).results) == 1


def test_a_config_file_that_asks_for_a_sweep_is_not_run_once(cli, experiment):
    assert "Add -m" in cli("run", *QUICK, *experiment("hydra:\n  mode: MULTIRUN\n")).err


def test_a_glob_gives_a_cell_for_each_plugin(cli):
    assert cli("run", "-m", *QUICK, "scorer=glob(*)", "-o", "g").status == 0
    assert cells("g") == [f"scorer={name}" for name in relsift.core.installed().options("scorer")]


@pytest.mark.parametrize(
    ("override", "said"),
    [
        ("data=null", "must be a string"),
        ("seed=" + "[" * 200 + "]" * 200, "nested too deeply"),
        ("seed=" + "9" * 5000, "digits"),
        ("cache_gigabytes=inf", "cache_gigabytes"),
        ("parser.name=[1]", "parser.name"),
        ("~parser.name", "`name` - at `parser`"),
        ("+entities.then.x=1", "entities.then"),
        ("language=\udcff", "not UTF-8"),
        ("facts=~no-such-user/facts.tsv", "no such user"),
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_a_bad_override_is_named(cli, override, said):
    done = cli("run", override, "-o", "out")
    assert done.status == 2 and said in done.err


@pytest.mark.parametrize("sweep", ["seed=range(0)", "seed=range(0,1,0)", "parser=interval(0,1)"])
def test_a_sweep_of_no_values_is_refused(cli, sweep):
    assert cli("run", "-m", sweep, "-o", "g").status == 2
    assert not Path("g").exists()


def test_any_override_is_taken_or_refused():
    rng, outcomes = random.Random(0), set()
    keys = ["parser", "entities", "experiment", "seed", "~seed", "+hydra.sweeper.params.seed", ""]
    pieces = [*"[]{}(),:'\"\\ =+", "${", "glob(*)", "range(0,1,", "interval(0,", "0)", "1)", "dmv"]
    for _ in range(500):
        override = f"{rng.choice(keys)}={''.join(rng.choices(pieces, k=rng.randint(0, 3)))}"
        try:
            outcomes.add(len(checked([override], sweep=True)))
        except relsift.UserError:
            outcomes.add("refused")
    assert outcomes == {1, "refused"}


def test_any_keyword_arrives_as_it_was_given():
    rng = random.Random(0)
    pieces = [*"[]{},:'\"\\ =é", "${", "${seed}", "1", "a"]
    texts = ("".join(rng.choices(pieces, k=rng.randint(1, 3))) for _ in range(100))
    given = {f"k{number}": text for number, text in enumerate(texts)}
    config = compose(overrides_of({f"+{key}": text for key, text in given.items()}))
    assert {key: config[key] for key in given} == given


class Guarded(BaseException):
    """Stops a sweep before Ray starts."""


@pytest.fixture
def unstarted_ray(monkeypatch):
    ray = pytest.importorskip("ray")

    def init(address=None, **options):
        homes = {os.environ.get(name) for name in ("HOME", "USERPROFILE")}
        prepared = all(home and Path(home, "ray_bootstrap_config.yaml").exists() for home in homes)
        raise Guarded(address, prepared and not ray._private.ray_constants.ENABLE_RAY_CLUSTER)

    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    monkeypatch.setattr(ray, "is_initialized", lambda: False)
    monkeypatch.setattr(ray, "init", init)
    return ray


@pytest.mark.parametrize("how", ["hydra/launcher=ray", "hydra/launcher='ray'", "file"])
def test_a_private_ray_is_guarded_however_the_launcher_is_chosen(unstarted_ray, experiment, how):
    pytest.importorskip("hydra_plugins.hydra_ray_launcher")
    chosen = (
        experiment("defaults:\n  - override /hydra/launcher: ray\n") if how == "file" else [how]
    )
    with pytest.raises(Guarded) as stop:
        relsift.run(None, *QUICK, *chosen, multirun=True)
    assert stop.value.args == ("local", True)


@pytest.mark.parametrize("name", ["OutOfMemoryError", "NodeDiedError"])
def test_a_clusters_failure_is_a_message(unstarted_ray, monkeypatch, name):
    monkeypatch.setattr(unstarted_ray, "is_initialized", lambda: True)
    with pytest.raises(relsift.UserError, match=f"{name}: why\\. "), cluster.connected("local"):
        raise getattr(unstarted_ray.exceptions, name)("why\nand pages of detail")
