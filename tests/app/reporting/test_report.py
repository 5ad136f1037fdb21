import json
from dataclasses import replace

import numpy as np
import pytest

import relsift
from relsift.core.data.columns import strings
from relsift.reporting.page import write_report
from relsift.runs.comparison import Comparison
from relsift.runs.datasets import EXAMPLE

ATTACK = "</script><script>document.title='broken'</script>"


@pytest.fixture(scope="module")
def hostile_grid(tmp_path_factory):
    """Markup stands in sentences, in a relation's name and, as a frequent word, in patterns."""
    folder = tmp_path_factory.mktemp("hostile")
    (folder / "data").mkdir()
    for path in EXAMPLE.glob("*.jsonl"):
        text = (
            path.read_text("utf-8").replace('"born"', json.dumps(ATTACK)).replace("born_in", ATTACK)
        )
        (folder / "data" / path.name).write_text(text, "utf-8")
    sweep = {"parser": ["left_branching", "dmv", "given"], "pattern": ["graph", "surface"]}
    return relsift.run(folder / "data", multirun=True, output=folder / "grid", **sweep)


@pytest.mark.parametrize("width", [1200, 360])
def test_every_control_works_and_markup_stays_text(visit, hostile_grid, width):
    page = visit(hostile_grid.folder / "report.html", width)
    for select in page.locator("select:visible").all():
        for index in reversed(range(select.locator("option").count())):
            select.select_option(index=index)
    assert page.locator("script").count() == 2
    assert page.title().startswith("relsift")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [
        True,
        True,
    ]
    assert page.locator("#drawing svg").count() == 3
    assert page.locator(".failure").count() == 2
    page.fill("#search", "<script>")
    cells = page.locator("#rules tr").first.locator("td").all_inner_texts()
    assert [ATTACK in cells[column] for column in (0, 1, 5)] == [True] * 3
    assert page.locator("#rules mark.head").count() > 0


def test_a_page_of_25000_patterns_shows_a_few_and_finds_any(visit, recipe_run, tmp_path):
    result = relsift.report(recipe_run).results[0]
    number = np.arange(25_000)
    patterns = strings(f"$1 word{n} $2" for n in number)
    result.rules = replace(
        result.rules[number % len(result.rules)], pattern=patterns, support=number
    )
    write_report(Comparison([result]), tmp_path)
    page = visit(tmp_path / "report.html")
    assert page.inner_text("#shown") == "1–25 of 25,000"
    page.click("[data-sort=support]")
    assert "word24999" in page.locator("#rules tr").first.inner_text()
    page.fill("#search", "WORD1234 ")
    assert page.locator("#rules tr").count() == 11


def test_report_compares_runs_and_grids(cli, visit, recipe_run, hostile_grid, tmp_path):
    assert cli("report", recipe_run, hostile_grid.folder, "-o", "both").status == 0
    assert "5 runs compared" in visit(tmp_path / "both" / "report.html").inner_text("h1")
    assert "not a run" in cli("report", ".").err
