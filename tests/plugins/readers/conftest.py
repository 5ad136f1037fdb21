import pytest

from relsift.core.io.inputs import Inputs


@pytest.fixture
def passages(tmp_path):
    """Saves a file, and gives the rows that are read from it."""

    def read(name, content=None, **settings):
        if content is not None:
            data = content if isinstance(content, bytes) else content.encode()
            (tmp_path / name).write_bytes(data)
        return Inputs([tmp_path / name], settings=settings).read().sentences

    return read
