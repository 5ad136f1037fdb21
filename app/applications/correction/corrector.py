"""Learning from the training text, and choosing the edits to make."""

import numpy as np

from relsift.applications.correction.confidence import AgainstCleanText, ByPostEdits, edit_features
from relsift.applications.correction.distance import changes_in_distance
from relsift.applications.correction.edits import Edits
from relsift.applications.correction.order import Order
from relsift.applications.correction.prepositions import Prepositions, find_prepositions
from relsift.applications.correction.repetitions import Repetitions
from relsift.applications.correction.text import Text, Vocabulary
from relsift.config import Config
from relsift.core import Corpus, UserError
from relsift.core.data.columns import Floats

LEAST_TOKENS = 2_000
LEAST_OUTCOMES = 50  # edits that helped, and as many that did harm, to learn confidence from
FOLDS = 5
STRETCHES = 4 * FOLDS


class Corrector:
    """Learns from `clean` sentences, of which the last are the post-edits of any `translations`.

    The text that sets the confidence is scored before the models learn from it.
    """

    def __init__(
        self, clean: Corpus, translations: Corpus | None, config: Config, with_arcs: bool
    ) -> None:
        if len(clean.tokens) < LEAST_TOKENS or len(clean) < STRETCHES:
            size = f"{len(clean.tokens):,} words in {len(clean):,} sentences"
            least = f"{LEAST_TOKENS:,} words in {STRETCHES} sentences"
            remedy = f"Give --train at least {least}; good results take 200,000 words."
            raise UserError(f"too little text to learn from: {size}", remedy)
        preparer = config.preparer(clean)
        clean = preparer.annotate(clean, "tags")
        parser = preparer.stages["parser"] if with_arcs else None
        self.random = np.random.default_rng(config["seed"])
        self.vocabulary = Vocabulary.learn(clean, config["seed"])
        repetitions = Repetitions()
        self.known = repetitions.counts
        self.models = Prepositions(find_prepositions(clean), parser), Order(parser), repetitions
        self.confidence = (
            self._learn_clean(clean)
            if translations is None
            else self._learn_pairs(clean, translations, config["seed"])
        )

    def propose(self, corpus: Corpus) -> tuple[Text, Edits]:
        """Every edit after which the models like the text better."""
        text = Text(corpus, self.vocabulary)
        edits = Edits.concat([model.propose(text) for model in self.models])
        return text, edits[edits.odds > 0]

    def repair(self, corpus: Corpus, least: float) -> tuple[Edits, Floats]:
        """The edits of at least this confidence, in the text's order, and their confidence.

        Each was judged with its neighbours as written, so of two that touch the likelier is made.
        """
        text, edits = self.propose(corpus)
        confidence = self.confidence(text, edits, self.known)
        sure = np.flatnonzero(confidence >= least)
        ranked = sure[np.argsort(-edits.odds[sure], kind="stable")]
        taken, chosen = np.zeros(text.place[-1] + 2, bool), []
        for edit in ranked.tolist():
            first, last = text.place[edits.start[edit]], text.place[edits.end[edit] - 1]
            if not taken[first - 1 : last + 2].any():
                taken[first : last + 1] = True
                chosen.append(edit)
        rows = np.array(sorted(chosen, key=edits.start.__getitem__), np.int64)
        return edits[rows], confidence[rows]

    def _learn(self, corpus: Corpus) -> None:
        text = Text(corpus, self.vocabulary)
        for model in self.models:
            model.learn(text, self.random)

    def _learn_clean(self, clean: Corpus) -> AgainstCleanText:
        # Whole stretches are held out, since the input too will be other documents.
        held_out = np.arange(len(clean)) * STRETCHES // len(clean) % FOLDS == FOLDS // 2
        self._learn(clean.take(~held_out))
        confidence = AgainstCleanText(*self.propose(clean.take(held_out)))
        self._learn(clean.take(held_out))
        return confidence

    def _learn_pairs(self, clean: Corpus, translations: Corpus, seed: int) -> ByPostEdits:
        fold = np.arange(len(translations)) % FOLDS
        clean_fold = np.r_[np.zeros(len(clean) - len(fold), int), fold]
        self._learn(clean.take(clean_fold == 0))
        features, changes = [], []
        for number in range(1, FOLDS):
            post_edits = clean.take(clean_fold == number)
            text, edits = self.propose(translations.take(fold == number))
            features.append(edit_features(text, edits, self.known))
            changes.append(changes_in_distance(text, edits, post_edits))
            self._learn(post_edits)
        change = np.concatenate(changes)
        if min(helped := (change < 0).sum(), harmed := (change > 0).sum()) < LEAST_OUTCOMES:
            problem = f"too few post-edits to learn from: {helped} edits help and {harmed} do harm"
            remedy = "Give some thousands of pairs, or the post-edits alone as clean text."
            raise UserError(problem, remedy)
        return ByPostEdits(np.concatenate(features)[change != 0], change[change != 0] < 0, seed)
