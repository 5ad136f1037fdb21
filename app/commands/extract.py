"""`relsift extract`: find facts in new text with a model."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from relsift.core.files import AnyPath
from relsift.core.inputs import Batch, Inputs
from relsift.core.model import Model
from relsift.core.threads import in_order
from relsift.extractions import Extraction, extractions_of
from relsift.models import open_model

log = logging.getLogger("relsift")


def extract(
    model: AnyPath | Model,
    *inputs: AnyPath,
    names: AnyPath | None = None,
    format: str | None = None,
    overrides: Sequence[str] = (),
) -> Iterator[Extraction]:
    """The relations that a model, or a bare pattern file, finds in the inputs."""
    opened = model if isinstance(model, Model) else open_model(model, names, overrides)
    source, skipped = Inputs(inputs, format), Counter[str]()
    for found, left_out in in_order(partial(_extract, opened), source.batches()):
        skipped += left_out
        yield from found
    for reason, count in (skipped + source.skipped).items():
        log.warning("%s: %s", reason, f"{count:,}")


def _extract(model: Model, batch: Batch) -> tuple[list[Extraction], Counter[str]]:
    findings = model.extract(batch())
    return extractions_of(findings), findings.corpus.skipped
