"""`nlp.add_pipe("relsift", config={"model": "out/model"})` puts the facts in `doc._.facts`.

spaCy imports this module for every pipeline, so the rest of relsift is imported late.
"""

import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

if TYPE_CHECKING:
    from relsift.extractions import Extractions
    from relsift.extractor import Extractor

_KEY = "relsift"  # in `user_data`, which holds plain data so that a Doc can be saved


class Component:
    """Uses the entities that earlier components found or, in a Doc that has none, its own."""

    def __init__(self, model: str, **options: Any) -> None:
        self._path, self._options = Path(model), options

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        """Each Doc with its facts."""
        import msgspec

        for batch in minibatch(docs, batch_size):
            by_row = defaultdict(list)
            for found in self._extractor(batch, **self._options):
                row, found.row, found.source = found.row, None, None
                found.sentence_id = found.sentence_id.partition(".")[2]
                by_row[row].append(msgspec.to_builtins(found))
            for row, doc in enumerate(batch, 1):
                doc.user_data[_KEY] = by_row[row]
                yield doc

    def to_disk(self, path: Path, exclude: Iterable[str] = ()) -> None:
        """A saved pipeline holds the model itself."""
        from relsift.models.folder import save_model

        model = self._extractor.model
        shutil.rmtree(path, ignore_errors=True)
        save_model(model, path)

    def from_disk(self, path: Path, exclude: Iterable[str] = ()) -> "Component":
        """Use the model that `to_disk` wrote."""
        from relsift.extractor import load

        self._extractor = load(path)
        return self

    @cached_property
    def _extractor(self) -> "Extractor":
        from relsift.extractor import load

        return load(self._path)


def make_component(
    nlp: Language, name: str, model: str, threshold: float | None, names: str | None, status: str
) -> Component:
    """The factory. `threshold`, `names` and `status` are as in a call of a loaded model."""
    Doc.set_extension("facts", getter=_facts, force=True)
    return Component(model, threshold=threshold, names=names, status=status)


def _facts(doc: Doc) -> "Extractions":
    import msgspec

    from relsift.core.model.extractions import Extraction
    from relsift.extractions import Extractions

    return Extractions(msgspec.convert(doc.user_data.get(_KEY, []), list[Extraction]))


Language.factory(
    "relsift",
    default_config={"threshold": None, "names": None, "status": "stated"},
    assigns=["doc._.facts"],
    func=make_component,
)
