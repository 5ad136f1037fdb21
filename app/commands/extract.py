"""`relsift extract`: find facts in new text with a model."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any

import msgspec

from relsift.core import Source, UserError
from relsift.core.io.decoding import encoding_scope, use_encoding
from relsift.core.io.inputs import Batch, Input, Inputs, report_skipped
from relsift.core.io.outputs import check_outputs, output_stream
from relsift.core.io.sources import AnyPath
from relsift.core.model.extractions import Extraction, extractions_of, to_json_lines
from relsift.core.model.model import Model
from relsift.core.run.threads import in_order
from relsift.frames import SHOWN, Frame, html_table
from relsift.models.opening import open_model
from relsift.plugins.shared.inputs import open_inputs


class Extractions(list[Extraction]):
    """`total` counts them, even where they went to a file and are not held here."""

    total = 0

    def to_pandas(self) -> Any:
        """A data frame with a row for each extraction."""
        return Frame(map(_flat, self)).to_pandas()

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
        format: A reader's name. By default, each file's content decides.
        encoding: That of input which is not UTF-8, UTF-16 or Windows-1252.
        ray: Spread the work over the Ray cluster at this address, or `"local"`.
        overrides: For a bare pattern file, settings such as `"entities=spacy"`.
    """
    use_encoding(encoding)
    items = [*inputs, *([] if text is None else [Source("text.txt", text.encode())])]
    if not items:
        raise UserError("there is no input", "Name a file or a folder, or - for standard input.")
    check_outputs([model, names, *inputs], [output, facts_out])
    loaded = open_model(model, names, overrides)
    source = open_inputs(items, format, [names, output, facts_out], loaded.preparer.tokenize)
    found = Extractions()
    facts = None
    if facts_out:
        from relsift.fact_table import FactTable

        facts = FactTable(loaded)

    with nullcontext() if output is None else output_stream(output) as stream:
        for lines, extractions in _batches(
            loaded, source, ray, stream is not None, facts is not None
        ):
            found.total += len(extractions) or lines.count(b"\n")
            if stream is None:
                found += extractions
            else:
                stream.write(lines)
            if facts is not None:
                facts.add(extractions)
        if facts is not None and facts_out:
            facts.write(facts_out)
    return found


def _batches(
    model: Model, source: Inputs, ray: str | None, encode: bool, keep: bool
) -> Iterator[tuple[bytes, list[Extraction]]]:
    work, skipped = partial(_extract, model, encode, keep or not encode), Counter[str]()
    if ray:
        from relsift.cluster import in_order_on_ray

        results = in_order_on_ray(work, source.batches(), ray)
    else:
        results = in_order(work, source.batches())
    for lines, extractions, left_out in results:
        skipped += left_out
        yield lines, extractions
    report_skipped(skipped + source.skipped)


def _extract(
    model: Model, encode: bool, keep: bool, batch: Batch
) -> tuple[bytes, list[Extraction], Counter[str]]:
    corpus, extractions = model.prepare(batch()), []
    for findings in model.predict_in_parts(corpus):
        extractions += extractions_of(findings)
    lines = to_json_lines(extractions) if encode else b""
    return lines, extractions if keep else [], corpus.skipped


def _flat(extraction: Extraction) -> dict[str, Any]:
    row: dict[str, Any] = {}
    for key, value in msgspec.to_builtins(extraction).items():
        if isinstance(value, dict):
            row |= {key if name == "text" else f"{key}_{name}": x for name, x in value.items()}
        else:
            row[key] = value
    return row
