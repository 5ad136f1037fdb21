"""`relsift extract`: find facts in new text with a model."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import asdict
from functools import partial
from itertools import chain
from typing import Any, Literal

from relsift.core import Source, UserError
from relsift.core.io.decoding import encoding_scope, use_encoding
from relsift.core.io.inputs import Batch, Inputs, report_skipped
from relsift.core.io.outputs import output_stream
from relsift.core.io.sources import AnyPath
from relsift.core.model.extractions import Extraction, to_json_lines
from relsift.core.model.model import Model
from relsift.core.run.collector import collecting_rarely
from relsift.core.run.sharing import on_all_cores, shares_of
from relsift.extractions import Extractions
from relsift.extractor import Extractor, find
from relsift.fact_table import FactTable
from relsift.models.opening import open_model
from relsift.objects import inputs_of, is_path
from relsift.plugins.readers.columns import ColumnSettings
from relsift.plugins.shared.inputs import open_inputs
from relsift.runs.replacing import files_named, replacing


@encoding_scope()
@collecting_rarely()
def extract(
    model: AnyPath | Model | Extractor,
    *inputs: Any,
    text: str | None = None,
    names: Any = None,
    output: AnyPath | None = None,
    facts_out: AnyPath | None = None,
    threshold: float | None = None,
    status: Literal["stated", "all"] = "stated",
    format: str | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
    encoding: str | None = None,
    ray: str | None = None,
    overrides: Sequence[str] = (),
) -> Extractions:
    """The relations that a model finds, in the order of the input.

    Args:
        model: A model's or a run's folder, a bare pattern file, or a loaded model.
        inputs: Files, folders, `-` for standard input, or documents in memory, as for `load`.
        text: Plain text to read as well.
        names: A table of further entity names.
        output: Stream JSON Lines here (`-` for standard output), and hold none in memory.
        facts_out: Write a row per fact: `.csv`, `.xlsx`, RDF as `.ttl`, or else TSV.
        threshold: The least score of a fact, from 0 to 1, in place of the model's thresholds.
        status: With `"all"`, what is denied or uncertain is reported too, and not only counted.
        format: A reader's name. By default, each file's content decides.
        text_column, id_column: Their titles in a table of documents, where those are unclear.
        encoding: That of input which is not UTF-8, UTF-16 or Windows-1252.
        ray: Spread the work over the Ray cluster at this address, or `"local"`.
        overrides: For a bare pattern file, settings such as `"entities=spacy"`.
    """
    use_encoding(encoding)
    if not inputs and text is None:
        raise UserError("there is no input", "Name a file or a folder, or - for standard input.")
    if not isinstance(text, str | None):
        raise TypeError(f"text is a string, not {type(text).__name__}; give several as an input")
    if str(output).lower().endswith((".xlsx", ".ttl")):
        raise UserError("the output is JSON Lines", "Give this file to --facts-out.", output)
    if isinstance(model, Extractor):
        if overrides:
            raise UserError("a loaded model cannot take settings", "Give the pattern file's path.")
        loaded = model.configured(threshold, names, status)
    elif is_path(model) and (names is None or is_path(names)):
        loaded = Extractor(open_model(model, names, overrides)).configured(threshold, None, status)
    else:
        loaded = Extractor(open_model(model, None, overrides)).configured(threshold, names, status)
    columns = ColumnSettings(text_column, id_column)
    items = [item for given in inputs for item in inputs_of(given, columns, loaded.preparer)]
    apart = [path for path in (names, *files_named(overrides)) if is_path(path)]
    tokenize = loaded.preparer.tokenize
    sources = [open_inputs(items, format, [*apart, output, facts_out], tokenize, asdict(columns))]
    if text is not None:
        sources.append(_plain_text(text, format))
    used = [model.path if isinstance(model, Extractor) else model, loaded]
    found = Extractions()
    facts = FactTable(loaded) if facts_out else None

    with (
        replacing([output, facts_out], items, apart, used),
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
    found.unreadable = sources[0].unreadable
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

        results = in_order_on_ray(work, shares_of(batches), ray)
    else:
        results = on_all_cores(work, batches, model.is_built_in)
    for lines, extractions, left_out in results:
        skipped += left_out
        yield lines, extractions
    report_skipped(sum((source.skipped for source in sources), skipped))


def _extract(
    model: Model, encode: bool, keep: bool, batch: Batch
) -> tuple[bytes, list[Extraction], Counter[str]]:
    extractions, skipped = find(model, batch())
    return to_json_lines(extractions) if encode else b"", extractions if keep else [], skipped
