"""The page in Chromium, with the server as the command starts it."""

import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import relsift
from relsift.plugins.shared.answers import read_answers

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)

MARKUP = "Ada King <img src=x onerror=alert(1)> 😀 was born in Paris & <b>London</b>."


@pytest.fixture
def serve(run):
    """Starts `relsift review`, and gives the process and its address."""
    servers = []

    def start(*arguments):
        command = [sys.executable, "-m", "relsift", "review", *map(str, arguments), "--no-browser"]
        servers.append(server := subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
        return server, next(
            found[0] for line in server.stderr if (found := re.search(r"http://\S+", line))
        )

    yield start
    for server in servers:
        server.kill()
        server.communicate()


@pytest.fixture
def visit(browser):
    """Opens an address, and fails the test on a script's error or a request to anywhere else."""
    trouble, pages = [], []

    def open_page(url, width=1200):
        pages.append(page := browser.new_page(viewport={"width": width, "height": 800}))
        page.set_default_timeout(30_000)
        page.on("pageerror", trouble.append)
        page.on("dialog", trouble.append)
        page.on(
            "console", lambda said: "Content Security" in said.text and trouble.append(said.text)
        )
        page.on(
            "request", lambda request: request.url.startswith(url) or trouble.append(request.url)
        )
        page.goto(url)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not trouble


def press(page, key):
    """Answer, and wait for the next question."""
    card = page.locator(".question")
    expect(card.locator(".asked")).to_be_visible()
    expect(card).to_have_attribute("aria-busy", "false")
    before = card.inner_text()
    page.keyboard.press(key)
    expect(card).not_to_have_text(before, use_inner_text=True)
    return before


def click(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()


def answers(kind, folder="out"):
    return [each for each in read_answers(Path(folder, "answers.tsv")) if each.kind == kind]


def test_all_four_parts_through_a_kill_of_the_server(run, serve, visit):
    server, url = serve(run)
    page = visit(url)

    for key in "yn":
        press(page, key)
    skipped = press(page, "s")
    press(page, "u")
    assert page.locator(".question").inner_text() == skipped
    assert [each.verdict for each in answers("sentence")] == ["yes", "no"]
    expect(page.locator(".changed")).to_contain_text("gained")
    page.keyboard.press("d")
    expect(page.locator("dialog .here")).to_have_text(
        page.locator(".question .sentence").inner_text()
    )
    page.keyboard.press("Escape")

    click(page, "Facts", "link")
    page.get_by_label("Search").fill("galileo pisa")
    expect(page.locator(".fact")).to_have_count(1)
    click(page, "Galileo")
    expect(page.locator(".mention").first).to_contain_text("$1 was born in $2")
    click(page, "wrong")
    expect(page.get_by_text("No fact fits")).to_be_visible()
    page.get_by_label("Search").fill("")
    count = page.locator(".slider", has_text="capital_of").locator(".count")
    before = count.inner_text()
    page.get_by_label("Threshold of capital_of").fill("0.95")
    expect(count).not_to_have_text(before)
    page.locator("th.head button").click()
    expect(page.locator(".opener").first).to_have_text(re.compile("^A"))

    click(page, "Patterns", "link")
    expect(page.locator(".best code").first).to_contain_text("$2")
    click(page, "Add a pattern")
    page.get_by_label("Pattern", exact=True).fill("$1 {nuber} $2")
    expect(page.locator("dialog .failure")).to_contain_text("means nothing here")
    page.get_by_label("Pattern", exact=True).fill("$1 took off from $2")
    expect(page.locator(".outcome .gained")).to_contain_text("Amelia Earhart")
    click(page, "Save")
    expect(page.locator(".own")).to_contain_text("took off")
    click(page, "Veto")
    expect(page.locator(".outcome .lost li").first).to_be_visible()
    page.keyboard.press("Escape")

    click(page, "Trust", "link")
    page.get_by_label("Relation").select_option("founder_of")
    expect(page.locator(".question .cause")).to_have_text("founder_of")
    for key in "yyyn":
        press(page, key)
    server.kill()
    expect(page.locator("#trouble")).to_contain_text("does not answer")

    server, url = serve(run)
    page = visit(url)
    expect(page.locator(".changed")).to_contain_text("learned from 3 answers")
    click(page, "Trust", "link")
    expect(page.locator(".precision tr", has_text="founder_of")).to_contain_text("75%")
    click(page, "Facts", "link")
    with page.expect_download() as download:
        click(page, "TSV", "link")
    table = download.value.path().read_text()
    assert (
        "Amelia Earhart\tborn_in\tNewfoundland" in table and "Galileo\tborn_in\tPisa" not in table
    )
    click(page, "Finish")
    expect(page.get_by_text("The model is written")).to_be_visible()
    assert server.wait(60) == 0
    heads = {each.head.text for each in relsift.extract(run, "news") if each.relation == "born_in"}
    assert "Amelia Earhart" in heads and "Galileo" not in heads


def test_from_nothing_on_a_phone_with_two_tabs(serve, visit):
    Path("docs").mkdir()
    Path("docs/a.txt").write_text(
        f"{MARKUP} Niels Bohr was born in Copenhagen. The poet ee cummings hails from Cambridge."
    )
    server, url = serve("--data", "docs", "-o", "new", "pattern.paths=false")
    page = visit(url, width=390)

    def fits():
        assert page.evaluate("document.documentElement.scrollWidth") <= 390

    page.get_by_label("Name", exact=True).fill("<i>born</i>")
    page.get_by_label("Type of the tail").select_option("place")
    page.get_by_label("How a sentence").fill("was born in")
    click(page, "Add the relation")
    expect(page.locator("form .failure")).to_contain_text("$1 and $2 once each")
    fits()
    page.get_by_label("How a sentence").fill("$1 was born in $2")
    click(page, "Add the relation")
    expect(page.locator(".question .cause")).to_have_text("<i>born</i>")

    other = visit(url)
    expect(other.locator(".asked")).to_have_text(page.locator(".asked").text_content())
    for tab in (page, other):
        press(tab, "y")
    assert len(answers("sentence", "new")) == 1
    fits()

    click(page, "Document")
    expect(page.locator("dialog .sentence").first).to_have_text(MARKUP)
    page.locator("dialog .sentence", has_text="cummings").click()
    for word in ("ee", "cummings", "Cambridge"):
        click(page, word)
    fits()
    click(page, "Save as a fact")
    click(page, "Facts", "link")
    expect(page.locator(".fact", has_text="ee cummings")).to_contain_text("Cambridge")
    assert [(x.head, x.head_type) for x in answers("name", "new")] == [("ee cummings", "person")]
    fits()

    click(page, "Patterns", "link")
    expect(page.locator("#status")).to_have_text("All saved")
    click(page, "Start from a sentence")
    page.get_by_label("With the words").fill("Hails")
    page.locator("dialog .sentence").click()
    for word in ("ee", "Cambridge"):
        click(page, word)
    click(page, "Offer a pattern")
    expect(page.get_by_label("Pattern", exact=True)).to_have_value("$1 hails from $2")
    click(page, "Save")
    expect(page.locator(".own")).to_contain_text("hails")
    fits()
    assert not page.locator("main img, main b, main i").count()

    server.send_signal(signal.SIGINT)
    assert server.wait(60) == 0
    assert relsift.extract("new", text="Marie Curie hails from Warsaw.")


def test_a_further_phrase_leaves_a_relations_types_as_they_are(run, serve, visit):
    page = visit(serve(run)[1])
    click(page, "Relations", "link")
    described = page.locator(".described", has_text="based_in")
    types = described.locator(".row .note").inner_text().partition("·")[0]
    page.get_by_label("Name", exact=True).fill("based_in")
    page.get_by_label("How a sentence").fill("$1 sits in $2")
    click(page, "Add the relation")
    expect(described).to_contain_text("sits in")
    assert described.locator(".row .note").inner_text().partition("·")[0] == types
