"""The report of several runs, in a browser."""

import base64
import re
import shutil
from pathlib import Path

import pytest

import relsift

EXAMPLE = Path(relsift.__file__).parent / "example"
LONG = "a-folder-with-a-long-name-as-shared-drives-have/and-another-one-inside-of-it"


@pytest.fixture(scope="module")
def grid(tmp_path_factory):
    """Thirty cells, of which the best come last."""
    thresholds = ",".join(str(n / 10) for n in (9, 8, 7, 6, 1))
    sweep = "pattern.min_support=7,6,5,4,3,1", f"scorer.threshold={thresholds}"
    folder = tmp_path_factory.mktemp("thirty") / "grid"
    return relsift.run(None, "parser=dmv", "pattern=surface", *sweep, multirun=True, output=folder)


@pytest.fixture(scope="module")
def apart(tmp_path_factory):
    """Two runs whose test sets differ, as do the middles of their long paths."""
    folder = tmp_path_factory.mktemp("apart")
    test = (EXAMPLE / "test.jsonl").read_text("utf-8").splitlines(keepends=True)
    for name, lines in (("news", test[:30]), ("wiki", test[30:])):
        data = shutil.copytree(EXAMPLE, folder / LONG / name / LONG)
        (data / "test.jsonl").write_text("".join(lines), "utf-8")
        relsift.run(data, parser="left_branching", pattern="surface", output=folder / name)
    return relsift.report(folder / "news", folder / "wiki", output=folder / "both")


def ranked(comparison):
    scores = dict(zip(comparison.labels, (row["f1"] for row in comparison.table), strict=True))
    return sorted(scores, key=scores.get, reverse=True)


def beyond_the_edge(page):
    """The visible cells that are cut off, or whose text spills into the next."""
    return page.eval_on_selector_all(
        "td, th",
        """cells => cells.filter(cell => cell.offsetParent && (
            cell.getBoundingClientRect().right > innerWidth
            || cell.scrollWidth > cell.clientWidth + 6
        )).map(cell => cell.textContent)""",
    )


def test_back_shows_the_runs_that_the_selectors_name(visit, grid):
    def state():
        values = page.eval_on_selector_all("select, input", "all => all.map(each => each.value)")
        return values, page.inner_text("main")

    page = visit(grid.folder / "report.html")
    first = state()
    page.click("nav a[href='#errors']")
    for select in page.locator("select:visible").all():
        select.select_option(index=select.locator("option").count() - 1)
    page.fill("#search", "$1")
    page.click("[data-sort=support]")
    chosen = state()
    assert chosen != first
    page.goto("about:blank")
    page.go_back()
    page.wait_for_timeout(200)  # A browser restores its forms after loading.
    assert state() == chosen
    page.go_back()
    assert state() == chosen


def test_significance_has_all_thirty_runs_and_the_best_first(visit, grid):
    rows = visit(grid.folder / "report.html").locator("#significance tr").all_text_contents()
    assert [label for row in rows for label in grid.labels if label in row] == ranked(grid)


def test_thirty_runs_are_ranked_and_none_is_left_out(visit, grid):
    page, labels = visit(grid.folder / "report.html"), ranked(grid)
    assert grid.labels.index(labels[0]) >= 16
    for section in ("#scores", "#significance"):
        assert page.locator(f"{section} tbody th").all_text_contents() == labels
    for select in ("#baseline", "#base", "#relations-run", "#rules-run", "#errors-run"):
        assert page.locator(f"{select} option:checked").text_content() == labels[0]


def test_no_two_named_curves_share_a_colour_and_the_others_are_remarked(visit, grid):
    page, labels = visit(grid.folder / "report.html"), ranked(grid)
    source = page.locator("#curves img").first.get_attribute("src")
    plot, legend = base64.b64decode(source.partition(",")[2]).decode().split('id="legend_1"')
    colours = re.findall(r"fill: none;[^\"]*stroke: (#\w+)", legend)
    assert len(set(colours)) == len(colours) == 11
    assert re.findall(r">([^<>]+)</text>", legend) == [*labels[:10], "20 other runs"]
    assert plot.count(f"stroke: {colours[-1]}") == 20
    assert "the others are grey" in page.inner_text("#curves")


def test_the_terminal_ranks_them_too_and_the_table_keeps_the_order_of_the_sweep(cli, grid):
    rows = [line.split() for line in cli("report", grid.folder).out.splitlines() if " ok " in line]
    best_first = sorted((row["f1"] for row in grid.table), reverse=True)
    assert [row[7] for row in rows] == [f"{f1:.3f}" for f1 in best_first]
    assert grid.table[0]["pattern.min_support"] == 7


def test_intervals_and_p_values_are_text_and_the_keyboard_chooses_the_pair(visit, grid):
    page, labels = visit(grid.folder / "report.html", 390), ranked(grid)
    assert page.locator("[title]").count() == 0
    for key, chosen, other in (("End", labels[-1], labels[0]), ("Home", labels[0], labels[-1])):
        page.press("#baseline", key)
        (pair,) = (d for d in grid.differences if {d["first"], d["second"]} == {chosen, other})
        sign = 100 if pair["first"] == other else -100
        low, high = sorted([sign * pair["low"], sign * pair["high"]])
        row = page.locator("#differences tr").nth(labels.index(other))
        assert [text.replace("−", "-") for text in row.locator("td:visible").all_inner_texts()] == [
            f"{sign * pair['difference']:+.1f}",
            f"{low:+.1f} to {high:+.1f}",
            f"{pair['p']:.3f}",
        ]


@pytest.mark.parametrize("width", [390, 768, 1200])
@pytest.mark.parametrize("runs", ["grid", "apart"])
def test_no_column_is_cut_off(visit, request, runs, width):
    page = visit(request.getfixturevalue(runs).folder / "report.html", width)
    assert beyond_the_edge(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_tree_too_wide_for_the_window_says_so_and_scrolls_by_keyboard(visit, grid):
    page = visit(grid.folder / "report.html", 390)
    cue = "box => getComputedStyle(box, '::before').content"
    assert "Scroll sideways" in page.eval_on_selector("#drawing", cue)
    page.press("#drawing", "ArrowRight")
    page.wait_for_timeout(300)
    assert page.eval_on_selector("#drawing", "box => box.scrollLeft") > 0


def test_runs_on_different_test_sets_have_short_labels_and_no_winner(cli, visit, apart):
    page = visit(apart.folder / "report.html")
    assert apart.table[0]["f1"] != apart.table[1]["f1"]
    assert page.locator(".best, #significance").count() == 0
    assert "2 different test sets" in page.inner_text("#scores")
    assert page.locator("#scores tbody th").all_text_contents() == [
        f"left_branching · surface · {name}" for name in ("news", "wiki")
    ]
    assert f"news/{LONG}" in page.inner_text("#settings")
    printed = cli("report", apart.folder).out
    assert "on 2 test sets" in printed
    assert LONG not in printed


def test_the_same_sentences_under_other_labels_are_another_test_set(recipe_run, tmp_path):
    data = shutil.copytree(EXAMPLE, tmp_path / "data")
    test = (data / "test.jsonl").read_text("utf-8")
    (data / "test.jsonl").write_text(test.replace("born_in", "based_in"), "utf-8")
    relsift.run(data, parser="left_branching", pattern="surface", output=tmp_path / "run")
    assert relsift.report(recipe_run, tmp_path / "run").differences == []


def test_runs_of_the_first_release_give_a_whole_report(visit, recipe_run, tmp_path):
    stored = Path(__file__).parents[2] / "released_runs" / "1"
    runs = relsift.report(stored / "general", stored / "graph", recipe_run, output=tmp_path / "r")
    page = visit(tmp_path / "r" / "report.html")
    sections = "scores curves significance trees transfer relations best patterns errors funnel"
    assert page.eval_on_selector_all("section", "all => all.map(s => s.id)") == sections.split()
    assert len(runs.differences) == 3

    general = runs.results[0]
    assert runs.table[0]["patterns"] == len(general.patterns) > general.metrics["funnel"]["kept"]
    for select in ("#rules-run", "#errors-run", "#funnel-run"):
        page.select_option(select, label=runs.labels[0])
    assert f"kept\t{len(general.patterns)}" in page.inner_text("#funnel")
    assert page.locator("#errors li:visible mark.head").count() > 0
    for label in runs.labels[:2]:
        page.select_option("#rules-run", label=label)
        page.fill("#search", "born")
        assert "born" in page.locator("#rules mark:not([class])").all_inner_texts()
