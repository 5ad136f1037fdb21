"""`relsift mwe`: the multiword expressions of a text, ranked."""

from collections.abc import Sequence
from typing import Any

from relsift.config import compose, overrides_of
from relsift.core import UserError
from relsift.core.inputs import Input
from relsift.expressions.listing import list_expressions
from relsift.frames import Frame
from relsift.grammar import read_words, stage

PARSER = "ncmi_mst"  # It takes any tag set, and learns in a moment.
LEAST_TOKENS = 100


def mwe(
    inputs: Input | Sequence[Input], *overrides: str, top: int | None = None, **settings: Any
) -> Frame:
    """The expressions that occur at least twice, the likeliest first.

    Args:
        inputs: A file or folder in any format, or a list of them. Lemmas are used if all have them.
        top: How many to give. By default, all.
        settings: Such as `language="fr"`, or `parser="given"` for a treebank's own trees.
    """
    if top is not None and top < 1:
        raise UserError(f"top is {top}", "Ask for one expression or more.")
    items: Sequence[Any] = inputs if isinstance(inputs, list | tuple) else [inputs]
    if not items:
        raise UserError("there is no input", "Name a file, a folder, or - for stdin.")
    config = compose([f"parser={PARSER}", *overrides, *overrides_of(settings)])
    corpus = read_words(items, config)
    if len(corpus.tokens) < LEAST_TOKENS:
        remedy = f"Give at least {LEAST_TOKENS}; good results take 50,000."
        raise UserError(f"too little text: {len(corpus.tokens)} words", remedy)
    corpus = stage(config, "tagger", corpus).annotate(corpus)
    trees = stage(config, "parser", corpus).parse(corpus)
    return Frame.of(list_expressions(corpus, trees, config["seed"])[:top])
