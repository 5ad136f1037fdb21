import pytest

from relsift.core import Source
from relsift.core.io.inputs import Inputs
from relsift.plugins.annotators.settings import TokenizerSettings
from relsift.plugins.annotators.tokens.tokenizer import Tokenizer


@pytest.fixture
def passages():
    return lambda text: Inputs([Source("a.txt", text.encode())], "text").read()


@pytest.fixture
def tokenised(passages):
    def tokenise(text, **settings):
        return Tokenizer(TokenizerSettings(**settings)).annotate(passages(text))

    return tokenise


@pytest.fixture
def sheet(tmp_path):
    def write(text, name="table.tsv"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


@pytest.fixture
def reloaded(tmp_path_factory):
    def reload(fitted, fresh):
        fitted.save(folder := tmp_path_factory.mktemp("state"))
        fresh.load(folder)
        return fresh

    return reload
