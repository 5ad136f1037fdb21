"""The facts of thirty articles in each format, scored against those of their plain text.

    python benchmarks/formats.py [--dev] [--model RUN] [--keep DIR]

The files are saved by pandoc, LibreOffice, LuaLaTeX, Chromium, pandas and Arrow, so it needs those.
The heuristics are chosen with `--dev`. A fact counts once for each file or record.
"""

import argparse
import html
import json
import re
import subprocess
import tempfile
import textwrap
from pathlib import Path

import pandas as pd
from documents import key, learn
from harness import DATA, table

import relsift
from relsift.core import Source

WIKI = DATA / "documents" / "wiki"
NAME = re.compile(r"\b[A-Z][a-z]+(?: [A-Z][a-z]+)+")
PAGE = """<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Reader</title>
<style>@media print {{ nav, aside, footer {{ display: none }}
main {{ columns: 2; text-align: justify; font-size: 18pt }} }}</style>
<script>var s = "Ada Lovelace was born in London.";</script></head><body>
<nav><a href="/">Home</a> <a href="/a">Alan Turing was born in London</a></nav>
<main>{}</main><aside>Grace Hopper was born in New York.</aside>
<footer>Charles Babbage died in 1871.</footer></body></html>"""
LATEX = r"""\documentclass[twocolumn,12pt]{article}
\usepackage[paperwidth=15cm,paperheight=11cm,margin=1.8cm]{geometry}
\usepackage{fontspec}\setmainfont{DejaVu Serif}[Scale=0.8]\pagestyle{myheadings}
\markright{Journal of Collected Articles}\hyphenpenalty=0\pretolerance=-1\sloppy
\begin{document}
%s
\end{document}"""
WRITER = """<?xml version="1.0" encoding="UTF-8"?>
<office:document office:mimetype="application/vnd.oasis.opendocument.text" {}>
<office:styles><style:default-style style:family="paragraph">
<style:paragraph-properties fo:text-align="justify"/><style:text-properties fo:font-size="12pt"
 fo:language="en" fo:country="US" fo:hyphenate="true"/></style:default-style></office:styles>
<office:automatic-styles><style:page-layout style:name="p"><style:page-layout-properties
 fo:page-width="15cm" fo:page-height="11cm" fo:margin="1.5cm">
<style:columns fo:column-count="2" fo:column-gap="0.5cm"/></style:page-layout-properties>
<style:header-style><style:header-footer-properties fo:margin-bottom="0.5cm"/></style:header-style>
<style:footer-style><style:header-footer-properties fo:margin-top="0.5cm"/></style:footer-style>
</style:page-layout></office:automatic-styles>
<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="p">
<style:header><text:p>Journal of Collected Articles</text:p></style:header>
<style:footer><text:p>Page <text:page-number/></text:p></style:footer>
</style:master-page></office:master-styles>
<office:body><office:text><text:p>{}</text:p></office:text></office:body></office:document>"""
SPACES = {"office": "office", "style": "style", "text": "text", "fo": "xsl-fo-compatible"}


def call(*command):
    subprocess.run(list(map(str, command)), check=True, capture_output=True)


def save(articles, root):
    """Save the articles in every format, and give each one's folder or file."""

    def folder(name, ending="", content=None):
        (root / name).mkdir(parents=True, exist_ok=True)
        for id, text in articles.items() if content else ():
            (root / name / f"{id}.{ending}").write_text(content(text), "utf-8")
        return root / name

    def office(name, ending, files, *options):
        profile = f"-env:UserInstallation={(root / 'profile').resolve().as_uri()}"
        call("soffice", profile, *options, "--convert-to", ending, "--outdir", folder(name), *files)
        return root / name

    def pandoc(name, ending, *options):
        for file in linked.iterdir():
            call("pandoc", file, "-o", folder(name) / f"{file.stem}.{ending}", *options)
        return root / name

    def with_links(text):
        link = r'<a href="https://example.org/wiki/A_(b)"><b>\g<0></b></a>'
        return f"<p>{NAME.sub(link, html.escape(text, quote=False))}</p>"

    def latex(text):
        return LATEX % re.sub(r"[#$%&_{}^~\\]", lambda sign: rf"\char{ord(sign[0])}{{}}", text)

    def writer(text):
        urn = "urn:oasis:names:tc:opendocument:xmlns"
        spaces = " ".join(f'xmlns:{name}="{urn}:{space}:1.0"' for name, space in SPACES.items())
        return WRITER.format(spaces, html.escape(text))

    linked = folder("linked", "html", with_links)
    web = folder("web", "html", lambda text: PAGE.format(with_links(text)))
    columns = list(folder("fodt", "fodt", writer).iterdir())
    yield "plain text", folder("text", "txt", str)
    yield "Markdown with links (pandoc)", pandoc("md", "md", "-t", "gfm")
    yield "DOCX (pandoc)", (docx := pandoc("docx", "docx"))
    yield "DOCX in two columns (LibreOffice)", office("docx2", "docx", columns)
    yield "HTML (LibreOffice)", office("html", "html", list(docx.iterdir()))
    yield "HTML with menus and scripts (a template)", web
    yield "PDF (LibreOffice)", office("pdf", "pdf", list(docx.iterdir()))
    yield "PDF in two columns, hyphenated (LibreOffice)", office("pdf2", "pdf", columns)
    for file in list(folder("tex", "tex", latex).iterdir()):
        call("lualatex", "-interaction=batchmode", f"-output-directory={root / 'tex'}", file)
        file.with_suffix(".pdf").replace(folder("latex") / f"{file.stem}.pdf")
    yield "PDF in two columns, hyphenated (LuaLaTeX)", root / "latex"
    for file in web.iterdir():
        target = f"--print-to-pdf={folder('printed') / file.stem}.pdf"
        call("chromium", "--headless", "--no-sandbox", target, file.resolve().as_uri())
    yield "PDF in two columns (Chromium)", root / "printed"

    frame, tables = pd.DataFrame(articles.items(), columns=["id", "story"]), folder("tables")
    frame.to_csv(tables / "a.csv", index=False)
    frame.to_csv(tables / "a.tsv", index=False, sep="\t")
    frame.to_json(tables / "a.jsonl", orient="records", lines=True)
    frame.to_parquet(tables / "a.parquet")
    for ending in ("csv", "tsv", "jsonl", "parquet"):
        yield f".{ending} (pandas)", tables / f"a.{ending}"
    office("tables", "xlsx", [tables / "a.csv"], "--infilter=CSV:44,34,76")  # commas, in UTF-8
    yield ".xlsx (LibreOffice)", tables / "a.xlsx"
    yield from save_as_pubmed(articles, tables)


def save_as_pubmed(articles, folder):
    """Only PubMed writes these, so they come from templates."""
    xml, medline, plain = [], [], []
    for number, (id, text) in enumerate(articles.items(), 1):
        abstract = f"<Abstract><AbstractText>{html.escape(text)}</AbstractText></Abstract>"
        xml.append(f"<PubmedArticle><PMID>{id}</PMID>{abstract}</PubmedArticle>")
        indents = {"initial_indent": "AB  - ", "subsequent_indent": " " * 6}
        medline.append(f"PMID- {id}\n{textwrap.fill(text, 88, break_on_hyphens=False, **indents)}")
        head = f"{number}. J Art. 2020 Jan;1:1.\n\nAn article.\n\nRoe J(1)."
        plain.append(f"{head}\n\n{textwrap.fill(text, 80)}\n\nPMID: {id}")
    xml = ["<PubmedArticleSet>", *xml, "</PubmedArticleSet>"]
    for name, records in {"XML": xml, "MEDLINE": medline, "abstracts": plain}.items():
        (folder / name).write_text("\n\n".join(records), "utf-8")
        yield f"PubMed's {name} (a template)", folder / name


def facts(model, path):
    return {
        (
            Path(found.source).stem,
            found.relation,
            *(key(argument.name or argument.text) for argument in (found.head, found.tail)),
        )
        for found in relsift.extract(model, path)
    }


def rows(model, split, root):
    lines = [line for _, line in Source(WIKI / f"{split}.jsonl.gz").lines()][:30]
    articles = {str(n): json.loads(line)["text"] for n, line in enumerate(lines, 1)}
    expected = None
    for name, path in save(articles, root):
        found = facts(model, path)
        expected = expected or found
        yield name, len(found), f"{200 * len(found & expected) / (len(found) + len(expected)):.1f}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dev", action="store_const", const="dev", default="test", dest="split")
    parser.add_argument("--model", help="default: one is learned from the table of wiki's facts")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the files")
    chosen = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        model = chosen.model or learn(WIKI, "facts", [])
        table(("format", "facts", "F1"), rows(model, chosen.split, chosen.keep or Path(scratch)))
