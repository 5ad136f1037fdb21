"""Tokenised text for the applications, which have no use for entities or relations."""

from collections.abc import Sequence
from dataclasses import replace

from relsift.config import Config
from relsift.core import Corpus
from relsift.core.io.inputs import Input, report_skipped


def read_words(items: Sequence[Input], config: Config) -> Corpus:
    """Tokenised sentences. Plain text and annotated files may be mixed."""
    inputs = config.inputs(items)
    batches = [batch() for batch in inputs.batches()]
    report_skipped(sum((batch.skipped for batch in batches), inputs.skipped))
    parts = [b.words_only() for b in batches if "tokens" in b.has]
    if plain := [batch for batch in batches if "tokens" not in batch.has]:
        text = Corpus.concat(plain)
        parts.append(config.preparer(text).tokenize(text))
    words = Corpus.concat(parts)
    return replace(words.uncounted(), sentences=replace(words.sentences, conllu=None))
