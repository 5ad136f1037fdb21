import sys
from zipfile import ZipFile

import pytest

from relsift.core import Sentence, UserError, corpus_of
from relsift.core.data.tagsets import UNIVERSAL
from relsift.plugins.parsers.malt.jar import MaltJar
from relsift.plugins.parsers.malt.settings import MaltJarSettings

# Stands in for Java: it attaches determiners to the next word, and leaves the rest as roots.
JAVA = f"""#!{sys.executable}
import pathlib, sys
option = dict(zip(sys.argv[1::2], sys.argv[2::2]))
assert pathlib.Path(option["-jar"]).read_text() == "jar", "Invalid or corrupt jarfile"
assert pathlib.Path(option["-c"] + ".mco").exists()
with open(option["-o"], "w", encoding="utf-8") as out:
    for line in open(option["-i"], encoding="utf-8"):
        row = line.split("\\t")
        if len(row) == 10:
            row[6:8] = (str(int(row[0]) + 1), "det") if row[4] == "DET" else ("0", "ROOT")
        out.write("\\t".join(row))
"""


@pytest.fixture
def parser(tmp_path, monkeypatch):
    (tmp_path / "java").write_text(JAVA)
    (tmp_path / "java").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("RELSIFT_CACHE", str(tmp_path / "cache"))
    jar, model = tmp_path / "malt parser.jar", tmp_path / "renamed (1).mco"
    jar.write_text("jar")
    with ZipFile(model, "w") as archive:
        tags = "".join(f"{number}\t{tag}\n" for number, tag in enumerate(UNIVERSAL))
        archive.writestr("toy/symboltables.sym", f"\tID\n\nCPOSTAG\n1\tN\n\nPOSTAG\n{tags}\n")
        archive.writestr("toy/NivreEager.xml", "<feature>InputColumn(POSTAG, Stack[0])</feature>")
    return MaltJar(MaltJarSettings(jar, model))


def parse(parser, tags=("DET", "NOUN", "VERB")):
    corpus = corpus_of([Sentence(["the", "café", "closed"], tags=tags)])
    parser.fit(corpus, 0)
    return parser.parse(corpus)


@pytest.mark.parametrize("tags", [("DET", "NOUN", "VERB"), ("DT", "NN", "VBD")])
def test_a_forest_becomes_a_tree(parser, tags):
    trees = parse(parser, tags)
    assert (trees.head.tolist(), trees.deprel.tolist()) == ([2, 0, 2], ["det", "root", "dep"])


def test_foreign_tags_are_refused(parser):
    with pytest.raises(UserError, match="tagger=english"):
        parse(parser, ["C1", "C2", "C3"])


def test_a_jar_that_only_a_saved_model_names_is_not_run(parser):
    with pytest.raises(UserError, match="If you trust"):
        parser.parse(corpus_of([Sentence(["a"], tags=["X"])]))


@pytest.mark.parametrize(
    ("file", "problem"), [("malt parser.jar", "corrupt"), ("renamed (1).mco", "not a MaltParser")]
)
def test_a_wrong_file_is_explained(parser, tmp_path, file, problem):
    (tmp_path / file).write_text("something else")
    with pytest.raises(UserError, match=problem):
        parse(parser)


def test_what_is_missing_is_named(parser, tmp_path):
    (tmp_path / "java").unlink()
    with pytest.raises(UserError, match="Install Java"):
        parse(parser)
    with pytest.raises(UserError, match=r"parser\.jar=PATH"):
        MaltJar(MaltJarSettings())


def test_an_approval_counts_only_where_no_one_else_could_have_left_it(parser, tmp_path):
    parse(parser)
    saved, corpus = MaltJar(parser.settings), corpus_of([Sentence(["a"], tags=["X"])])
    assert saved.parse(corpus).head.tolist() == [0]
    (tmp_path / "cache/jars").chmod(0o777)
    with pytest.raises(UserError, match="If you trust"):
        saved.parse(corpus)
    assert parser.parse(corpus).head.tolist() == [0]
