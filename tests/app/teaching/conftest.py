import shutil
from pathlib import Path

import pytest

OWN_TEXT = Path(__file__).parents[3] / "examples" / "own_text"


@pytest.fixture
def own_text(cli):
    """Work among the example's files: news/, more/, facts.tsv and relations.tsv."""
    shutil.copytree(OWN_TEXT, ".", dirs_exist_ok=True)
