"""Speed on en_ewt: python benchmarks/malt.py [path/to/maltparser-1.9.2.jar]

Peers: MaltParser (if its jar is given), NLTK's tagger, and udapi (pip install udapi) for CoNLL-U.
Training is timed as a whole command. Parsing is timed once started: on both sides, the time for one
copy of the test set is subtracted from that for eleven. Both read and write CoNLL-U.
"""

import gzip
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import DATA, compare, seconds
from nltk.tag import PerceptronTagger
from udapi.core.document import Document

import relsift
from relsift.core import sentences_of
from relsift.core.io.inputs import Inputs
from relsift.plugins.annotators.tags.taggers import EnglishTagger

COPIES = 10


def words_only(split):
    text = gzip.decompress((DATA / f"treebanks/en_ewt/{split}.conllu.gz").read_bytes()).decode()
    return re.sub(r"(?m)^(#|\d+[-.]).*\n", "", text)


def against_maltparser(jar, folder):
    def run(*command):
        subprocess.run(command, cwd=folder, check=True, capture_output=True)

    def java(mode, file):
        options = "-c", "ewt", "-if", "conllu", "-m", mode, "-i", file, "-o", "out"
        return seconds(lambda: run("java", "-jar", jar, *options), repeats=1)

    def malt(file):
        options = {"model": folder / "ours", "output": folder / "out"}
        return seconds(lambda: relsift.parse(folder / file, **options))

    command = sys.executable, "-m", "relsift", "parse", "parser=malt", "cache=false", "one.conllu"
    ours = seconds(lambda: run(*command, "--train", "train.conllu", "--save", "ours"), repeats=2)
    yield "train (ours with a tagger)", "MaltParser", java("learn", "train.conllu"), ours
    theirs = java("parse", "more.conllu") - java("parse", "one.conllu")
    ours = malt("more.conllu") - malt("one.conllu")
    yield f"parse {COPIES} copies of test", "MaltParser", theirs, ours


def rows(folder):
    test, train = words_only("test"), folder / "train.conllu"
    train.write_text(words_only("train"), "utf-8")
    for name, copies in {"one": 1, "more": COPIES + 1}.items():
        (folder / f"{name}.conllu").write_text(test * copies, "utf-8")

    corpus, nltk = Inputs([train]).read(), PerceptronTagger()
    sentences = [sentence.forms for sentence in sentences_of(corpus)]
    theirs = seconds(lambda: nltk.tag_sents(sentences), repeats=1)
    ours = seconds(lambda: EnglishTagger().annotate(corpus))
    yield f"tag {len(corpus.tokens):,} words", "NLTK", theirs, ours
    yield "read them", "udapi", seconds(lambda: Document(str(train))), seconds(Inputs([train]).read)
    if len(sys.argv) > 1:
        yield from against_maltparser(Path(sys.argv[1]).resolve(), folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        compare(rows(Path(scratch)))
