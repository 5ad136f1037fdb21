"""`relsift extract`: find facts in new text with a model."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from itertools import chain
from typing import Any, Literal

from relsift.core import Source, Status, UserError
from relsift.core.io.decoding import encoding_scope, use_encoding
from relsift.core.io.inputs import Batch, Input, Inputs, report_skipped
from relsift.core.io.outputs import output_stream
from relsift.core.io.sources import AnyPath
from relsift.core.model.extractions import Argument, Extraction, extractions_of, to_json_lines
from relsift.core.model.model import Model
from relsift.core.run.threads import in_order
from relsift.frames import SHOWN, Frame, html_table
from relsift.models.opening import open_model
from relsift.plugins.shared.inputs import open_inputs
from relsift.runs.replacing import files_named, replacing

_COLUMNS = {
    field if part in ("", "text") else f"{field}_{part}": (field, part)
    for field in Extraction.__struct_fields__
    for part in (Argument.__struct_fields__ if field in ("head", "tail") else [""])
}
"""For each column of a data frame, the extraction's field and, in an argument, the part of it."""
_UNSTATED = "facts left out as {} (--status all shows them)"


class Extractions(list[Extraction]):
    """`total` counts them, even where they went to a file and are not held here."""

    total = 0

    def to_pandas(self) -> Any:
        """A data frame with a row for each extraction."""
        return Frame(map(_flat, self), _COLUMNS).to_pandas()

    def _repr_html_(self) -> str:
        shown = ("head", "relation", "tail", "score", "text")
        rows = ({key: row[key] for key in shown} for row in map(_flat, self[:SHOWN]))
        return html_table(rows, len(self))


@encoding_scope()
def extract(
    model: AnyPath | Model,
    *inputs: Input,
    text: str | None = None,
    names: AnyPath | None = None,
    output: AnyPath | None = None,
    facts_out: AnyPath | None = None,
    threshold: float | None = None,
    status: Literal["stated", "all"] = "stated",
    format: str | None = None,
    encoding: str | None = None,
    ray: str | None = None,
    overrides: Sequence[str] = (),
) -> Extractions:
    """The relations that a model finds, in the order of the input.

    Args:
        model: A model's or a run's folder, a bare pattern file, or a loaded model.
        inputs: Files, folders, `-` for standard input, or corpora.
        text: Plain text to read as well.
        names: A table of further entity names.
        output: Stream JSON Lines here (`-` for standard output), and hold none in memory.
        facts_out: Write a TSV or CSV table with a row per fact.
        threshold: The least score of a fact, from 0 to 1, in place of the model's thresholds.
        status: With `"all"`, what is denied or uncertain is reported too, and not only counted.
        format: A reader's name. By default, each file's content decides.
        encoding: That of input which is not UTF-8, UTF-16 or Windows-1252.
        ray: Spread the work over the Ray cluster at this address, or `"local"`.
        overrides: For a bare pattern file, settings such as `"entities=spacy"`.
    """
    use_encoding(encoding)
    if not inputs and text is None:
        raise UserError("there is no input", "Name a file or a folder, or - for standard input.")
    if threshold is not None and not 0 <= threshold <= 1:
        raise UserError(f"the threshold is {threshold}", "Give one from 0 to 1.")
    if status not in ("stated", "all"):
        raise UserError(f"there is no status '{status}'", "Choose stated or all.")
    loaded = open_model(model, names, overrides).with_options(threshold, status == "all")
    sources = [open_inputs(inputs, format, [names, output, facts_out], loaded.preparer.tokenize)]
    if text is not None:
        sources.append(_plain_text(text, format))
    found = Extractions()
    facts = None
    if facts_out:
        from relsift.fact_table import FactTable

        facts = FactTable(loaded)

    with (
        replacing([output, facts_out], inputs, [names, *files_named(overrides)], [model, loaded]),
        nullcontext() if output is None else output_stream(output) as stream,
    ):
        for lines, extractions in _batches(
            loaded, sources, ray, stream is not None, facts is not None
        ):
            found.total += len(extractions) or lines.count(b"\n")
            if stream is None:
                found += extractions
            else:
                stream.write(lines)
            if facts is not None:
                facts.add(extractions)
        if stream is not None:
            stream.flush()  # If the disk is full, neither file is replaced.
        if facts is not None and facts_out:
            facts.write(facts_out)
    return found


def _plain_text(text: str, format: str | None) -> Inputs:
    """A string as prose, whatever file it may resemble. Each character keeps its offset."""
    text = text.replace("\ufeff", " ", text.startswith("\ufeff"))
    items = [Source("text.txt", text.encode(errors="replace"))] if text.strip() else []
    return Inputs(items, format if format in ("lines", "paragraphs") else "text")


def _batches(
    model: Model, sources: list[Inputs], ray: str | None, encode: bool, keep: bool
) -> Iterator[tuple[bytes, list[Extraction]]]:
    work, skipped = partial(_extract, model, encode, keep or not encode), Counter[str]()
    batches = chain.from_iterable(source.batches() for source in sources)
    if ray:
        from relsift.cluster import in_order_on_ray

        results = in_order_on_ray(work, batches, ray)
    else:
        results = in_order(work, batches)
    for lines, extractions, left_out in results:
        skipped += left_out
        yield lines, extractions
    report_skipped(sum((source.skipped for source in sources), skipped))


def _extract(
    model: Model, encode: bool, keep: bool, batch: Batch
) -> tuple[bytes, list[Extraction], Counter[str]]:
    corpus, extractions = model.prepare(batch()), []
    skipped = corpus.skipped.copy()
    for findings in model.predict_in_parts(corpus):
        extractions += extractions_of(findings)
        if not model.any_status:
            statuses = findings.unstated.filled("status").tolist()
            skipped.update(_UNSTATED.format(Status(each).name.lower()) for each in statuses)
    lines = to_json_lines(extractions) if encode else b""
    return lines, extractions if keep else [], skipped


def _flat(extraction: Extraction) -> dict[str, Any]:
    return {
        column: getattr(getattr(extraction, field), part) if part else getattr(extraction, field)
        for column, (field, part) in _COLUMNS.items()
    }
