import shutil
from pathlib import Path

import pytest

import relsift

OWN_TEXT = Path(__file__).parents[3] / "examples" / "own_text"


@pytest.fixture(scope="session")
def taught(tmp_path_factory, private_cache):
    project = tmp_path_factory.mktemp("taught")
    shutil.copytree(OWN_TEXT, project, dirs_exist_ok=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(project)
        relsift.run("news", "pattern.paths=false", relations="relations.tsv", output="out")
    return project


@pytest.fixture
def run(taught, cli):
    """Work in a copy of a project whose run `out` was learned from phrases."""
    shutil.copytree(taught, ".", dirs_exist_ok=True)
    return Path("out")
