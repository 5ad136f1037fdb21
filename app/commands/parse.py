"""`relsift parse`: dependency trees for any input, from a parser that can be saved and reused."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from relsift.config import Config, compose, overrides_of
from relsift.core import Corpus, Sentence, Trees, UserError, sentences_of
from relsift.core.data.corpus import MAX_TOKENS
from relsift.core.io.decoding import encoding_scope, use_encoding
from relsift.core.io.inputs import Input, as_list, report_skipped
from relsift.core.io.outputs import check_outputs, output_stream, staged
from relsift.core.io.sources import AnyPath
from relsift.core.model.store import PARSERS
from relsift.core.registry import STAGES
from relsift.core.run.preparer import Preparer
from relsift.plugins.shared.conllu import write_conllu
from relsift.reporting.arcs import Drawing

log = logging.getLogger("relsift")

DRAWN = 5  # sentences, in a notebook


@dataclass(frozen=True, eq=False)
class Parsed:
    """The input, tokenised and tagged, and its new trees. Iterate over it for plain sentences."""

    corpus: Corpus
    trees: Trees

    def __iter__(self) -> Iterator[Sentence]:
        tokens = replace(self.corpus.tokens, head=self.trees.head, deprel=self.trees.deprel)
        return sentences_of(replace(self.corpus, tokens=tokens))

    def conllu(self) -> str:
        """The sentences and their trees as CoNLL-U."""
        return b"".join(write_conllu(self.corpus, self.trees)).decode()

    def _repr_html_(self) -> str:
        drawings = (Drawing(s.forms, s.heads or ()) for s in islice(self, DRAWN))
        caption = f"<p>Sentences parsed: {len(self.corpus):,}</p>"
        return "".join(drawing._repr_html_() for drawing in drawings) + caption


@encoding_scope()
def parse(
    inputs: Input | Sequence[Input],
    *overrides: str,
    train: Input | None = None,
    model: AnyPath | None = None,
    save: AnyPath | None = None,
    output: AnyPath | None = None,
    **settings: Any,
) -> Parsed:
    """Parse a file, a folder or a list of them.

    Args:
        train: What the parser learns from. By default that is the input, without its trees.
        model: A folder made with `save`, in place of `train` and of any settings.
        save: A folder in which to keep the trained parser.
        output: A file to write CoNLL-U to, or `-` for standard output.
    """
    overrides = (*overrides, *overrides_of(settings))
    config = compose(overrides)
    use_encoding(config["encoding"])
    of_input = ("data.format=", "encoding=")
    if model and (train or any(not word.startswith(of_input) for word in overrides)):
        problem = "a saved parser keeps its training and its settings"
        raise UserError(problem, "With --model, give neither --train nor KEY=VALUE.")
    if save:
        _check_replaceable(Path(save).expanduser())
    paths = as_list(inputs)
    check_outputs([*paths, train], [output])
    corpus = _read(paths, config)
    if model:
        preparer, _ = PARSERS.load(Path(model).expanduser())
    else:
        preparer = _learning(
            config, _read([train], config) if train else corpus.without_trees(), train
        )
    corpus, parser = preparer.annotate(corpus, "tokens", "tags"), preparer.stages["parser"]
    if parser.plugin.has_tagger:
        corpus = parser.fitted.tag(corpus)
    if "trees" in parser.needs:
        corpus.gold  # noqa: B018  Refuses an input without trees.
    parsed = Parsed(corpus, parser.parse(corpus))
    if too_long := int((corpus.sentences.length > MAX_TOKENS).sum()):
        log.warning("sentences over %d tokens, each made a chain: %d", MAX_TOKENS, too_long)
    if save:
        with staged(Path(save).expanduser()) as draft:
            PARSERS.save(draft, preparer)
    if output:
        with output_stream(output) as stream:
            stream.writelines(write_conllu(parsed.corpus, parsed.trees))
    return parsed


def _read(paths: Sequence[Any], config: Config) -> Corpus:
    """Sentences and their words. Entities play no part in parsing."""
    corpus = config.inputs(paths).read()
    report_skipped(corpus.skipped)
    return corpus.words_only()


def _learning(config: Config, text: Corpus, train: Input | None) -> Preparer:
    stages = config.preparer(text).stages
    parser = stages["parser"]
    if train and parser.plugin.supervised and "trees" not in text.has:
        problem = f"{parser.choice} learns from trees, and this has none, or not for every sentence"
        raise UserError(problem, "Give --train a CoNLL-U treebank.", text.sentences.source.at(0))
    groups = ["tokenizer", *([] if parser.plugin.has_tagger else ["tagger"]), "parser"]
    return Preparer({group: stages[group] for group in groups})


def _check_replaceable(folder: Path) -> None:
    if not folder.exists():
        return
    known = {PARSERS.manifest, *STAGES} if (folder / PARSERS.manifest).is_file() else set()
    if not folder.is_dir() or any(entry.name not in known for entry in folder.iterdir()):
        raise UserError("this holds something else than a parser", "Save to a new folder.", folder)
