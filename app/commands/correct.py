"""`relsift correct`: repairs for machine-translated text, learned from clean text."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from relsift.applications.correction.corrector import Corrector
from relsift.applications.correction.document import Translation
from relsift.applications.correction.training import read_training
from relsift.config import compose, overrides_of
from relsift.core import Source, UserError
from relsift.core.io.decoding import encoding_scope, use_encoding
from relsift.core.io.inputs import as_list
from relsift.core.io.sources import AnyPath
from relsift.frames import Frame


@dataclass(frozen=True)
class Corrected:
    """The suggestions, in the text's order, and the input's text with all of them applied."""

    suggestions: Frame
    text: str
    _source: Source

    def encoded(self) -> bytes:
        """The text in the input's own encoding."""
        return self._source.encode(self.text)

    def _repr_html_(self) -> str:
        return self.suggestions._repr_html_()


@encoding_scope()
def correct(
    input: AnyPath,
    *overrides: str,
    train: AnyPath | Sequence[AnyPath],
    confidence: float = 0.5,
    **settings: Any,
) -> Corrected:
    """Suggest repairs of prepositions, word order and repeated words. No file is changed.

    Args:
        input: A file of plain text.
        train: Clean text in any format, or a translation, a tab and its post-edit on each line;
            or a list of such files.
        confidence: The least that a suggestion must have, from 0 to 1.
        settings: Such as `language="fr"`. Naming a `parser` adds its arcs to the evidence.
    """
    if not 0 <= confidence <= 1:
        raise UserError(f"the confidence is {confidence}", "Give a number from 0 to 1.")
    if not (paths := as_list(train)):
        raise UserError("there is no text to learn from", "Name some with --train.")
    overrides = (*overrides, *overrides_of(settings))
    config = compose(overrides)
    use_encoding(config["encoding"])
    document = Translation.read(Path(input).expanduser(), config)
    with_arcs = any(override.startswith("parser") for override in overrides)
    corrector = Corrector(*read_training(paths, config), config, with_arcs)
    suggestions = document.suggestions(*corrector.repair(document.corpus, confidence))
    return Corrected(suggestions, document.rewritten(suggestions), document.source)
