"""The column types and helpers for plugins that work on whole corpora."""

from relsift.core.data.columns import Bools, Floats, Ints, Symbols, offsets_of, ranges
from relsift.core.data.text import fold

__all__ = ["Bools", "Floats", "Ints", "Symbols", "fold", "offsets_of", "ranges"]
