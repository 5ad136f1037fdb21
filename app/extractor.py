"""`relsift.load`: a model that is loaded once, and then called on text."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from numbers import Real
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any, Literal

from relsift.core import Corpus, Status, UserError
from relsift.core.io.inputs import Batch, report_skipped
from relsift.core.io.record import content_digest
from relsift.core.io.sources import AnyPath
from relsift.core.model.extractions import Extraction, extractions_of
from relsift.core.model.model import Model
from relsift.core.model.store import MODELS
from relsift.core.run.sharing import on_all_cores
from relsift.extractions import Extractions
from relsift.models.opening import open_model
from relsift.objects import corpora_in, is_path, write_table
from relsift.plugins.readers.columns import ColumnSettings
from relsift.plugins.shared.inputs import open_inputs

_UNSTATED = "facts left out as {} (--status all shows them)"
_TABLES_KEPT = 8  # of names, each ready for the next call that gives it


def load(path: AnyPath | Model, names: Any = None) -> "Extractor":
    """Load a model, to be called on text from any number of threads.

    Args:
        path: A model's or a run's folder, a bare pattern file, or a run's `model`.
        names: A table of further names for every call that gives none.
    """
    return Extractor(open_model(path), path if is_path(path) else None, names)


class Extractor:
    """A model that can be called."""

    def __init__(self, model: Model, path: AnyPath | None = None, names: Any = None) -> None:
        self.model, self.path = model, path
        self._named: dict[str, Model] = {}  # by the digest of a table, the last used last
        self._lock = Lock()
        self._usual = model if names is None else self._with_names(names)

    def __call__(
        self,
        documents: Any,
        *,
        threshold: float | None = None,
        names: Any = None,
        status: Literal["stated", "all"] = "stated",
        text_column: str | None = None,
        id_column: str | None = None,
    ) -> Extractions:
        """The facts in some documents.

        Args:
            documents: A string, strings, dicts with `id` and `text`, a DataFrame, spaCy Docs, or
                the `Path` of a file or a folder. A string is always text.
            threshold: The least score of a fact, from 0 to 1, in place of the model's thresholds.
            names: Further names: a path, a list, a dict from name to type, or a DataFrame.
            status: With `"all"`, what is denied or uncertain is reported too.
            text_column, id_column: Their titles or keys, where those are unclear.
        """
        model, found = self.configured(threshold, names, status), Extractions()
        columns, skipped = ColumnSettings(text_column, id_column), Counter[str]()
        paths = documents if isinstance(documents, list | tuple) else [documents]
        if paths and all(isinstance(path, PathLike) for path in paths):
            apart = [names] * is_path(names)
            files = open_inputs(paths, None, apart, model.preparer.tokenize, asdict(columns))
            batches: Iterator[Batch] = files.batches()
            found.unreadable, skipped = files.unreadable, files.skipped
        else:
            batches = (Batch([each]) for each in corpora_in(documents, columns, model.preparer))
        results = on_all_cores(lambda batch: find(model, batch()), batches, model.is_built_in)
        for extractions, left_out in results:
            found += extractions
            skipped.update(left_out)
        report_skipped(+skipped)
        found.total = len(found)
        return found

    @property
    def relations(self) -> list[str]:
        """Those that it can find."""
        return sorted(self.model.weights.rules.relation.compact().names)

    def configured(
        self, threshold: float | None = None, names: Any = None, status: str = "stated"
    ) -> Model:
        """The model for one call."""
        if isinstance(threshold, bool) or not isinstance(threshold, Real | None):
            raise TypeError(f"threshold is a number from 0 to 1, not {type(threshold).__name__}")
        if threshold is not None and not 0 <= float(threshold) <= 1:
            raise UserError(f"the threshold is {threshold}", "Give one from 0 to 1.")
        if status not in ("stated", "all"):
            raise UserError(f"there is no status '{status}'", "Choose stated or all.")
        none = names is None or (isinstance(names, list | tuple | dict | set) and not names)
        model = self._usual if none else self._with_names(names)
        if threshold is None and model.any_status == (status == "all"):
            return model
        return model.with_options(threshold, status == "all")

    def __reduce__(self) -> tuple[Any, ...]:
        return Extractor, (self._usual, self.path)

    def __repr__(self) -> str:
        return f"<relsift model of {', '.join(self.relations)}>"

    def _with_names(self, names: Any) -> Model:
        """The annotators are saved and loaded again, which is how they take further names."""
        with TemporaryDirectory() as scratch, self._lock:
            table = Path(names).expanduser() if is_path(names) else Path(scratch, "names.csv")
            if not is_path(names):
                write_table(names, table, "names")
            elif not table.is_file():
                raise UserError("no such table", "Give its path, or a list of names.", table)
            key, model = content_digest(table), self.model
            if key not in self._named:
                MODELS.save(Path(scratch, "model"), model.preparer, model.pattern, model.scorer)
                model = model.with_preparer(MODELS.load(Path(scratch, "model"), table)[0])
                for corpus in corpora_in("Ready.", ColumnSettings(), model.preparer):
                    model.prepare(corpus)  # The annotators read the table while it is there.
            self._named[key] = model = self._named.pop(key, model)
            if len(self._named) > _TABLES_KEPT:
                del self._named[next(iter(self._named))]
            return model


def find(model: Model, corpus: Corpus) -> tuple[list[Extraction], Counter[str]]:
    """The extractions in a reader's corpus, and what was left out."""
    corpus, extractions = model.prepare(corpus), []
    skipped = corpus.skipped.copy()
    for findings in model.predict_in_parts(corpus) if len(corpus.candidates) else ():
        extractions += extractions_of(findings)
        if not model.any_status:
            statuses = findings.unstated.filled("status").tolist()
            skipped.update(_UNSTATED.format(Status(each).name.lower()) for each in statuses)
    return extractions, skipped
