"""The shipped English parser. Its README gives its licence and the command that makes it."""

from functools import cache
from pathlib import Path

from relsift.plugins.parsers.malt.model import MaltModel
from relsift.plugins.shared.english import english_tagger


@cache
def english_parser() -> MaltModel:
    """The model, loaded once."""
    return MaltModel.load(Path(__file__).parent, english_tagger())
