"""Tags for a language that has no tagger: word classes learned from the text itself."""

from relsift.core import Annotator, Corpus, Symbols
from relsift.plugins.annotators.lexicon import Lexicon, learn_lexicon, look_up
from relsift.plugins.annotators.settings import InducedSettings


class InducedTagger(Annotator):
    needs = frozenset({"tokens"})

    def __init__(self, settings: InducedSettings) -> None:
        self.settings = settings
        self.lexicon: Lexicon = {"": "C0"}

    def fit(self, corpus: Corpus, seed: int) -> None:
        from relsift.plugins.annotators.word_classes import word_classes

        forms, classes = corpus.tokens.form, self.settings.classes
        if len(forms):
            found = word_classes(forms, corpus.offsets, classes, seed)
            tags = Symbols(found[forms.ids], [f"C{number}" for number in range(classes)])
            self.lexicon = learn_lexicon(forms, tags)

    def annotate(self, corpus: Corpus) -> Corpus:
        return corpus.with_tags(look_up(self.lexicon, corpus.tokens.form), "induced")
