import shutil
from pathlib import Path

import pytest

import relsift

OWN_TEXT = Path(__file__).parents[2] / "examples" / "own_text"
QUICK = "parser=left_branching", "pattern=surface"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="session")
def learned(tmp_path_factory, private_cache):
    """A project: documents, a table, a run that names them by relative paths, and an index."""
    project = tmp_path_factory.mktemp("project")
    shutil.copytree(OWN_TEXT / "news", project / "docs")
    shutil.copy(OWN_TEXT / "facts.tsv", project)
    (project / "docs/a.txt").write_text("Ada Lovelace was born in London.\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(project)
        relsift.run("docs", *QUICK, facts="facts.tsv", output="out")
        relsift.index("docs", output="ix")
    return project


@pytest.fixture
def project(learned, cli):
    """Work in a copy of it."""
    shutil.copytree(learned, ".", dirs_exist_ok=True)


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=QUIET)
