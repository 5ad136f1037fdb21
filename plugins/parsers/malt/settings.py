"""The settings, apart from the parsers so that listing them imports nothing heavy."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True)
class MaltSettings:
    """Nivre's arc-eager parser, with a tagger of its own.

    It learns from `treebank`, else from the training data's trees. With neither, it is the
    shipped English model.

    Attributes:
        treebank: A CoNLL-U file, or a folder of them.
        unlabelled: Plain text in the treebank's language, which makes up for a small treebank.
        grammars: The unsupervised parsers whose grammars of that text are drawn on; at most two.
        adpositions: `heads` turns UD trees so that adpositions head their nouns, which keeps them
            in patterns. `treebank` leaves the trees as learned. `auto` turns them for extraction.
        retag: Use the parser's own tagger even where the input has tags of the treebank's set.
    """

    treebank: Path | None = None
    unlabelled: Path | None = None
    grammars: tuple[str, ...] = ("subtree_dop", "ncmi_mst")
    adpositions: Literal["auto", "heads", "treebank"] = "auto"
    retag: bool = False
    language: str = "en"

    def __post_init__(self) -> None:
        if len(self.grammars) > 2:
            raise ValueError("grammars may name at most two parsers")


@dataclass(frozen=True)
class MaltJarSettings:
    """The original MaltParser, run by the `java` on your PATH.

    Attributes:
        jar: The program, such as maltparser-1.9.2.jar, beside its lib folder.
        model: A .mco file that it trained, in the CoNLL-X or CoNLL-U format.
        adpositions: As for `malt`. Only trees with UD's label `case` are ever turned.
    """

    jar: Path | None = None
    model: Path | None = None
    adpositions: Literal["auto", "heads", "treebank"] = "auto"
