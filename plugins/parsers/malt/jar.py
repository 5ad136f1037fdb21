"""`parser=malt_jar`: the original MaltParser (Nivre, Hall and Nilsson 2006), in a subprocess."""

import re
import shlex
import shutil
import subprocess
import tempfile
import zlib
from collections import Counter
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import numpy as np

from relsift.core import Corpus, Needs, Parser, Source, Symbols, Trees, UserError
from relsift.core.choice import digest_of_files
from relsift.core.data import tagsets
from relsift.core.data.trees import join_forests
from relsift.core.run.cache import private_folder
from relsift.plugins.parsers.malt.adpositions import in_style
from relsift.plugins.parsers.malt.settings import MaltJarSettings
from relsift.plugins.shared.conllu import DEPREL, HEAD, UPOS, XPOS, cells, paragraphs, word_lines

_LEAST_KNOWN = 0.8  # of the input's tags


class MaltJar(Parser):
    """A jar is code, and so is a .mco file. As a saved model could name any, only a pair that the
    user has named in a command is run. A file in the user's cache records that."""

    needs: Needs = frozenset({"tags"})

    def __init__(self, settings: MaltJarSettings) -> None:
        if settings.jar is None or settings.model is None:
            remedy = "Set parser.jar=PATH and parser.model=PATH, or use parser=malt, without Java."
            raise UserError("parser=malt_jar needs MaltParser's jar and a .mco model", remedy)
        self.settings, self._jar, self._model = settings, settings.jar, settings.model
        self._named = False

    def fit(self, corpus: Corpus, seed: int) -> None:
        self._named = True
        if approval := self._approval:
            approval.touch()

    def parse(self, corpus: Corpus) -> Trees:
        if not (self._named or ((approval := self._approval) and approval.exists())):
            raise UserError(
                f"this model would run the Java code in {self._jar} and {self._model}",
                "If you trust both, run them once yourself: relsift parse INPUT parser=malt_jar "
                "parser.jar=PATH parser.model=PATH cache=false",
            )
        name, column, known = _inspect(self._model)
        tags = self._tags(corpus, known)
        coarse = corpus.tags if tags is corpus.tokens.xpos and column == "POSTAG" else tags
        columns = {UPOS: cells(coarse), XPOS: cells(tags)}
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            # MaltParser finds a model only in its working folder, under its original name.
            shutil.copy(self._model, folder / f"{name}.mco")
            (folder / "in").write_bytes(paragraphs(word_lines(corpus, columns)))
            self._run(folder, name)
            rows = [line.split("\t") for _, line in Source(folder / "out").lines() if line]
        if len(rows) != len(corpus.tokens):
            problem = f"MaltParser returned {len(rows):,} words for {len(corpus.tokens):,}"
            raise UserError(problem, "Use a model of the CoNLL-X or CoNLL-U format.", self._model)
        forest = np.array([row[HEAD] for row in rows], np.int32)
        head = join_forests(forest, corpus.sentences.length)
        labels = Symbols.concat(
            [Symbols.of(row[DEPREL] for row in rows), Symbols.of(["dep", "root"])]
        )
        labels.ids[:-2][forest == 0] = labels.ids[-2:][(head[forest == 0] == 0).astype(int)]
        return in_style(corpus, Trees(head, labels[:-2]), self.settings.adpositions)

    @property
    def _approval(self) -> Path | None:
        folder = private_folder("jars")
        return folder and folder / (digest_of_files(self._jar) + digest_of_files(self._model))

    def _tags(self, corpus: Corpus, known: list[str]) -> Symbols:
        """Given tags that its model has not seen, MaltParser would make nonsense without a word."""
        xpos = corpus.tokens.xpos
        if xpos is not None and _known_share(xpos, known) > max(
            _known_share(corpus.tags, known), _LEAST_KNOWN
        ):
            return xpos  # MaltParser's default features read this column.
        tagset = tagsets.identify(Symbols.of(known))
        if tagset == "universal" and corpus.tagset == "penn":
            return tagsets.universal_tags(corpus, "parser=malt_jar")
        if known and _known_share(corpus.tags, known) < _LEAST_KNOWN:
            remedy = {"penn": "Use tagger=nltk", "universal": "Use tagger=english"}
            raise UserError(
                f"the model knows tags such as {', '.join(known[:5])}, and the input has "
                f"others, such as {corpus.tags.names[corpus.tags.counts().argmax()]}",
                f"{remedy[tagset]} for English, or give the model's tags in the input."
                if tagset in remedy
                else "Give the model's tags in the input.",
                self._model,
            )
        return corpus.tags

    def _run(self, folder: Path, name: str) -> None:
        java = shutil.which("java")
        if java is None:
            remedy = "Install Java, or use parser=malt, which needs none."
            raise UserError("parser=malt_jar found no `java` on the PATH", remedy)
        options = ["-c", name, *shlex.split("-m parse -i in -o out -ic UTF-8 -oc UTF-8")]
        command = [java, "-jar", str(self._jar.resolve()), *options]
        done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
        if done.returncode or not (folder / "out").exists():
            said = " ".join((done.stdout + done.stderr).decode(errors="replace").split())
            remedy = "Check parser.jar, its lib folder, and that this version trained the model."
            raise UserError(f"MaltParser failed: {said[-300:]}", remedy)


def _known_share(tags: Symbols, known: list[str]) -> float:
    return float((tags.encode(known) >= 0).mean())


def _inspect(model: Path) -> tuple[str, str, list[str]]:
    """A model's own name, the column of tags that its features use most, and those tags."""
    try:
        with ZipFile(model) as archive:
            paths = {re.split(r"[/\\]", path)[-1]: path for path in archive.namelist()}
            tables = archive.read(paths["symboltables.sym"]).decode().replace("\r\n", "\n")
            specs = b"".join(archive.read(path) for path in paths.values() if path.endswith(".xml"))
    except (BadZipFile, zlib.error, KeyError, UnicodeDecodeError):
        raise UserError("not a MaltParser model", "Name a .mco file.", model) from None
    name = re.split(r"[/\\]", paths["symboltables.sym"])[0]
    for column, _ in Counter(re.findall(rb"InputColumn\(\s*(\w*POSTAG)", specs)).most_common(1):
        table = tables.partition(f"\n\n{column.decode()}\n")[2].partition("\n\n")[0]
        return name, column.decode(), [row.partition("\t")[2] for row in table.split("\n") if row]
    return name, "", []
