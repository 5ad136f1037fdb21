"""The shipped English tagger. Its README gives its licence and the command that makes it."""

from functools import cache
from pathlib import Path

from relsift.plugins.shared.tagger import Tagger


@cache
def english_tagger() -> Tagger:
    """The tagger of universal tags, loaded once."""
    return Tagger.load(Path(__file__).with_name("tagger.npz"))
