import itertools
import os
from contextlib import suppress
from pathlib import Path

import pytest

from relsift.core.io import folders
from relsift.core.io.folders import drafting, recover, replace_files
from relsift.core.io.outputs import staged

OLD = {"a": "old", "gone/b": "old", "sub/c": "old", "sub/mine": "mine"}
NEW = {"a": "new", "fresh/d": "new", "sub/c": "new", "sub/mine": "mine"}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def visible(folder):
    names = (name for name in folders.names_in(folder) if not name.startswith("."))
    return {name: (folder / name).read_text() for name in names}


def update(folder):
    with drafting(folder) as draft:
        write(draft, {name: text for name, text in NEW.items() if text == "new"})
        replace_files(folder, draft, [name for name, text in OLD.items() if text == "old"])


def test_a_stop_at_any_rename_leaves_one_version_and_is_tidied_later(tmp_path, monkeypatch):
    def dying(*arguments):
        if next(renames) >= last:
            raise SystemExit
        return rename(*arguments)

    rename, outcomes = os.replace, []
    for last in range(10):
        write(folder := tmp_path / str(last), OLD)
        renames = itertools.count()
        with monkeypatch.context() as patch, suppress(SystemExit):
            patch.setattr(os, "replace", dying)
            update(folder)
        outcomes.append(visible(folder))
        recover(folder)
        assert visible(folder) == outcomes[-1]
        assert not [p for p in folder.rglob("*") if p.is_symlink() or p.name.startswith(".")]
    assert outcomes == [OLD] * 5 + [NEW] * 5


def test_a_file_system_without_links_gets_the_same_files(tmp_path, monkeypatch):
    def unsupported(*arguments, **options):
        raise PermissionError

    monkeypatch.setattr(Path, "symlink_to", unsupported)
    write(tmp_path, OLD)
    update(tmp_path)
    assert visible(tmp_path) == NEW
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "fresh", "sub"]


@pytest.mark.parametrize("lock", [True, False])
def test_only_abandoned_drafts_are_cleared(tmp_path, lock):
    abandoned = tmp_path / f".relsift-{'0' * 32}"
    write(abandoned, OLD)
    if lock:
        Path(f"{abandoned}.lock").touch()
    with staged(tmp_path / "slow") as slow:
        slow.write_text("slow")
        with staged(tmp_path / "quick") as quick:
            quick.write_text("quick")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["quick", "slow"]
