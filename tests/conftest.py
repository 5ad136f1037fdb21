import copy
import io
import zipfile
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


@pytest.fixture(scope="session")
def pdf_of():
    """Makes a PDF from pages, each a list of (x, y, text) and perhaps a font size, or a picture."""

    def content(lines):
        if lines == "picture":
            return b"600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI"
        return b"\n".join(
            b"BT /F %a Tf %a %a Td <%b> Tj ET"
            % (*(size or [10]), x, y, text.encode("cp1252").hex().encode())
            for x, y, text, *size in lines
        )

    def make(*pages, locked=False):
        font = b"<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>"
        kids = b" ".join(b"%d 0 R" % (3 + 2 * number) for number in range(len(pages)))
        parts = [b"<</Type/Catalog/Pages 2 0 R>>"]
        parts.append(b"<</Type/Pages/Count %d/Kids[%b]>>" % (len(pages), kids))
        for page in map(content, pages):
            parts.append(
                b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents %d 0 R"
                b"/Resources<</Font<</F %b>>>>>>" % (len(parts) + 2, font)
            )
            parts.append(b"<</Length %d>>stream\n%b\nendstream" % (len(page), page))
        data, table = b"%PDF-1.4\n", b"0000000000 65535 f \n"
        for number, part in enumerate(parts, 1):
            table += b"%010d 00000 n \n" % len(data)
            data += b"%d 0 obj\n%b\nendobj\n" % (number, part)
        key = b"<%b>" % (b"ab" * 32)
        lock = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O%b/U%b>>/ID[<00><00>]" % (key, key)
        size = len(parts) + 1
        trailer = b"trailer<</Size %d/Root 1 0 R%b>>" % (size, lock * locked)
        return b"%bxref\n0 %d\n%b%b\nstartxref\n%d\n%%%%EOF" % (
            data,
            size,
            table,
            trailer,
            len(data),
        )

    return make


@pytest.fixture(scope="session")
def docx_of():
    """Makes a Word document from the XML of its body."""

    def make(body, prologue="", **more):
        space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
        link = '<Relationship Type="x/officeDocument" Target="word/document.xml"/>'
        with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("_rels/.rels", f"<Relationships>{link}</Relationships>")
            for name, xml in {"document": body, **more}.items():
                archive.writestr(f"word/{name}.xml", f"{prologue}<w:part {space}>{xml}</w:part>")
        return data.getvalue()

    return make


def pytest_collection_modifyitems(items):
    """Ray forks to start, which is safe only before JAX has started its threads."""
    items.sort(key=lambda item: item.path.name != "test_cluster.py")
