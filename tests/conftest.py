import copy
from pathlib import Path
from types import SimpleNamespace

import pytest

import relsift
from relsift.cli import main
from relsift.core import hookimpl, installed

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the public corpora in ../shared/data")
    return SHARED


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RELSIFT_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def cli(capsysbinary, tmp_path, monkeypatch):
    """Runs the command line in an empty folder, and returns its status and what it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("RELSIFT_DEBUG", raising=False)

    def call(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        out, err = capsysbinary.readouterr()
        return SimpleNamespace(status=status, out=out.decode(), err=err.decode())

    return call


@pytest.fixture(scope="session")
def recipe_run(tmp_path_factory, private_cache):
    """The folder of a quick run on the bundled example. Copy it before changing it."""
    folder = tmp_path_factory.mktemp("recipe") / "run"
    return relsift.run(parser="left_branching", pattern="surface", output=folder).folder


@pytest.fixture
def plug_in(monkeypatch):
    """Installs plugins for one test: `plug_in("parsers", Plugin(...))`."""
    registry = installed()
    monkeypatch.setattr(registry, "_providers", copy.deepcopy(registry._providers))

    def install(kind, *plugins):
        hook = hookimpl(lambda: plugins)
        registry.register(SimpleNamespace(**{f"relsift_{kind}": hook}), f"test {kind}")

    return install


def pytest_collection_modifyitems(items):
    """Ray forks to start, which is safe only before JAX has started its threads."""
    items.sort(key=lambda item: item.path.name != "test_cluster.py")
