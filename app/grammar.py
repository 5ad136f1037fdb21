"""Words, tags and trees for the applications, which have no use for entities or relations."""

from collections.abc import Sequence
from dataclasses import replace

from relsift.config import Config
from relsift.core import Corpus
from relsift.core.inputs import Input, Inputs, report_skipped
from relsift.core.stages import Stage


def stage(config: Config, group: str, training: Corpus) -> Stage:
    """The chosen tokenizer, tagger or parser, which learns from `training` when first used."""
    return Stage(config.choices[group], lambda: training, config["seed"], config.cache)


def read_words(items: Sequence[Input], config: Config) -> Corpus:
    """Tokenised sentences. Plain text and annotated files may be mixed."""
    inputs = Inputs(items, config["data"]["format"])
    batches = [batch() for batch in inputs.batches()]
    report_skipped(sum((batch.skipped for batch in batches), inputs.skipped))
    parts = [Corpus(b.sentences, b.tokens, tagset=b.tagset) for b in batches if "tokens" in b.has]
    if plain := [batch for batch in batches if "tokens" not in batch.has]:
        text = Corpus.concat(plain)
        parts.append(stage(config, "tokenizer", text).annotate(text))
    words = Corpus.concat(parts)
    return replace(words.uncounted(), sentences=replace(words.sentences, conllu=None))
