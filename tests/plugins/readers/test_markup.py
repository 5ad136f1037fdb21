"""Word, HTML, Markdown and PubMed."""

import gzip

import pytest

from relsift.core import Unreadable, UserError
from relsift.core.data.text import MARKUP
from relsift.core.io import sources
from relsift.core.io.inputs import Inputs

ADA = "Ada Lovelace was born in London."


def run(text, style=""):
    return f"<w:r><w:rPr>{style}</w:rPr><w:t>{text}</w:t></w:r>"


def test_word_is_read_with_its_changes_accepted(passages, docx_of):
    changed = f"<w:del>{run('Paris')}</w:del><w:ins>{run('London')}</w:ins>"
    mark = run("12", '<w:vertAlign w:val="superscript"/>')
    link = f"<w:hyperlink>{run('Ada Love')}{run('lace')}</w:hyperlink>"
    box = f"<w:txbxContent><w:p>{run('Boxed.')}</w:p></w:txbxContent>"
    body = f"<w:p>{link}{run(' not', '<w:vanish/>')}{run(' was born in ')}{changed}{mark}</w:p>"
    body += f"<w:p><w:r><w:Choice>{box}</w:Choice><w:Fallback>{box}</w:Fallback></w:r></w:p>"
    body += f"<w:tbl><w:tr><w:tc><w:p>{run('A cell')}</w:p></w:tc></w:tr></w:tbl>"
    data = docx_of(body, footnotes=f"<w:p>{run('A note.')}</w:p>", header1=f"<w:p>{run('X')}</w:p>")
    expected = ["Ada Lovelace was born in London¹²", "Boxed.", "A cell", "A note."]
    assert passages("a.docx", data).text.tolist() == expected
    assert passages("no ending.gz", gzip.compress(data)).text.tolist() == expected


def test_no_entity_is_resolved(passages, docx_of, tmp_path):
    (secret := tmp_path / "secret").write_text("swordfish")
    entities = f'<!DOCTYPE x [<!ENTITY out SYSTEM "{secret.as_uri()}"><!ENTITY in "swordfish">]>'
    text = f"{ADA}&out;&in;"
    article = f"<PubmedArticle><PMID>1</PMID><ArticleTitle>{text}</ArticleTitle></PubmedArticle>"
    files = {
        "a.docx": docx_of(f"<w:p>{run(text)}</w:p>", entities),
        "a.xml": f"{entities}<PubmedArticleSet>{article}</PubmedArticleSet>",
    }
    for name, content in files.items():
        assert passages(name, content).text.tolist() == [ADA]


def test_limits_and_damage_are_named(passages, docx_of):
    faults = [
        ("a.docx", docx_of(" " * (40 << 20)), "unzips to over 100 times"),
        ("a.docx", docx_of("<w:p>" * 300 + "</w:p>" * 300), "nested over 256"),
        ("a.docx", docx_of("<w:p>"), "damaged XML"),
        ("a.docx", docx_of("")[:-30], "damaged .docx"),
        ("a.docx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "locked with a password"),
        ("a.html", "<div>" * 3000 + ADA, "nested over 2048"),
        ("a.md", ">" * 200 + ADA, "nested over 100"),
    ]
    for name, content, cause in faults:
        with pytest.raises(Unreadable, match=cause):
            passages(name, content)


def test_a_web_page_gives_its_article(passages):
    page = """<!DOCTYPE html><html><head><title>Title</title><style>p {}</style></head>
    <body class="has-sidebar"><header>The site of all sites.</header>
    <ul><li><a href="/">Home</a><li><a href="/b">Bob was born in Bath</a></ul>
    <div class="cookieBanner">We use cookies.</div><div class="content sidebar-left"><h1>Ada</h1>
    <p><a href="/ada">Ada <b>Love</b>lace</a> was
       born in <a class="reference" href="/l">London</a>.<sup><a href="#n">[a]</a></sup>
    <script>Bob was born in Bath.</script><span style="display: none">Not so.</span>
    <p>AT&amp;T<br>Bell Labs<table><tr><td>One<td>Two</table></div>
    <aside>Bob was born in Bath.</aside><div id="comments">Bob was born in Bath.</div>
    </body></html><p>After the end."""
    expected = ["Ada", ADA, "AT&T", "Bell Labs", "One", "Two", "After the end."]
    assert passages("saved", page).text.tolist() == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "koi8-r"])
def test_a_page_may_name_its_encoding(passages, encoding):
    page = '<html><meta charset="koi8-r"><p>Ада родилась в Лондоне.</p>'
    assert passages("a.html", page.encode(encoding)).text.tolist() == ["Ада родилась в Лондоне."]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_markdown_loses_its_markup_and_keeps_its_offsets(passages, line_end):
    text = """---
title: Bob was born in Bath.
---
# A *short* life

[**Ada** Lovelace](https://example.org/Ada_(x).was "born") was ~~not~~born[^1]
in [London][l]. ![London](a.png)AT&amp;T\\_1

```
Bob was born in Bath.
```
> - One `item`
> - Two<!-- no -->

| Left | Right |
|---|---|
| a | <b>a</b> |

[l]: https://example.org/London
""".replace("\n", line_end)
    rows = passages("a.md", text)
    assert [" ".join(each.replace(MARKUP, "").split()) for each in rows.text] == [
        *["A short life", f"{ADA} AT&T_1", "One item", "Two", "Left", "Right", "a", "a"]
    ]
    for start, passage in zip(rows.start_char, rows.text, strict=True):
        pairs = zip(passage, text[start:].replace("\\_", "__"), strict=False)
        assert all(shown in (written, MARKUP) for shown, written in pairs)


EXPORTS = {
    "a.xml": """<?xml version="1.0"?><PubmedArticleSet><PubmedArticle><PMID>11</PMID>
<ArticleTitle>On <i>heparin</i>.</ArticleTitle><Abstract><AbstractText>Heparin-induced bleeding is
common.</AbstractText><CopyrightInformation>© Acme</CopyrightInformation></Abstract>
<CommentsCorrections><PMID>99</PMID></CommentsCorrections></PubmedArticle>
<PubmedArticle><PMID>12</PMID><ArticleTitle>A letter.</ArticleTitle></PubmedArticle>
</PubmedArticleSet>""",
    "a.nbib": """PMID- 11
TI  - On heparin.
AB  - Heparin-induced bleeding
      is common.
AD  - Acme, London,
      England.

PMID- 12
TI  - A letter.
""",
    "a.txt": """
1. J Drugs. 2020 Jan;1(2):3-4. doi: 10.1/x.

On heparin.

Roe JA(1), van der Poe E(1).

Author information:
(1)Acme, London.

Heparin-
induced bleeding is common.

© 2020 Acme.

DOI: 10.1/x
PMID: 11 [Indexed for MEDLINE]

Conflict of interest statement: None.


2. J Drugs. 2021;2:5.

A letter.

[No authors listed]

PMID: 12
""",
}


@pytest.mark.parametrize("name", EXPORTS)
def test_pubmed_gives_titles_and_abstracts(passages, name):
    rows = passages(name, EXPORTS[name])
    assert rows.text.tolist() == ["On heparin.\n\nHeparin-induced bleeding is common.", "A letter."]
    assert (rows.source.tolist(), rows.row.tolist()) == (["11", "12"], [1, 2])


def test_what_is_left_out_is_counted_once(tmp_path, docx_of, pdf_of):
    article = f"<h1>Ada</h1><p>{ADA * 1600}" * 70  # in several batches
    hidden = run("No.", "<w:vanish/>")
    files = {
        "a.html": f"<nav><p>Home<p>Help</nav><script>go()</script><svg></svg><main>{article}",
        "a.md": f"---\na: b\n---\n{ADA}\n\n```\ngo()\n```\n\n    go()\n\n<pre>go()</pre>",
        "a.docx": docx_of(f"<w:p>{run(ADA)}{hidden}</w:p><w:p>{run(ADA)}</w:p>"),
        "a.pdf": pdf_of(*([(50, 700, ADA), (290, 40, number)] for number in "12")),
    }
    counts = []
    for name, content in files.items():
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        counts += Inputs([tmp_path / name]).read().skipped.values()
    assert counts == [3, 4, 1, 2]


def test_a_part_that_is_filed_among_the_pictures_has_its_limit_too(passages, docx_of):
    with pytest.raises(Unreadable, match="unzips to over 100 times"):
        passages("a.docx", docx_of("", **{"media/text": " " * (40 << 20)}))


@pytest.mark.parametrize("name", ["a.html", "a.md"])
def test_a_file_that_is_read_whole_has_its_limit(passages, monkeypatch, name):
    monkeypatch.setattr(sources, "MAX_WHOLE_BYTES", 1000)
    with pytest.raises(UserError, match="is read whole, up to"):
        passages(name, ADA * 100)


def test_a_page_needs_no_body_tag(passages):
    page = f"<!DOCTYPE html><title>Title</title><article><p>{ADA}</p></article>"
    assert passages("a.html", page).text.tolist() == [ADA]
