"""`relsift mwe`: the multiword expressions of a text, ranked."""

from collections.abc import Sequence
from typing import Any

from relsift.applications.mwe.listing import list_expressions
from relsift.applications.words import read_words
from relsift.config import compose, overrides_of
from relsift.core import UserError
from relsift.core.io.decoding import encoding_scope, use_encoding
from relsift.core.io.inputs import Input, as_list
from relsift.frames import Frame

PARSER = "ncmi_mst"  # It takes any tag set, and learns in a moment.
LEAST_TOKENS = 100


@encoding_scope()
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
    if not (items := as_list(inputs)):
        raise UserError("there is no input", "Name a file, a folder, or - for stdin.")
    config = compose([f"parser={PARSER}", *overrides, *overrides_of(settings)])
    use_encoding(config["encoding"])
    corpus = read_words(items, config)
    if len(corpus.tokens) < LEAST_TOKENS:
        remedy = f"Give at least {LEAST_TOKENS}; good results take 50,000."
        raise UserError(f"too little text: {len(corpus.tokens)} words", remedy)
    preparer = config.preparer(corpus)
    corpus, trees = preparer.annotate(corpus, "tags"), preparer.parse(corpus)
    return Frame.of(list_expressions(corpus, trees, config["seed"])[:top])
