"""The words that point back to an entity, in several languages."""

from functools import cache
from typing import NamedTuple

import numpy as np

from relsift.core import Corpus
from relsift.core.data.columns import Bools, Ints, rolled
from relsift.core.data.corpus import NONE
from relsift.core.data.entity_types import broad_type
from relsift.plugins.annotators.english import word_set
from relsift.plugins.annotators.spans import covered, flags_at, follows


class Anaphor(NamedTuple):
    types: tuple[str, ...]  # that its entity may have
    gender: int = 0  # -1 for masculine, 1 for feminine


HE, SHE, PERSON = Anaphor(("person",), -1), Anaphor(("person",), 1), Anaphor(("person",))
THING, WORK = Anaphor(("organization", "other")), Anaphor(("other",))
ORGANIZATION, PLACE = Anaphor(("organization",)), Anaphor(("place",))

# A pronoun that may as well be an article, a plural or "it" is left out.
_PRONOUNS = {
    "en": {HE: "he him his", SHE: "she her", THING: "it its"},
    "de": {HE: "er ihn ihm seine seiner seinem seinen", SHE: "sie"},
    "es": {HE: "él", SHE: "ella"},
    "fr": {HE: "il", SHE: "elle"},
    "it": {HE: "egli lui", SHE: "ella lei"},
    "nl": {HE: "hij hem", SHE: "zij"},
    "pt": {HE: "ele", SHE: "ela"},
    "ru": {HE: "он", SHE: "она"},
}
_DESCRIPTIONS = {  # the articles, and the nouns that they may stand before
    "en": (
        "the this",
        {
            ORGANIZATION: """company firm business corporation group band bank airline club team
                party university college school organization organisation agency startup retailer
                carmaker manufacturer publisher institute association foundation label studio""",
            WORK: """album film movie song single book novel series show game play opera record
                track episode documentary poem magazine newspaper""",
            PLACE: "city town village country island region",
        },
    ),
    "de": (
        "das der die des",
        {ORGANIZATION: "unternehmen konzern firma", WORK: "film album roman buch"},
    ),
    "es": ("la el", {ORGANIZATION: "empresa compañía firma", WORK: "película álbum novela libro"}),
    "fr": ("la le l'", {ORGANIZATION: "société entreprise groupe", WORK: "film album roman livre"}),
    "it": ("la il l'", {ORGANIZATION: "società azienda gruppo", WORK: "film album romanzo libro"}),
    "nl": ("het de", {ORGANIZATION: "bedrijf onderneming concern", WORK: "film album roman boek"}),
    "pt": ("a o", {ORGANIZATION: "empresa companhia", WORK: "filme álbum romance livro"}),
}
BEFORE_OBJECT = word_set("of in at by to for from with on and under after von de da di du van")
_NAMED_NEXT = word_set("of de di van von that which")  # "the city of Leeds" is no anaphor
# Nor is "the film industry".
_NAMED_NEXT |= word_set("industry district districts community sector world market stage scene")
_AFTER_EMPTY_IT = word_set("""
    that to whether seems appears rained said true clear possible likely unclear believed known
    thought y a faut""")


def find_anaphors(corpus: Corpus, language: str) -> tuple[Ints, Ints, list[Anaphor]]:
    """The start, the end and the meaning of each that lies in no mention."""
    articles, pronoun, noun = _words_of(language)
    words, mentions, size = corpus.words, corpus.mentions, len(corpus.tokens)
    if not words.among(pronoun.keys() | noun.keys()).any():
        return NONE, NONE, []
    first = corpus.offsets[mentions.sentence]
    taken = covered(first + mentions.start, first + mentions.end, size)
    free = ~taken & ~corpus.tokens.form.test_shape(lambda form: len(form) > 1 and form.isupper())
    goes_on = ~flags_at(corpus.offsets[1:] - 1, size)

    def before(flags: Bools) -> Bools:
        return rolled(flags, -1) & goes_on

    empty = words.among(_AFTER_EMPTY_IT)
    empty |= before(empty) & (language == "en")  # "it is clear"
    empty = words.among({"it", "il"}) & before(empty)
    alone = np.flatnonzero(words.among(pronoun) & free & ~empty)
    named = taken | words.among(_NAMED_NEXT)
    heads = words.among(noun) & free & ~before(named)
    # "Mojang, the studio" is no anaphor either, unlike "In Stockholm, the studio".
    is_object = follows(corpus, words.among(BEFORE_OBJECT))[first + mentions.start]
    is_name = ~mentions.type.test(lambda name: broad_type(name) in ("date", "number"))
    name_ends = flags_at((first + mentions.end - 1)[is_name & ~is_object], size)
    apposed = follows(corpus, follows(corpus, name_ends) & words.among({","}))
    starts = words.among(word_set(articles)) & free & ~apposed
    phrases = np.flatnonzero(starts & before(heads))
    kinds = [
        *map(pronoun.__getitem__, words[alone].tolist()),
        *map(noun.__getitem__, words[phrases + 1].tolist()),
    ]
    return np.r_[alone, phrases], np.r_[alone + 1, phrases + 2], kinds


@cache
def _words_of(language: str) -> tuple[str, dict[str, Anaphor], dict[str, Anaphor]]:
    """A language's articles, and the meanings of its pronouns and of the nouns of descriptions."""
    articles, nouns = _DESCRIPTIONS.get(language, ("", {}))
    pronoun, noun = (
        {word: kind for kind, words in table.items() for word in words.split()}
        for table in (_PRONOUNS.get(language, {}), nouns)
    )
    return articles, pronoun, noun
