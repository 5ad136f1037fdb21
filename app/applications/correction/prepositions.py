"""Which preposition, if any, belongs between two stretches of words.

A classifier sees the whole sentence around the slot. A trigram model, which is better at fixed
phrases, has a say in which of its first choices should replace the written word.
"""

from dataclasses import replace

import numpy as np

from relsift.applications.correction.edits import EditKind, Edits
from relsift.applications.correction.softmax import Softmax, batches
from relsift.applications.correction.text import Text, spelling_hashes
from relsift.applications.correction.trigrams import Trigrams
from relsift.core import Corpus, Symbols, UserError
from relsift.core.data.columns import Bools, Floats, Ints
from relsift.core.data.tables import Tokens
from relsift.core.run.stages import Stage
from relsift.plugins.shared.hashing import combine, scramble

MOST = 31
LEAST_COUNT = 10
EPOCHS = 2
RIVALS = 4
TRIGRAM_WEIGHT = 0.4
COMMON = 0.03  # of all prepositions: one with a smaller share is rare
EMPTY_SHARE = 0.15  # of the gaps without a preposition, which are many and alike, is learned from

# A view (see `Text.views`) of a token. Around the slot stand J K L _ R S T. V, N and P are the
# last verb, noun and preposition before it; O ends the next run of nouns.
TEMPLATES = """
    wL, wR, wK, wS, cL, cR, cK, cS, eL, eR, tL tR, wL wR, wK wL, wR wS, cL cR, wL cR, cL wR, wL tR,
    tL wR, cK cL, cR cS, tK tL tR, tL tR tS, tK tL tR tS, wL wR wS, wK wL wR, eR eS, tJ tK tL,
    tR tS tT, wR cS, cK wL, tL eR tS, wV, wV tL, wV tL tR, wN, wO, cO, eO, cO tR, wV cO, wL cO,
    cL wO, wP, wP cL, wP tL cR, wL wO"""
# In the tree, D heads the phrase that follows the slot, and G governs D.
ARC_TEMPLATES = ", wG, wD, cG cD, wG cD, cG wD, tG tL tD"


def find_prepositions(tagged: Corpus) -> list[str]:
    """The commonest adpositions. Where the tags name none, the commonest words stand in."""
    words = tagged.words
    counts = words.counts()
    adposition = tagged.tags.encode(["ADP", "IN", "TO"]) >= 0
    uses = words[adposition].counts() if adposition.any() else counts
    fit = (uses >= LEAST_COUNT) & (uses > counts / 5)
    ranked = (words.names[word] for word in np.argsort(-uses, kind="stable") if fit[word])
    found = [word for word in ranked if word[0].isalpha()][:MOST]
    if not found:
        problem = f"too little text to learn from: no preposition occurs {LEAST_COUNT} times"
        raise UserError(problem, "Give --train more text, and name its language, as language=fr.")
    return found


class Prepositions:
    def __init__(self, prepositions: list[str], parser: Stage | None) -> None:
        self.choices, self.parser = ["", *prepositions], parser
        templates = TEMPLATES + (ARC_TEMPLATES if parser else "")
        self.templates = [list(map(tuple, each.split())) for each in templates.split(",")]
        self.signs = np.ones(len(self.templates), np.float32)
        self.model = Softmax(len(self.choices), bits=20)
        self.counts = np.ones(len(self.choices))
        self.trigrams: Ints = np.empty((3, 0), np.int64)

    def learn(self, text: Text, random: np.random.Generator) -> None:
        """Learn the prepositions of clean text, and where it has none."""
        written = text.corpus.words.encode(self.choices, 0)
        self.counts += np.bincount(written, minlength=len(self.choices))
        anchors = self._anchors(text, written > 0)
        last = np.union1d(text.place, text.place + 1)  # A sentence's end is predicted too.
        self.trigrams = np.hstack([self.trigrams, text.views["w"][np.add.outer([-2, -1, 0], last)]])
        filled = np.flatnonzero(written)
        for _ in range(EPOCHS):
            # A slot is a preposition's place, or the gap before any token.
            gaps = np.flatnonzero(random.random(len(written)) < EMPTY_SHARE)
            place, chosen = text.place[np.r_[filled, gaps]], np.r_[written[filled], 0 * gaps]
            for slots in batches(random.permutation(len(place))):
                left, right = place[slots] - 1, place[slots] + (chosen[slots] > 0)
                features = self._features(text, anchors, left, right)
                self.model.learn(features, self.signs, chosen[slots])

    def propose(self, text: Text) -> Edits:
        """For each preposition, its best replacement and its removal."""
        written = text.corpus.words.encode(self.choices, 0)
        anchors = self._anchors(text, written > 0)
        token = np.flatnonzero((written > 0) & text.movable)
        features = (
            self._features(text, anchors, at - 1, at + 1) for at in batches(text.place[token])
        )
        likelihood = np.concatenate([self.model.log_probabilities(f, self.signs) for f in features])
        likelihood[:, 0] -= np.log(EMPTY_SHARE)

        slot, written = np.arange(len(token)), written[token]
        odds = likelihood - likelihood[slot, written][:, None]
        odds[slot, written] = -np.inf
        rivals = np.argsort(-odds[:, 1:])[:, :RIVALS].T + 1  # [rivals, slots]
        fluency = self._fluency(text, token, np.vstack([written, rivals]))
        mixed = (1 - TRIGRAM_WEIGHT) * odds[slot, rivals]
        mixed += TRIGRAM_WEIGHT * (fluency[1:] - fluency[0])

        # A rare preposition is unlikely anywhere, yet mistakes are mostly among the common ones.
        rarity = -np.log(np.minimum(self.counts / self.counts[1:].sum() / COMMON, 1))
        best = (mixed - rarity[rivals]).argmax(axis=0)
        word, replaced, removed = rivals[best, slot], mixed[best, slot], odds[:, 0]
        score, spelled = replaced - rarity[word] - 2 * rarity[written], Symbols(word, self.choices)
        return Edits.concat(
            [
                Edits.of(EditKind.PREPOSITION, token, 1, score, replaced, spelled),
                Edits.of(
                    EditKind.EXTRA_PREPOSITION, token, 1, removed - 2 * rarity[written], removed
                ),
            ]
        )

    def _fluency(self, text: Text, token: Ints, choices: Ints) -> Floats:
        """[choices, slots]: the log probability of the three trigrams that hold each choice."""
        model, fluency = Trigrams(self.trigrams), np.zeros(choices.shape)
        window = text.views["w"][np.add.outer(np.arange(-2, 3), text.place[token])]
        for row, choice in enumerate(choices):
            window[2] = spelling_hashes(Symbols(choice, self.choices))
            for start in range(3):
                fluency[row] += model.log_probability(window[start : start + 3])
        return fluency

    def _features(self, text: Text, anchors: dict[str, Ints], left: Ints, right: Ints) -> Ints:
        at = {"J": left - 2, "K": left - 1, "L": left, "R": right, "S": right + 1, "T": right + 2}
        at |= {name: found[left if name in "VNP" else right] for name, found in anchors.items()}
        columns = [
            scramble(combine((text.views[view][at[token]] for view, token in template), number))
            for number, template in enumerate(self.templates)
        ]
        return np.stack(columns, axis=1)

    def _anchors(self, text: Text, preposition: Bools) -> dict[str, Ints]:
        """For each place, those of the tokens that the templates name."""
        outside = text.padded(np.ones_like(preposition)) == 0
        places = np.arange(len(outside))

        def tagged(*tags: str) -> Bools:
            return text.padded(text.tags.encode(tags) >= 0) > 0

        def last(wanted: Bools) -> Ints:
            return np.maximum.accumulate(np.where(wanted | outside, places, 0))

        def following(wanted: Bools) -> Ints:
            return np.minimum.accumulate(np.where(wanted | outside, places, len(places))[::-1])[
                ::-1
            ]

        noun = tagged("NOUN", "PROPN", "NUM", "PRON")
        anchors = {
            "V": last(tagged("VERB")),
            "N": last(tagged("NOUN", "ADJ")),
            "P": last(text.padded(preposition) > 0),
            "O": following(noun & ~np.roll(noun, -1)),
        }
        if self.parser:
            head = _heads_without(preposition, text, self.parser)
            top = following(text.padded(~preposition) > 0)
            for _ in range(3):
                top = np.where((head[top] > top) & (top < anchors["O"]), head[top], top)
            anchors |= {"D": top, "G": head[top]}
        return anchors


def _heads_without(preposition: Bools, text: Text, parser: Stage) -> Ints:
    """The place of each place's head, in trees that the written prepositions cannot sway."""
    corpus, kept = text.corpus, np.flatnonzero(~preposition)
    lengths = np.bincount(text.sentence[kept], minlength=len(corpus))
    tokens = Tokens(corpus.tokens.form[kept], text.tags[kept])
    rest = Corpus(replace(corpus.sentences, length=lengths), tokens, tagset=text.vocabulary.tagset)
    head = parser.parse(rest).head
    above = kept[rest.offsets[text.sentence[kept]] + head - 1]
    places = np.zeros(len(preposition), np.int64)
    places[kept] = np.where(head > 0, text.place[above], 0)
    return text.padded(places)
