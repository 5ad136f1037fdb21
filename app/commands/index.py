"""`relsift index`: build a full-text index for slot filling, or add to one."""

import uuid
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from relsift.core import Corpus, Source, UserError
from relsift.core.choice import digest_of_files
from relsift.core.io.decoding import encoding_scope, use_encoding
from relsift.core.io.inputs import Inputs, report_skipped
from relsift.core.io.sources import AnyPath
from relsift.plugins.shared.inputs import open_inputs
from relsift.slots.aliases import read_aliases
from relsift.slots.index import Index, writing


@encoding_scope()
def index(
    *inputs: AnyPath,
    output: AnyPath,
    aliases: AnyPath | None = None,
    format: str | None = None,
    encoding: str | None = None,
) -> dict[str, int]:
    """Add files to the index at `output`, and return counts of what was done.

    A file that is already there is skipped or, if it has changed, replaced.

    Args:
        inputs: Files, folders, or `-` for standard input.
        aliases: A table of names with their aliases, or a MediaWiki dump to mine them from.
        format: A reader's name. By default, each file's content decides.
        encoding: That of input which is not UTF-8, UTF-16 or Windows-1252.
    """
    use_encoding(encoding)
    if not inputs and not aliases:
        raise UserError("there is nothing to add", "Name files or folders, or --aliases.")
    target = Path(output).expanduser()
    given = open_inputs(
        inputs, format, [aliases, *(f"{target}{end}" for end in ("", "-wal", "-shm"))]
    )
    counts = Counter({"files added": 0, "files unchanged": 0, "passages added": 0})
    with writing(target) as store:
        for item in map(str, given.items):
            for source in given.sources(item):
                counts.update(_add(store, given, source, in_folder=Path(item).is_dir()))
        if aliases:
            kept, dropped = read_aliases(Path(aliases).expanduser())
            store.add_aliases(kept)
            counts.update({"aliases added": len(kept), "aliases dropped as ambiguous": dropped})
        counts["passages in the index"] = len(store)
        if not (counts["passages in the index"] or aliases):
            raise UserError("there is no text in the input", "Give files or folders with text.")
    report_skipped(given.skipped)
    return dict(counts)


def _add(store: Index, inputs: Inputs, source: Source, in_folder: bool) -> dict[str, int]:
    file = source.path
    name, digest = str(file.resolve()), ""
    if file.is_file():
        digest = digest_of_files(file)
        if (notes := file.with_suffix(".ann")).is_file():  # brat's annotations lie beside the text.
            digest += digest_of_files(notes)
    else:
        name = f"{source.name} {uuid.uuid4()}"  # What comes through a pipe is always new.
    if store.digest(name) == digest:
        return {"files unchanged": 1}

    def corpora() -> Iterator[Corpus]:
        for batch in inputs.batches_of(source, in_folder):
            corpus = batch()
            inputs.skipped += corpus.skipped
            yield corpus

    passages = store.add(name, digest, corpora())
    return {"files added": int(passages > 0), "passages added": passages}
