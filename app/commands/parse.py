"""`relsift parse`: dependency trees for any input, from a parser that can be saved and reused."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from relsift.config import Config, compose, overrides_of
from relsift.core import Corpus, Sentence, Trees, UserError, installed, sentences_of
from relsift.core.corpus import MAX_TOKENS
from relsift.core.files import AnyPath, keep_apart, output_stream, staged
from relsift.core.inputs import Input, Inputs, report_skipped
from relsift.core.stages import Stage
from relsift.plugins.readers.conllu_writer import write_conllu
from relsift.reporting.arcs import Drawing

log = logging.getLogger("relsift")

DRAWN = 5  # sentences, in a notebook
FORMAT = 1
MANIFEST = "parser.json"
GROUPS = ("tokenizer", "tagger", "parser")


@dataclass(frozen=True, eq=False)
class Parsed:
    """The input, tokenised and tagged, and its new trees. Iterate over it for plain sentences."""

    corpus: Corpus
    trees: Trees

    def __iter__(self) -> Iterator[Sentence]:
        tokens = replace(self.corpus.tokens, head=self.trees.head, deprel=self.trees.deprel)
        return sentences_of(replace(self.corpus, tokens=tokens))

    def conllu(self) -> str:
        return b"".join(write_conllu(self.corpus, self.trees)).decode()

    def _repr_html_(self) -> str:
        drawings = (Drawing(s.forms, s.heads or ()) for s in islice(self, DRAWN))
        caption = f"<p>Sentences parsed: {len(self.corpus):,}</p>"
        return "".join(drawing._repr_html_() for drawing in drawings) + caption


@dataclass(frozen=True)
class Manifest:
    format: int
    plugins: dict[str, dict[str, Any]]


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
    if model and (train or any(not word.startswith("data.format=") for word in overrides)):
        problem = "a saved parser keeps its training and its settings"
        raise UserError(problem, "With --model, give neither --train nor KEY=VALUE.")
    if save:
        _check_replaceable(Path(save).expanduser())
    paths = inputs if isinstance(inputs, list | tuple) else [inputs]
    keep_apart([*paths, train], [output])
    corpus = _read(paths, config)
    if model:
        stages = _load(Path(model).expanduser())
    else:
        stages = _trained(config, _read([train], config) if train else corpus, bool(train))

    corpus = stages["tokenizer"].annotate(corpus)
    corpus = stages.get("tagger", stages["parser"]).annotate(corpus)
    if "trees" in stages["parser"].needs:
        corpus.gold  # noqa: B018  Refuses an input without trees.
    parsed = Parsed(corpus, stages["parser"].parse(corpus))
    if too_long := int((corpus.sentences.length > MAX_TOKENS).sum()):
        log.warning("sentences over %d tokens, each made a chain: %d", MAX_TOKENS, too_long)
    if save:
        _save(stages, Path(save).expanduser())
    if output:
        with output_stream(output) as stream:
            stream.writelines(write_conllu(parsed.corpus, parsed.trees))
    return parsed


def _read(paths: Sequence[Any], config: Config) -> Corpus:
    """Sentences and their words. Entities play no part in parsing."""
    corpus = Inputs(paths, config["data"]["format"]).read()
    report_skipped(corpus.skipped)
    return Corpus(corpus.sentences, corpus.tokens, tagset=corpus.tagset)


def _trained(config: Config, training: Corpus, with_trees: bool) -> dict[str, Stage]:
    """The stages, each of which learns when it is first used."""

    @cache
    def tokenised() -> Corpus:
        return stages["tokenizer"].annotate(training)

    def for_parser() -> Corpus:
        corpus = stages["tagger"].annotate(tokenised()) if "tags" in parser.needs else tokenised()
        if with_trees:
            return corpus
        return replace(corpus, tokens=replace(corpus.tokens, head=None, deprel=None))

    sources: list[Callable[[], Corpus]] = [lambda: training, tokenised, for_parser]
    stages = {
        group: Stage(config.choices[group], source, config["seed"], config.cache)
        for group, source in zip(GROUPS, sources, strict=True)
    }
    parser = stages["parser"]
    if with_trees and parser.plugin.supervised and "trees" not in training.has:
        problem = f"{parser.choice} learns from trees, and this has none, or not for every sentence"
        raise UserError(
            problem, "Give --train a CoNLL-U treebank.", training.sentences.source.at(0)
        )
    if hasattr(parser.plugin, "annotate"):  # It has a tagger of its own.
        del stages["tagger"]
    return stages


def _check_replaceable(folder: Path) -> None:
    if not folder.exists():
        return
    known = {MANIFEST, *GROUPS} if (folder / MANIFEST).is_file() else set()
    if not folder.is_dir() or any(entry.name not in known for entry in folder.iterdir()):
        raise UserError("this holds something else than a parser", "Save to a new folder.", folder)


def _save(stages: dict[str, Stage], folder: Path) -> None:
    nodes = {group: stage.choice.node for group, stage in stages.items()}
    with staged(folder) as draft:
        draft.mkdir()
        for group, stage in stages.items():
            stage.save(draft / group)
        manifest = msgspec.json.encode(Manifest(FORMAT, nodes))
        (draft / MANIFEST).write_bytes(msgspec.json.format(manifest) + b"\n")


def _load(folder: Path) -> dict[str, Stage]:
    path = folder / MANIFEST
    if not path.is_file():
        raise UserError(f"not a parser: it has no {MANIFEST}", "Make one with --save.", folder)
    try:
        manifest = msgspec.json.decode(path.read_bytes(), type=Manifest)
    except msgspec.DecodeError as error:
        raise UserError(f"damaged parser: {error}", "Train it again.", path) from None
    if manifest.format != FORMAT:
        problem = f"the parser has format {manifest.format}, and this relsift reads {FORMAT}"
        raise UserError(problem, "Upgrade relsift, or train it again.", path)
    nodes = {group: node for group, node in manifest.plugins.items() if "name" in node}
    if not {"tokenizer", "parser"} <= nodes.keys() <= set(GROUPS):
        raise UserError("damaged parser: its plugins are incomplete", "Train it again.", path)
    return {
        group: Stage.load(installed().choose(group, node), folder / group)
        for group, node in nodes.items()
    }
