import random
import textwrap

import pytest

from relsift.core import Unreadable

SAMPLE = "the old Danish firm was founded by Ada Lovelace in London and later sold to Acme"


def column(lines, x, top=700):
    return [(x, top - 12 * row, line) for row, line in enumerate(lines)]


def prose(seed, words):
    rng = random.Random(seed)
    return " ".join(["Then", *rng.choices(SAMPLE.split(), k=words), "works."])


@pytest.mark.parametrize("seed", range(12))
def test_columns_are_read_in_order_however_the_file_has_them(passages, pdf_of, seed):
    count, text = 2 + seed % 2, prose(seed, 400)
    lines, pages = textwrap.wrap(text, 72 // count), []
    for number, first in enumerate(range(0, len(lines), 9 * count), 1):
        columns = [
            column(lines[first + 9 * at :][:9], 50 + at * 500 // count) for at in range(count)
        ]
        body = [line for each in (columns[::-1] if seed % 3 == 1 else columns) for line in each]
        if seed % 3 == 2:  # row by row
            body.sort(key=lambda line: -line[1])
        pages.append(
            [(50, 760, f"Journal of Firms 12, {number + 40}"), *body, (290, 40, str(number))]
        )
    rows = passages("a.pdf", pdf_of(*pages))
    assert [each.replace("\f", " ") for each in rows.text] == [text]
    assert rows.text[0].count("\f") == len(pages) - 1


def test_a_title_stands_alone_and_a_footnote_does_not_interrupt(passages, pdf_of):
    lines = textwrap.wrap(text := prose(1, 90), 36)
    page = [(120, 740, "A History of the Firms of London", 16), *column(lines[:7], 50)]
    page += [(50, 590, "This work was paid for by Acme.", 7), *column(lines[7:], 310)]
    title, body, note = passages("a.pdf", pdf_of(page)).text
    assert (title, body, note) == (page[0][2], text, "This work was paid for by Acme.")


def test_a_divided_word_is_joined_and_a_compound_keeps_its_hyphen(passages, pdf_of):
    lines = [
        "The firm moved its seat to Copen-",
        "hagen, where Ada's younger half-",
        "brother ran the Leeds-based Zorp-",
        "ling works and the new Qua-",
        "xil plant, which is now Qua-xil.",
    ]
    assert passages("a.pdf", pdf_of(column(lines, 50))).text.tolist() == [
        "The firm moved its seat to Copenhagen, where Ada's younger half-brother ran the "
        "Leeds-based Zorpling works and the new Qua-xil plant, which is now Qua-xil."
    ]


def test_sentences_that_pages_repeat_with_other_dates_are_no_running_heads(passages, pdf_of):
    pages = [[(50, 700, f"Ada was born in {year}.")] for year in (1815, 1816)]
    rows = passages("a.pdf", pdf_of(*pages))
    assert (rows.text.tolist(), rows.page.tolist()) == ([p[0][2] for p in pages], [1, 2])


@pytest.mark.parametrize("words", [12, 90])
def test_a_text_that_is_on_every_page_is_no_running_head(passages, pdf_of, words):
    page = column(textwrap.wrap(text := prose(2, words), 40), 50)
    pages = [[*page, (290, 40, f"- {number} -")] for number in range(1, 5)]
    assert passages("a.pdf", pdf_of(*pages)).text.tolist() == [text] * 4


def test_what_cannot_be_read_is_named(passages, pdf_of, caplog):
    page = column(textwrap.wrap(prose(0, 60), 60), 50)
    faults = {"scanned": pdf_of("picture"), "locked": pdf_of(page, locked=True)}
    for cause, data in {**faults, "damaged": b"%PDF-1.4\nno"}.items():
        with pytest.raises(Unreadable, match=f"a.pdf: this PDF is {cause}"):
            passages("a.pdf", data)
    assert len(passages("a.pdf", pdf_of(page, "picture"))) == 1
    assert "scanned or pictures, and have no text: 2" in caplog.text
