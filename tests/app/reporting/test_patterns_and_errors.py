"""One run's patterns and errors, in a browser."""

import json
import re
import shutil
from pathlib import Path

import pytest

import relsift
from relsift.core import Mention, Sentence
from relsift.plugins.patterns.explain import explain

EXAMPLE = Path(relsift.__file__).parent / "example"
# For every row of every page: the pattern, the example, and the tokens in it that are marked.
ALL_ROWS = """() => {
  const rows = [], next = document.getElementById("next");
  do {
    for (const { cells } of document.querySelectorAll("#rules tr")) {
      const marks = [...cells[5].querySelectorAll("mark:not([class])")].map((mark) => {
        const before = new Range();
        before.setStart(cells[5], 0);
        before.setEndBefore(mark);
        return before.toString().split(" ").length - 1;
      });
      rows.push([cells[1].textContent, cells[5].textContent, marks]);
    }
  } while (!next.disabled && (next.click(), true));
  return rows;
}"""


@pytest.fixture(scope="module")
def general(tmp_path_factory):
    return relsift.run(parser="left_branching", output=tmp_path_factory.mktemp("general") / "run")


def record(text, *relations):
    """Each capitalised word is a mention, and the relations join the first to the last."""
    tokens = text.split()
    mentions = [
        {"start": n, "end": n + 1, "type": "X"}
        for n, word in enumerate(tokens)
        if word[0].isupper()
    ]
    listed = [{"head": 0, "tail": len(mentions) - 1, "type": name} for name in relations]
    return {"tokens": tokens, "entities": mentions, "relations": listed}


def write(path, records):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(json.dumps(each) + "\n" for each in records), "utf-8")


@pytest.mark.parametrize("again", [False, True], ids=["as run", "from its folder"])
def test_an_example_marks_the_tokens_that_explain_gives(visit, general, tmp_path, again):
    sentences = {}
    for line in (EXAMPLE / "train.jsonl").read_text("utf-8").splitlines():
        each = json.loads(line)
        mentions = [Mention(m["start"], m["end"], m["type"]) for m in each["entities"]]
        sentences[" ".join(each["tokens"])] = Sentence(each["tokens"], mentions)

    def expected(pattern, quote):
        if not quote:
            return [pattern, "", []]
        sentence = sentences[text := re.sub(r"\[\$\d |\]", "", quote)]
        before = (re.sub(r"\[\$\d ", "", quote[: quote.index(f"[${n}")]) for n in (1, 2))
        starts = [mention.start for mention in sentence.mentions]
        head, tail = (starts.index(words.count(" ")) for words in before)
        return [
            pattern,
            text,
            explain(pattern, sentence, head, tail, general.model.weights.classes),
        ]

    folder = (
        relsift.report(general.folder, output=tmp_path / "r").folder if again else general.folder
    )
    rows = visit(folder / "report.html").evaluate(ALL_ROWS)
    assert rows == [expected(row["pattern"], row["example"]) for row in general.patterns]
    assert all(any(sign in row[0] and row[2] for row in rows) for sign in ("<", "{", "[", "&&"))


def test_the_best_patterns_are_listed_with_their_words_marked(visit, general):
    page, best = visit(general.folder / "report.html"), general.best_patterns
    shown = page.locator("#best li:has([data-example]) code").all_text_contents()
    assert sorted(shown) == sorted(row["pattern"] for row in best)
    assert "founded" in page.locator("#best mark:not([class])").all_text_contents()


def test_a_graph_pattern_marks_its_path_and_not_the_same_word_elsewhere(visit, tmp_path):
    spans = {"subj_start": 0, "subj_end": 0, "obj_start": 6, "obj_end": 6}
    same = {"subj_type": "X", "obj_type": "X", "relation": "met", **spans}
    tree = {"stanford_head": [6, 3, 1, 3, 6, 0, 6]}
    lines = [
        {"id": str(n), "token": f"A{n} who met friends then met B{n}".split(), **same, **tree}
        for n in range(5)
    ]
    for split in ("train", "dev"):
        write(tmp_path / "data" / f"{split}.jsonl", lines)
    relsift.run(tmp_path / "data", parser="given", pattern="graph", output=tmp_path / "run")
    rows = visit(tmp_path / "run" / "report.html").evaluate(ALL_ROWS)
    assert rows == [["$1 <- met -> $2", "A0 who met friends then met B0", [5]]]


@pytest.mark.parametrize("query", ["born", "across an edge", "[$1", "$1 was"])
def test_a_search_finds_the_rows_that_show_its_text(visit, general, query):
    page = visit(general.folder / "report.html")
    page.select_option("#rules-relation", label="born_in")
    rows = page.evaluate(ALL_ROWS)
    across = " ".join(page.locator("#rules td:last-child:has(mark)").first.inner_text().split()[:5])
    query = across.upper().replace(" ", "  ") if query == "across an edge" else query
    page.fill("#search", query)
    wanted = " ".join(query.lower().split())
    showing = [row for row in rows if wanted in row[0].lower() or wanted in row[1].lower()]
    assert page.evaluate(ALL_ROWS) == showing != rows
    assert bool(showing) == (query != "[$1")


def test_the_number_of_patterns_has_one_meaning(visit, general):
    page, count = visit(general.folder / "report.html"), len(general.patterns)
    assert count > len({row["pattern"] for row in general.patterns})
    assert page.inner_text("#scores tbody td:last-child").strip() == f"{count:,}"
    assert page.inner_text("#shown").endswith(f"of {count:,}")
    assert f"kept\t{count:,}" in page.inner_text("#funnel")
    assert general.metrics["funnel"]["kept"] == count


def test_the_columns_of_the_patterns_are_explained(visit, general):
    page = visit(general.folder / "report.html")
    assert page.locator("#patterns dt").all_inner_texts() == ["weight", "support", "precision"]


def test_a_missed_fact_has_its_cause_and_a_sentence_of_its_own(visit, general, tmp_path):
    missed = ["Ada adores Acme"] * 4 + ["Bo never started Bolt", "Cy joined Cog", "Di runs Dot"]
    too_long = "Ed started " + "and " * 500 + "Egg"
    lines = [record(text, "founder_of") for text in (*missed, too_long, "Flo started Fig")]
    write(tmp_path / "data.jsonl", lines)
    rules = [
        ("founder_of", "$1 ** started $2", 30),
        ("founder_of", "$1 never * $2", -60),
        ("founder_of", "$1 never started $2", -50),
        ("founder_of", "$1 joined|runs $2", 0.001),
        ("author_of", "$1 runs $2", 30),
    ]
    patterns = shutil.copytree(general.folder / "model", tmp_path / "model") / "patterns.tsv"
    header, *rows = patterns.read_text("utf-8").splitlines()
    cells = (dict(zip(("relation", "pattern", "weight"), rule, strict=True)) for rule in rules)
    added = ["\t".join(str(row.get(name, "")) for name in header.split("\t")) for row in cells]
    patterns.write_text("\n".join([header, *(r for r in rows if "$1" not in r), *added]), "utf-8")
    relsift.score(patterns, tmp_path / "data.jsonl", output=tmp_path / "run")

    page = visit(tmp_path / "run" / "report.html")
    said = page.inner_text("#errors")
    assert (said.count("Ada adores Acme"), "No pattern fired." in said) == (1, True)
    shown = {
        item.locator("[data-example]").inner_text(): item.locator(".note").inner_text()
        for item in page.locator("#errors li").all()
    }
    assert len(shown) == page.locator("#errors li").count() == 5
    assert shown["Ada adores Acme"] == "No pattern fired."
    assert shown["Bo never started Bolt"] == "A veto fired: $1 never * $2"
    assert shown["Cy joined Cog"].startswith("The score fell short")
    assert shown["Di runs Dot"].endswith("For founder_of, another relation scored higher.")
    assert shown[too_long] == "The arguments were never paired."
    assert "7 missed founder_of no pattern fired: 4" in page.inner_text("#errors summary")
