import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def is_plain_call(line):
    unquoted = re.sub(r"'[^']*'", "", line)
    return line.startswith("relsift ") and not re.search(r"[|<>*$&;]", unquoted)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
@pytest.mark.usefixtures("plug_in")
def test_the_examples_run(page, cli, monkeypatch):
    shutil.copytree(ROOT / "examples", "examples")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.delenv("NLTK_DATA", raising=False)
    monkeypatch.setitem(sys.modules, "notebook", notebook := ModuleType("notebook"))
    for language, code in BLOCK.findall(page.read_text("utf-8")):
        lines = code.replace("\\\n", "").splitlines()
        if language == "python":
            exec(code, vars(notebook))
        elif "<<" in code:
            subprocess.run(["bash", "-e", "-c", code], check=True)
        else:
            for line in lines:  # Calls are made in this process, which spares them their start-up.
                if is_plain_call(line):
                    done = cli(*shlex.split(line, comments=True)[1:])
                    assert done.status == 0, f"{line}\n{done.err}"
                else:
                    subprocess.run(["bash", "-e", "-c", line], check=True)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CONTRIBUTING.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`+[^`]*`+", "", page.read_text("utf-8"))
    for link, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / link if link else page
        assert target.exists()
        assert not anchor or anchor in anchors_of(target)


def anchors_of(page):
    """As GitHub makes them of the headings."""
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
