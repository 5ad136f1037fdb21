"""The taggers that need no other library."""

from collections.abc import Callable
from typing import cast

from relsift.core import Annotator, Corpus
from relsift.core.data.corpus import TagSet
from relsift.plugins.annotators.settings import AutoTaggerSettings, InducedSettings
from relsift.plugins.shared.languages import is_english
from relsift.plugins.shared.lexicon import Lexicon, learn_lexicon, look_up, without_words

_TAGGED = "the tags of {:,} single words, among them names that no table lists"


class GivenTagger(Annotator):
    needs = frozenset({"tokens"})

    def __init__(self) -> None:
        self.tagset: str | None = None

    def fit(self, corpus: Corpus, seed: int) -> None:
        self.tagset = corpus.tagset

    def annotate(self, corpus: Corpus) -> Corpus:
        if len(corpus.tokens) and corpus.tokens.tag is None:
            raise corpus.error(0, "tagger=given, but the input has no tags", "Use tagger=auto.")
        if len(corpus.tokens) and self.tagset not in (None, corpus.tagset):
            problem = (
                f"these tags are of the set '{corpus.tagset}', not '{self.tagset}' as in training"
            )
            raise corpus.error(0, problem, "Tag all text alike, or use tagger=auto.")
        return corpus


class EnglishTagger(Annotator):
    """Gives universal tags, in place of any that the corpus has."""

    needs = frozenset({"tokens"})

    def annotate(self, corpus: Corpus) -> Corpus:
        from relsift.plugins.shared.english import english_tagger
        from relsift.plugins.shared.spelling import traits

        tags = english_tagger().tag(corpus, traits(corpus.tokens.form.names))
        return corpus.with_tags(tags, "universal")


class InducedTagger(Annotator):
    """Gives word classes that are learned from the text itself, in any language."""

    needs = frozenset({"tokens"})

    def __init__(self, settings: InducedSettings) -> None:
        self.settings = settings
        self.lexicon: Lexicon = {"": "C0"}

    def fit(self, corpus: Corpus, seed: int) -> None:
        from relsift.plugins.shared.word_classes import induce_lexicon

        if len(corpus.tokens):
            self.lexicon = induce_lexicon(
                corpus.tokens.form, corpus.offsets, self.settings.classes, seed
            )

    def annotate(self, corpus: Corpus) -> Corpus:
        return corpus.with_tags(look_up(self.lexicon, corpus.tokens.form), "induced")

    def forget(self, is_private: Callable[[str], bool]) -> list[str]:
        self.lexicon = without_words(self.lexicon, is_private)
        return [_TAGGED.format(len(self.lexicon))]


class AutoTagger(Annotator):
    """Text without the training text's kind of tags gets each word's commonest tag there."""

    needs = frozenset({"tokens"})

    def __init__(self, settings: AutoTaggerSettings) -> None:
        self.settings = settings
        self.given = False
        self.tagset = "universal"
        self.lexicon: Lexicon | None = None  # None: the shipped English tagger serves

    def fit(self, corpus: Corpus, seed: int) -> None:
        english = is_english(self.settings.language)
        self.given = "tags" in corpus.has
        if not self.given and not english:
            induced = InducedTagger(InducedSettings())
            induced.fit(corpus, seed)
            self.tagset, self.lexicon = "induced", induced.lexicon
        elif self.given and not (english and corpus.tagset == "universal"):
            self.tagset = str(corpus.tagset)
            self.lexicon = learn_lexicon(corpus.tokens.form, corpus.tags)

    def annotate(self, corpus: Corpus) -> Corpus:
        if self.given and corpus.tagset == self.tagset:
            return corpus
        if self.lexicon is None:
            return EnglishTagger().annotate(corpus)
        tags = look_up(self.lexicon, corpus.tokens.form)
        return corpus.with_tags(tags, cast(TagSet, self.tagset))

    def forget(self, is_private: Callable[[str], bool]) -> list[str]:
        self.lexicon = self.lexicon and without_words(self.lexicon, is_private)
        return [_TAGGED.format(len(self.lexicon))] if self.lexicon else []
