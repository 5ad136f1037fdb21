"""`relsift query`: what an index of documents says about an entity."""

from collections import Counter
from collections.abc import Collection, Hashable
from functools import cache, lru_cache
from pathlib import Path

from relsift.core import UserError
from relsift.core.data.tables import UNTYPED
from relsift.core.io.decoding import encoding_scope, use_encoding
from relsift.core.io.inputs import report_skipped
from relsift.core.io.sources import AnyPath, files_under
from relsift.core.model.model import Model
from relsift.core.run.collector import collecting_rarely
from relsift.models.opening import model_folder, open_model
from relsift.runs.replacing import replacing
from relsift.slots.aliases import AliasTable, read_aliases
from relsift.slots.answers import FORMATS, Answers
from relsift.slots.filling import SlotFiller
from relsift.slots.index import reading
from relsift.slots.queries import Query, read_queries


@encoding_scope()
@collecting_rarely()
def query(
    model: AnyPath | Model,
    index: AnyPath,
    *entities: str,
    queries: AnyPath | None = None,
    type: str = UNTYPED,
    aliases: AnyPath | None = None,
    names: AnyPath | None = None,
    single: Collection[str] = (),
    output: AnyPath | None = None,
    format: str | None = None,
    encoding: str | None = None,
) -> Answers:
    """Fill the slots of entities from the documents in an index.

    Args:
        model: As for `extract`. It stays loaded between calls, until its files change.
        entities: The names to ask about.
        queries: A file of further names, or TAC KBP's XML.
        type: The type of the `entities`.
        aliases: A table or MediaWiki dump of aliases, beside those in the index.
        names: A table of further entity names.
        single: The relations that have one value, beside TAC KBP's.
        output: A file for the answers, or `-`.
        format: `table`, `jsonl` or `tac`. By default, the name of `output` decides.
        encoding: That of input which is not UTF-8, UTF-16 or Windows-1252.
    """
    use_encoding(encoding)
    asked = [Query(name, name, type) for name in dict.fromkeys(entities)]
    asked += read_queries(queries) if queries else []
    if not asked or not all(each.name.strip() for each in asked):
        raise UserError("there is no name to ask about", "Give one, or a file with --queries.")
    if any("\ud800" <= letter <= "\udfff" for name in entities for letter in name):
        raise UserError("a name is not UTF-8 text", "Put it in a file, and give --queries.")
    if format not in (None, *FORMATS):
        raise UserError(f"there is no format '{format}'", f"Choose from: {', '.join(FORMATS)}.")
    if isinstance(model, Model):
        loaded = open_model(model, names)
    else:
        loaded = _kept_model(
            Path(model),
            Path(names) if names else None,
            (_state(model_folder(model), model, names), encoding),
        )
    slots = sorted(set(loaded.weights.rules.relation.tolist()))
    if unknown := set(single) - set(slots):
        problem = f"the model has no relation '{min(unknown)}'"
        raise UserError(problem, f"Choose from: {', '.join(slots)}.")

    kept, dropped = read_aliases(Path(aliases).expanduser()) if aliases else ([], 0)
    table, skipped = AliasTable(kept), +Counter({"aliases dropped as ambiguous": dropped})
    with reading(Path(index).expanduser()) as store:
        filler = SlotFiller(loaded, asked, cache(lambda name: table(name) + store.aliases(name)))
        for corpus in store.search(filler.spellings):
            skipped += filler.read(corpus).skipped
    report_skipped(skipped)
    answers = Answers(asked, slots, filler.fills(single))
    if output:
        format = format or ("jsonl" if str(output).endswith(".jsonl") else "table")
        with replacing([output], [], [index, queries, aliases, names], [model, loaded]):
            answers.write(output, format)
    return answers


@lru_cache(maxsize=2)
def _kept_model(path: Path, names: Path | None, state: Hashable) -> Model:
    return open_model(path, names)


def _state(*paths: AnyPath | None) -> Hashable:
    """Changes when one of the files does."""
    given = [Path(path).expanduser().resolve() for path in paths if path]
    files = [file for path in given for file in (files_under(path) if path.is_dir() else [path])]
    return tuple((file, file.stat().st_mtime_ns) for file in files if file.exists())
