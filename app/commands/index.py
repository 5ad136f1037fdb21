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
from relsift.runs.replacing import replacing
from relsift.slots.aliases import read_aliases
from relsift.slots.index import JOURNALS, Index, writing

_COUNTS = ("files added", "files unchanged", "files removed", "passages added")


@encoding_scope()
def index(
    *inputs: AnyPath,
    output: AnyPath,
    aliases: AnyPath | None = None,
    format: str | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
    encoding: str | None = None,
) -> dict[str, int]:
    """Add files to the index at `output`, and return counts of what was done.

    A file that is already there is skipped or, if it has changed, replaced. The index mirrors each
    folder that it is given: what is no longer in the folder is removed.

    Args:
        inputs: Files, folders, or `-` for standard input.
        aliases: A table of names with their aliases, or a MediaWiki dump to mine them from.
        format: A reader's name. By default, each file's content decides.
        text_column, id_column: Their titles in a table of documents, where those are unclear.
        encoding: That of input which is not UTF-8, UTF-16 or Windows-1252.
    """
    use_encoding(encoding)
    if not inputs and not aliases:
        raise UserError("there is nothing to add", "Name files or folders, or --aliases.")
    target = Path(output).expanduser()
    journals = (f"{target}{end}" for end in JOURNALS)
    columns = {"text_column": text_column, "id_column": id_column}
    given = open_inputs(inputs, format, [aliases, target, *journals], settings=columns)
    counts = Counter(dict.fromkeys(_COUNTS, 0))
    with replacing([target], inputs, [aliases]), writing(target) as store:
        was_empty = not len(store)
        counts.update(
            _mirror(store, given, "".join(filter(None, [format, encoding, *columns.values()])))
        )
        if aliases:
            kept, dropped = read_aliases(Path(aliases).expanduser())
            store.add_aliases(kept)
            counts.update({"aliases added": len(kept), "aliases dropped as ambiguous": dropped})
        counts["passages in the index"] = len(store)
        if was_empty and not (counts["passages in the index"] or aliases):
            raise UserError("there is no text in the input", "Give files or folders with text.")
    report_skipped(given.skipped)
    return dict(counts)


def _mirror(store: Index, given: Inputs, settings: str) -> Counter[str]:
    """Add what is new or changed, and remove what has left the folders or has moved."""
    known, counts = store.files(), Counter[str]()
    seen: dict[Path, tuple[str, str]] = {}  # Links may lead to one file twice.
    for item in map(str, given.items):
        for source in given.sources(item):
            if (file := source.path.resolve()) in seen:
                continue
            name, digest = seen[file] = _identity(source, settings)
            if known.get(name) == digest:
                counts["files unchanged"] += 1
                continue
            failures = len(given.unreadable)
            passages = store.add(name, digest, _read(given, source, Path(item).is_dir()))
            if len(given.unreadable) > failures:  # Or it would pass for unchanged next time.
                passages -= store.remove(name)
            counts.update({"files added": int(passages > 0), "passages added": passages})

    folders = [Path(item).resolve() for item in map(str, given.items) if Path(item).is_dir()]
    present = dict(seen.values())
    arrived = {digest for name, digest in present.items() if digest and name not in known}
    for name in known.keys() - present.keys():
        moved = Path(name) in seen or (known[name] in arrived and not Path(name).exists())
        if moved or any(map(Path(name).is_relative_to, folders)):
            counts["files removed"] += store.remove(name) > 0
    return counts


def _identity(source: Source, settings: str) -> tuple[str, str]:
    """The name that a file has in the index, and a digest of it as it is to be read."""
    file = source.path
    if source.name == "<stdin>" or not file.is_file():
        return f"{source.name} {uuid.uuid4()}", ""  # What comes through a pipe is always new.
    digest = digest_of_files(file)
    if (notes := file.with_suffix(".ann")).is_file():  # brat's annotations lie beside the text.
        digest += digest_of_files(notes)
    # A link is known by its own place, so that it belongs to the folder that holds it.
    return str(file.parent.resolve() / file.name), digest + settings


def _read(inputs: Inputs, source: Source, in_folder: bool) -> Iterator[Corpus]:
    for batch in inputs.batches_of(source, in_folder):
        corpus = batch()
        inputs.skipped += corpus.skipped
        yield corpus
