import hashlib
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from relsift.config import compose
from relsift.core import UserError
from relsift.runs.datasets import locate


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The settings of a corpus on a server of our own, and that server's folder."""
    monkeypatch.setenv("RELSIFT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (tmp_path / "train.txt").write_text("one")
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("inner/test.txt", "two")
    files = [{"name": "train.txt"}, {"name": "all.zip", "members": ["inner/test.txt"]}]
    for file in files:
        file["sha256"] = hashlib.sha256((tmp_path / file["name"]).read_bytes()).hexdigest()
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://127.0.0.1:{server.server_port}"
        yield {"path": None, "name": "toy", "url": url, "files": files}
        server.shutdown()


def test_a_corpus_is_downloaded_once(served, tmp_path):
    folder = locate(served)
    (tmp_path / "train.txt").unlink()
    (tmp_path / "all.zip").unlink()
    assert locate(served) == folder
    assert {f.name: f.read_text() for f in folder.iterdir()} == {
        "train.txt": "one",
        "test.txt": "two",
    }


def test_a_changed_file_is_refused_and_not_kept(served, tmp_path):
    (tmp_path / "train.txt").write_text("other")
    with pytest.raises(UserError, match="checksum"):
        locate(served)
    assert not list((tmp_path / "cache").rglob("train.txt"))


def test_a_failed_download_says_where_to_put_the_file(served, tmp_path):
    (tmp_path / "train.txt").unlink()
    with pytest.raises(UserError, match=r"offline.*save it as .*toy.train\.txt"):
        locate(served)


@pytest.mark.parametrize(("name", "folder"), [("kbp37", "kbp37"), ("conll04", "spert")])
def test_checksums_are_those_of_the_published_files(shared, name, folder):
    for file in compose([f"data={name}"])["data"]["files"]:
        content = (shared / "formats" / folder / file["name"]).read_bytes()
        assert hashlib.sha256(content).hexdigest() == file["sha256"]
