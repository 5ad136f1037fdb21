"""What holds for all the parsers that learn from tags."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from relsift.core import PluginError, Sentence, Symbols, UserError, corpus_of
from relsift.core.data.corpus import MAX_TOKENS
from relsift.core.data.trees import find_non_tree
from relsift.core.io.inputs import Inputs
from relsift.core.run import threads
from relsift.plugins.evaluators.attachment import attachment
from relsift.plugins.parsers.baselines import Given, LeftBranching
from relsift.plugins.parsers.dmv.parser import Dmv
from relsift.plugins.parsers.dop.parser import SubtreeDop
from relsift.plugins.parsers.ncmi.parser import NcmiMst
from relsift.plugins.parsers.settings import DmvSettings, DmvUdSettings, DopSettings, NcmiSettings
from relsift.plugins.parsers.toolkit import SentenceParser, eisner

PARSERS = {
    "dmv": (Dmv, DmvSettings(iterations=3)),
    "dmv_ud": (Dmv, DmvUdSettings(iterations=3)),
    "ncmi": (NcmiMst, NcmiSettings()),
    "ncmi_ud": (NcmiMst, NcmiSettings(priors="ud")),
    "ncmi_printed": (
        NcmiMst,
        NcmiSettings("none", association="printed", distance="absolute", decoder="chu_liu_edmonds"),
    ),
    "dop": (SubtreeDop, DopSettings(iterations=2)),
    "dop_ud": (SubtreeDop, DopSettings(priors="ud", iterations=2, fragment_size=3)),
}
every_parser = pytest.mark.parametrize("name", PARSERS)
WITH_UD_PRIORS = ["dmv_ud", "ncmi_ud", "dop_ud"]


def fitted(name, corpus, seed=0, **changes):
    parser_type, settings = PARSERS[name]
    parser = parser_type(replace(settings, **changes))
    parser.fit(corpus, seed)
    return parser


def tagged(*sentences):
    return corpus_of(Sentence([tag.lower() for tag in tags], tags=tags) for tags in sentences)


def language(head_final=False, count=200):
    """Clauses with a subject, an object and an adpositional phrase, and their UD trees."""
    rng = np.random.default_rng(0)
    if head_final:
        tags, heads = "DET NOUN NOUN ADP ADJ NOUN VERB PUNCT", [2, 7, 7, 3, 6, 7, 0, 7]
    else:
        tags, heads = "DET NOUN VERB ADJ NOUN ADP NOUN PUNCT", [2, 3, 0, 5, 3, 7, 5, 3]
    closed = {"DET": "the", "ADP": "of", "PUNCT": "."}
    sentences = [
        Sentence(
            [closed.get(t) or f"{t}{rng.integers(999)}" for t in tags.split()],
            tags=tags.split(),
            heads=heads,
        )
        for _ in range(count)
    ]
    aside = ["ADP", "NOUN", "PUNCT"] if not head_final else ["NOUN", "ADP", "PUNCT"]
    aside_heads = [0, 1, 1] if head_final else [2, 0, 2]
    forms = [closed.get(tag, "course") for tag in aside]
    return corpus_of(sentences + [Sentence(forms, tags=aside, heads=aside_heads)] * 10)


def varied(count=300):
    rng = np.random.default_rng(0)
    tags = ["DET", "NOUN", "VERB", "ADP", "PROPN", "PUNCT"]
    return tagged(*(rng.choice(tags, n).tolist() for n in rng.integers(1, 25, count)))


def assert_trees(trees, corpus):
    others = [] if trees.runners_up is None else trees.runners_up.T
    for head in [trees.head, *others]:
        assert len(head) == len(corpus.tokens)
        assert find_non_tree(head, corpus.offsets) is None


def test_baselines():
    corpus = corpus_of([Sentence(list("abc"), heads=[0, 1, 1]), Sentence(["d"], heads=[0])])
    assert LeftBranching().parse(corpus).head.tolist() == [2, 3, 0, 0]
    assert Given().parse(corpus).head.tolist() == [0, 1, 1, 0]


@every_parser
def test_one_word_unseen_tags_and_the_longest_sentence(name):
    parser = fitted(name, language())
    for tags in [["NOUN"], ["NEW"], ["NEW", "VERB", "SYM"], ["DET"] * MAX_TOKENS]:
        assert_trees(parser.parse(tagged(tags)), tagged(tags))


@every_parser
@pytest.mark.parametrize("tags", [["NOUN"], ["PUNCT"] * 3, ["DET", "ADP"] * (MAX_TOKENS // 2)])
def test_training_on_one_odd_sentence(name, tags):
    parser = fitted(name, tagged(tags))
    assert all(np.isfinite(part).all() for part in parser.table.parts)
    assert_trees(parser.parse(varied(20)), varied(20))


@every_parser
def test_induced_tags_are_parsed_or_refused(name):
    corpus = language()
    corpus = corpus.with_tags(Symbols.of(f"c{tag}" for tag in corpus.tags.ids), "induced")
    if name in WITH_UD_PRIORS:
        with pytest.raises(UserError, match="needs universal or Penn tags"):
            fitted(name, corpus)
    else:
        assert_trees(fitted(name, corpus).parse(corpus), corpus)


@every_parser
def test_the_seed_alone_decides_and_gold_heads_are_not_read(name, monkeypatch):
    corpus = varied(3000)
    with_trees = replace(
        corpus, tokens=replace(corpus.tokens, head=LeftBranching().parse(corpus).head)
    )
    first = fitted(name, corpus, max_sentences=60)
    expected = first.parse(corpus).head
    monkeypatch.setattr(threads, "CORES", 1)
    again = fitted(name, with_trees, max_sentences=60)
    assert again.arc.tobytes() == first.arc.tobytes()
    assert np.array_equal(again.parse(with_trees).head, expected)
    assert not np.array_equal(fitted(name, corpus, seed=1, max_sentences=60).arc, first.arc)


@every_parser
def test_saved_and_loaded(name, tmp_path):
    parser, corpus = fitted(name, language()), varied(30)
    parser.save(tmp_path)
    loaded = type(parser)(parser.settings)
    loaded.load(tmp_path)
    assert np.array_equal(loaded.parse(corpus).head, parser.parse(corpus).head)

    for damage in [{"arc": parser.arc[:3]}, {"tags": [f"t{i}" for i in range(99)]}]:
        loaded.load(tmp_path)
        vars(loaded).update(damage)
        with pytest.raises(UserError, match="do not fit"):
            loaded.parse(corpus)


@pytest.mark.parametrize("name", ["dmv", "ncmi", "dop"])
def test_kbest_adds_other_trees(name):
    corpus = tagged(["DET", "NOUN", "VERB", "NOUN"], ["NOUN"])
    trees = fitted(name, language(), kbest=4).parse(corpus)
    assert_trees(trees, corpus)
    assert np.array_equal(trees.head, fitted(name, language()).parse(corpus).head)
    assert len({*map(tuple, trees.runners_up[:4].T), tuple(trees.head[:4])}) == 4


@pytest.mark.parametrize("name", WITH_UD_PRIORS)
@pytest.mark.parametrize("head_final", [False, True])
def test_ud_priors_find_the_word_order(name, head_final):
    corpus = language(head_final)
    heads, tags = fitted(name, corpus).parse(corpus).head[:8], corpus.tags.tolist()[:8]
    for tag in ("DET", "ADP", "ADJ", "VERB"):
        assert heads[tags.index(tag)] == corpus.gold.head[tags.index(tag)]


@pytest.mark.parametrize("name", ["ncmi", "dop"])
def test_closed_classes_head_nothing(name):
    corpus = language()
    heads = fitted(name, corpus).parse(corpus).head[:8]
    assert {corpus.tags.at(head - 1) for head in heads if head} <= {"NOUN", "VERB", "ADJ"}


def test_a_model_of_universal_tags_reads_penn_tags_and_warns_of_others(caplog):
    parser = fitted("dmv_ud", language())
    assert parser.parse(tagged(["DT", "NN", "VBD", "NNS"])).head.tolist() == [2, 3, 0, 3]
    assert not caplog.messages
    parser.parse(tagged(["c1", "c2"]))
    assert "not trained on the tags of 2 of 2 tokens" in caplog.text


def test_the_length_bound_is_raised_aloud(caplog):
    fitted("dmv", tagged(*[["NOUN"] * 5] * 49, *[["NOUN"] * 14] * 5, ["NOUN"] * 30))
    assert caplog.messages == [
        "only 49 sentences have at most 10 tokens, so the parser trains on those of up to 14"
    ]


def test_parsing_with_a_saved_dmv_imports_no_jax(tmp_path):
    fitted("dmv", language()).save(tmp_path)
    code = """
import sys, pathlib
import relsift.plugins.parsers.toolkit
assert "numba" not in sys.modules
from relsift.core import Sentence, corpus_of
from relsift.plugins.parsers.dmv.parser import Dmv, DmvSettings
parser = Dmv(DmvSettings())
parser.load(pathlib.Path(sys.argv[1]))
parser.parse(corpus_of([Sentence(["a", "b"], tags=["DET", "NOUN"])]))
assert "jax" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code, tmp_path], check=True, cwd=tmp_path)


@pytest.mark.parametrize(
    "settings",
    [
        lambda: DmvSettings(max_length=61),
        lambda: DmvSettings(smoothing=float("nan")),
        lambda: NcmiSettings(kbest=2, decoder="chu_liu_edmonds"),
        lambda: DopSettings(kbest=5, rerank=4),
    ],
)
def test_impossible_settings_are_refused(settings):
    with pytest.raises(ValueError, match=r"must be from|needs decoder"):
        settings()


class VerbsHeadAll(SentenceParser):
    def fit_sentences(self, sentences, seed):
        self.seen = len(sentences)

    def parse_sentence(self, sentence):
        scores = np.zeros((len(sentence) + 1,) * 2)
        scores[1 + sentence.tags.index("VERB")] = 1
        return eisner(scores)


def test_the_adapter_parses_a_sentence_at_a_time():
    parser, corpus = VerbsHeadAll(), tagged(["NOUN", "VERB", "NOUN"], ["VERB"])
    parser.fit(corpus, seed=0)
    assert (parser.seen, parser.parse(corpus).head.tolist()) == (2, [2, 0, 2, 0])


@pytest.mark.parametrize("heads", [None, [0], [0.0, 1.0], [[0], [1, 2]]])
def test_the_adapter_names_the_sentence_that_got_no_heads(heads):
    parser = VerbsHeadAll()
    parser.parse_sentence = lambda sentence: heads
    with pytest.raises(PluginError, match=r"VerbsHeadAll gave .* for sentence 1"):
        parser.parse(tagged(["NOUN", "VERB"]))


@pytest.mark.parametrize(
    ("name", "floor"), [("dmv_ud", 0.63), ("ncmi", 0.45), ("ncmi_ud", 0.55), ("dop", 0.45)]
)
def test_accuracy_on_english(shared, name, floor):
    treebank = Inputs([shared / "treebanks/en_ewt/dev.conllu.gz"]).read()
    trees = fitted(name, treebank).parse(treebank)
    assert attachment(treebank, trees)["without_punctuation"]["uas"] > floor
