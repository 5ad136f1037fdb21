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
from relsift.core.io.folders import drafting, names_in, recover, replace_files
from relsift.core.io.inputs import Input, as_list, report_skipped
from relsift.core.io.outputs import HIDDEN, output_stream
from relsift.core.io.sources import AnyPath
from relsift.core.model.store import PARSERS
from relsift.core.registry import STAGES
from relsift.core.run.preparer import Preparer
from relsift.models.folder import STATE_FILES
from relsift.plugins.shared.conllu import write_conllu
from relsift.reporting.arcs import Drawing
from relsift.runs.replacing import replacing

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
    folder = Path(save).expanduser() if save else None
    if folder:
        recover(folder)
        _parser_files(folder)
    paths = as_list(inputs)
    with replacing([output], [*paths, train], config.paths.values(), [model]):
        parsed, preparer = _parse(paths, train, model, config)
        if folder:
            with drafting(folder) as draft:
                PARSERS.save(draft, preparer)
                replace_files(folder, draft, _parser_files(folder))
        if output:
            with output_stream(output) as stream:
                stream.writelines(write_conllu(parsed.corpus, parsed.trees))
    return parsed


def _parse(
    paths: Sequence[Any], train: Input | None, model: AnyPath | None, config: Config
) -> tuple[Parsed, Preparer]:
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
    return parsed, preparer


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


def _parser_files(folder: Path) -> list[str]:
    """The files of the parser that a new one would replace. Refuses a folder with any others."""
    if not folder.exists():
        return []
    names = [name for name in names_in(folder) if not name.startswith(HIDDEN)]
    known = {PARSERS.manifest, *STAGES} if (folder / PARSERS.manifest).is_file() else set()
    if not folder.is_dir() or any(name.partition("/")[0] not in known for name in names):
        raise UserError("this holds something else than a parser", "Save to a new folder.", folder)
    return [name for name in names if name.endswith(STATE_FILES)]
