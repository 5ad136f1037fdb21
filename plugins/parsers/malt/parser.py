"""`parser=malt`: where its model comes from, and which tags it is shown."""

import json
from pathlib import Path

from relsift.core import Corpus, Needs, Parser, Symbols, Trees, UserError, installed
from relsift.core.data.corpus import MAX_TOKENS
from relsift.core.data.tables import Tokens
from relsift.core.io.inputs import report_skipped
from relsift.core.run.preparer import Preparer
from relsift.plugins.parsers.malt.adpositions import in_style
from relsift.plugins.parsers.malt.english import english_parser
from relsift.plugins.parsers.malt.model import MaltModel
from relsift.plugins.parsers.malt.settings import MaltSettings
from relsift.plugins.shared.inputs import open_inputs
from relsift.plugins.shared.languages import is_english

_GIVE_TREEBANK = "Give a CoNLL-U treebank with parser.treebank=PATH."


class Malt(Parser):
    needs: Needs = frozenset({"tokens"})
    supervised = has_tagger = True

    def __init__(self, settings: MaltSettings) -> None:
        self.settings = settings
        self._trained: MaltModel | None = None

    def fit(self, corpus: Corpus, seed: int) -> None:
        settings = self.settings
        if settings.treebank:
            corpus = _read_treebank(settings.treebank)
        if "trees" not in corpus.has:
            if settings.unlabelled:
                raise UserError("parser.unlabelled needs trees to learn from too", _GIVE_TREEBANK)
            if not is_english(settings.language):
                problem = f"the shipped model of parser=malt is English, not '{settings.language}'"
                raise UserError(
                    problem, _GIVE_TREEBANK + " Or choose parser=dmv, which needs none."
                )
            return
        if "tags" not in corpus.has:
            corpus = corpus.with_tags(Symbols.repeat("X", len(corpus.tokens)), "other")
        if settings.unlabelled:
            from relsift.plugins.parsers.malt.unlabelled import train_with_text, word_classes

            text = _read_text(settings.unlabelled, settings.language, seed)
            classes = word_classes(text, seed)
            self._trained = train_with_text(corpus, text, classes, settings.grammars, seed)
        else:
            self._trained = MaltModel.train(corpus, seed)

    def tag(self, corpus: Corpus) -> Corpus:
        encoder = self._model.encoder
        usable = not self.settings.retag and encoder.knows_tags(corpus)
        return corpus if usable else encoder.tag(corpus)

    def parse(self, corpus: Corpus) -> Trees:
        corpus = self.tag(corpus)
        return in_style(corpus, self._model.parse(corpus), self.settings.adpositions)

    def save(self, folder: Path) -> None:
        if self._trained:
            self._trained.save(folder)
        else:
            (folder / "shipped.json").write_text(json.dumps({"model": "english"}))

    def load(self, folder: Path) -> None:
        self._trained = None if (folder / "shipped.json").exists() else MaltModel.load(folder)

    @property
    def _model(self) -> MaltModel:
        return self._trained or english_parser()


def _read_treebank(path: Path) -> Corpus:
    treebank = _read(path)
    if "trees" not in treebank.has:
        raise UserError("this has no trees, or not for every sentence", _GIVE_TREEBANK, path)
    if (too_long := treebank.sentences.length > MAX_TOKENS).any():
        problem = f"this sentence has more than {MAX_TOKENS} words"
        raise treebank.error(too_long.argmax(), problem, "Split it, or leave it out.")
    return treebank


def _read_text(path: Path, language: str, seed: int) -> Corpus:
    """Only the words, whatever else the files hold."""
    from relsift.plugins.parsers.malt.unlabelled import LEAST_WORDS, LONGEST

    raw = _read(path)
    tokenizer = installed().choose("tokenizer", {"name": "punkt"}, {"language": language})
    text = Preparer.learning({"tokenizer": tokenizer}, raw, seed).tokenize(raw)
    lengths = text.sentences.length
    if (count := lengths[lengths <= LONGEST].sum()) < LEAST_WORDS:
        problem = f"too little text: {count:,} words in sentences of at most {LONGEST}"
        remedy = (
            f"Give at least {LEAST_WORDS:,}, and better 100,000, or leave parser.unlabelled out."
        )
        raise UserError(problem, remedy, path)
    return Corpus(text.sentences, Tokens(text.tokens.form)).take(lengths > 0)


def _read(path: Path) -> Corpus:
    corpus = open_inputs([path]).read()
    report_skipped(corpus.skipped)
    return corpus
