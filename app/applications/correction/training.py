"""What `--train` names: clean text in any format, and tables of translations and post-edits."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from relsift.applications.words import read_words
from relsift.config import Config
from relsift.core import Corpus, Source, Symbols, UserError
from relsift.core.data.columns import Ints
from relsift.core.data.corpus import MAX_TOKENS
from relsift.core.data.tables import Tokens
from relsift.core.io.inputs import report_skipped
from relsift.core.io.sources import AnyPath
from relsift.plugins.readers.text import passages
from relsift.plugins.shared.sheets import read_sheet

LEAST_PAIRS = 100


def read_training(paths: Sequence[AnyPath], config: Config) -> tuple[Corpus, Corpus | None]:
    """The clean sentences, and any translations, whose post-edits are the last of those."""
    paths = [Path(path).expanduser() for path in paths]
    tables = [path for path in paths if _has_pairs(path)]
    texts = [path for path in paths if path not in tables]
    if not tables:
        return read_words(texts, config), None
    translations, post_edits = _read_pairs(tables, config)
    if not texts:
        return post_edits, translations
    # A model that had seen a post-edit already would seem to repair its translation well.
    clean, seen = read_words(texts, config), set(_spellings(post_edits))
    clean = clean.take(np.array([spelling not in seen for spelling in _spellings(clean)]))
    return Corpus.concat([replace(clean, tagset=None), post_edits]), translations


def _has_pairs(path: Path) -> bool:
    if not path.is_file():
        return False
    if path.suffix.lower() == ".xlsx":
        return True
    source = Source(path)
    lines = [line.strip() for line in source.head.splitlines() if line.strip()]
    source.close()
    return 2 * sum(line.count(b"\t") == 1 for line in lines) > len(lines)


def _read_pairs(tables: Sequence[Path], config: Config) -> tuple[Corpus, Corpus]:
    pairs, skipped = list[list[str]](), Counter[str]()
    for table in tables:
        rows = [row.cells for row in read_sheet(table)]
        whole = [row for row in rows if len(row) == 2]
        skipped["lines that are not a translation, a tab and a post-edit"] += len(rows) - len(whole)
        if 2 * sum(set(a.split()).isdisjoint(b.split()) for a, b in whole) > len(whole):
            remedy = "Give a translation, a tab and its post-edit on each line, or plain text."
            raise UserError("the two columns have no words in common", remedy, table)
        pairs += whole

    sides = [_rows_of([pair[side] for pair in pairs], tables[0].name) for side in (0, 1)]
    preparer = config.preparer(sides[1])
    translations, post_edits = (_whole(preparer.tokenize(side), side) for side in sides)
    lengths = np.stack([translations.sentences.length, post_edits.sentences.length])
    fit = (lengths.min(axis=0) > 0) & (lengths.max(axis=0) <= MAX_TOKENS)
    skipped[f"pairs with no token, or over {MAX_TOKENS}"] += int((~fit).sum())
    report_skipped(+skipped)
    if fit.sum() < LEAST_PAIRS:
        remedy = "Give some thousands of pairs, or the post-edits alone as clean text."
        raise UserError(f"too few post-edits to learn from: {fit.sum()} pairs", remedy, tables[0])
    return translations.take(fit), post_edits.take(fit)


def _rows_of(texts: list[str], source: str) -> Corpus:
    rows = np.arange(len(texts))
    return passages(
        texts, list(map(str, rows)), Symbols.repeat(source, len(rows)), rows, 0 * rows, rows
    )


def _whole(sentences: Corpus, rows: Corpus) -> Corpus:
    """Each row as one sentence, however the tokenizer split it, so that the two sides align."""
    row = np.repeat(sentences.sentences.line, sentences.sentences.length)
    lengths: Ints = np.bincount(row, minlength=len(rows))
    return Corpus(replace(rows.sentences, length=lengths), Tokens(sentences.tokens.form))


def _spellings(corpus: Corpus) -> list[str]:
    everything, length = np.arange(len(corpus)), corpus.sentences.length
    spellings: list[str] = corpus.join(everything, 0 * length, length).to_pylist()
    return spellings
