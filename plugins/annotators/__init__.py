"""Tokens, entities, links, labels, tags, and the status of facts."""

from collections.abc import Iterator

from relsift.core import Plugin, hookimpl
from relsift.plugins.annotators.settings import (
    AutoTaggerSettings,
    CapitalsSettings,
    CueSettings,
    DistantSettings,
    EntitySettings,
    InducedSettings,
    LinkSettings,
    NameSettings,
    SpacySettings,
    TokenizerSettings,
    TransformersSettings,
)

_ANNOTATORS: dict[str, dict[str, tuple[str, type | None, str]]] = {
    "tokenizer": {
        "punkt": (
            "tokens.tokenizer:Tokenizer",
            TokenizerSettings,
            "Sentences and tokens, in any script",
        )
    },
    "entities": {
        "auto": (
            "entities.finder:EntityFinder",
            EntitySettings,
            "Listed names, values and a tagger",
        ),
        "capitals": ("entities.finder:EntityFinder", CapitalsSettings, "The same, by capitals"),
        "names": ("entities.finder:EntityFinder", NameSettings, "Only the names in the tables"),
        "transformers": (
            "entities.with_transformers:TaughtFinder",
            TransformersSettings,
            "As auto, taught by a pretrained model",
        ),
        "nltk": ("with_nltk:NltkEntities", None, "NLTK's English entity chunker"),
        "spacy": ("with_spacy:SpacyEntities", SpacySettings, "A spaCy pipeline's entities"),
    },
    "linker": {
        "rules": ("links.linker:Linker", LinkSettings, "Short names, abbreviations and pronouns"),
        "none": ("nothing:Nothing", None, "Each mention stands for its own words"),
    },
    "status": {
        "cues": ("status.judge:CueJudge", CueSettings, "Denial and doubt, by cues and their scope"),
        "none": ("nothing:Nothing", None, "Whatever matches is stated"),
    },
    "labeller": {
        "distant": (
            "labels.distant:DistantLabeller",
            DistantSettings,
            "Labels from a table of facts",
        )
    },
    "tagger": {
        "auto": (
            "tags.taggers:AutoTagger",
            AutoTaggerSettings,
            "The input's, else English or induced",
        ),
        "english": ("tags.taggers:EnglishTagger", None, "Universal tags from the shipped model"),
        "given": ("tags.taggers:GivenTagger", None, "The input's own tags"),
        "induced": (
            "tags.taggers:InducedTagger",
            InducedSettings,
            "Word classes learned from the text",
        ),
        "nltk": ("with_nltk:NltkTagger", None, "Penn tags from NLTK's English tagger"),
        "spacy": ("with_spacy:SpacyTagger", SpacySettings, "A spaCy pipeline's universal tags"),
    },
}


@hookimpl
def relsift_annotators() -> Iterator[Plugin]:
    for group, options in _ANNOTATORS.items():
        for name, (factory, settings, summary) in options.items():
            yield Plugin(name, f"{__name__}.{factory}", settings, summary, group)
