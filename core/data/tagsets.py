"""Which tag set some tags belong to, and Penn Treebank tags as universal ones."""

from relsift.core.data.columns import Symbols
from relsift.core.data.corpus import Corpus, TagSet
from relsift.core.errors import UserError

_PENN_TAGS_OF = {
    "ADJ": "JJ JJR JJS AFX",
    "ADP": "IN RP",
    "ADV": "RB RBR RBS WRB",
    "AUX": "MD",
    "CCONJ": "CC",
    "DET": "DT PDT WDT",
    "INTJ": "UH",
    "NOUN": "NN NNS",
    "NUM": "CD",
    "PART": "POS TO",
    "PRON": "PRP PRP$ WP WP$ EX",
    "PROPN": "NNP NNPS",
    "PUNCT": ". , : `` '' ( ) -LRB- -RRB- HYPH NFP",
    "SCONJ": "",
    "SYM": "SYM $ #",
    "VERB": "VB VBD VBG VBN VBP VBZ",
    "X": "FW LS ADD GW XX",
}
UNIVERSAL = tuple(_PENN_TAGS_OF)
PENN_TO_UNIVERSAL = {tag: upos for upos, tags in _PENN_TAGS_OF.items() for tag in tags.split()}


def identify(tags: Symbols) -> TagSet:
    """The tag set that covers nearly all these tokens; real files have a few stray tags."""
    counts = dict(zip(tags.names, tags.counts().tolist(), strict=True))

    def covers(tagset: tuple[str, ...] | dict[str, str]) -> bool:
        return bool(sum(counts.get(tag, 0) for tag in tagset) >= 0.95 * len(tags))

    return "universal" if covers(UNIVERSAL) else "penn" if covers(PENN_TO_UNIVERSAL) else "other"


def universal_tags(corpus: Corpus, user: str) -> Symbols:
    """The corpus's tags as universal ones, or an error that says that `user` needs those."""
    if corpus.tagset == "penn":
        return corpus.tags.map(lambda tag: PENN_TO_UNIVERSAL.get(tag, "X"))
    if corpus.tagset == "universal":
        return corpus.tags
    raise UserError(
        f"{user} needs universal or Penn tags, and this corpus's tag set is '{corpus.tagset}'",
        "Give such tags in the input, choose a tagger that makes them, or use another parser.",
    )
