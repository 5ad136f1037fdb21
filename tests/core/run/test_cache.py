import os

import pytest

from relsift.core.run.cache import private_folder


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("RELSIFT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.mark.parametrize(
    ("outer", "inner", "used"),
    [(0o755, 0o755, True), (0o1777, 0o700, True), (0o777, 0o700, False), (0o700, 0o770, False)],
)
def test_a_folder_is_used_only_if_no_one_else_can_write_it(cache, outer, inner, used):
    (cache / "part").mkdir(parents=True)
    cache.chmod(outer)
    (cache / "part").chmod(inner)
    assert private_folder("part") == (cache / "part" if used else None)


def test_a_folder_that_another_user_owns_is_not_used(cache, monkeypatch):
    assert private_folder("part")
    monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
    assert private_folder("part") is None
