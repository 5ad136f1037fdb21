"""The option `none` of a group."""

from relsift.core import Annotator, Corpus


class Nothing(Annotator):
    """Leaves a corpus as it is."""

    def annotate(self, corpus: Corpus) -> Corpus:
        return corpus
