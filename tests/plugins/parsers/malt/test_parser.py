from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from relsift.core import Mention, Sentence, Symbols, UserError, corpus_of
from relsift.core.data.corpus import MAX_TOKENS
from relsift.core.data.trees import find_non_tree
from relsift.core.io.inputs import Inputs
from relsift.plugins.annotators.tags.taggers import EnglishTagger
from relsift.plugins.evaluators.attachment import attachment
from relsift.plugins.parsers.malt import english, model
from relsift.plugins.parsers.malt.adpositions import turn_adpositions
from relsift.plugins.parsers.malt.parser import Malt
from relsift.plugins.parsers.malt.settings import MaltSettings
from relsift.plugins.parsers.malt.unlabelled import vote

NO_TREES = corpus_of([Sentence(["word"])])


def fitted(corpus=NO_TREES, **settings):
    parser = Malt(MaltSettings(**settings))
    parser.fit(corpus, seed=0)
    return parser


def untagged(corpus):
    return replace(corpus, tokens=replace(corpus.tokens, tag=None), tagset=None)


@pytest.fixture(scope="module")
def trained(toy):
    return fitted(toy(150))


def test_it_learns_tags_heads_and_labels(toy, trained):
    test = toy(100, seed=1)
    assert trained.tag(untagged(test)).tags.tolist() == test.tags.tolist()
    assert attachment(test, trained.parse(untagged(test)))["las"] > 0.99


def test_only_tags_of_its_own_set_are_used(toy, trained):
    test = toy(20, seed=1)
    nouns, foreign = (Symbols.repeat(tag, len(test.tokens)) for tag in ("NOUN", "NN"))
    assert trained.tag(test.with_tags(nouns, "universal")).tags is nouns
    assert trained.tag(test.with_tags(foreign, "penn")).tags.tolist() == test.tags.tolist()
    assert fitted(retag=True).tag(test.with_tags(nouns, "universal")).tags is not nouns


def test_any_sentence_gets_one_tree_whatever_the_batches(trained, monkeypatch):
    random = np.random.default_rng(0)
    words = ["ta", "ko", "baron", "milus", "", "\x00", "𝒳" * 300]
    corpus = corpus_of(
        Sentence([words[i] for i in random.integers(len(words), size=n)])
        for n in [1, 2, MAX_TOKENS, *range(1, 40)]
    )
    trees = trained.parse(corpus)
    assert find_non_tree(trees.head, corpus.offsets) is None
    assert ((trees.deprel.encode(["root"]) == 0) == (trees.head == 0)).all()
    monkeypatch.setattr(model, "BATCH", 7)
    assert trained.parse(corpus).head.tolist() == trees.head.tolist()


def test_a_treebank_may_have_crossing_arcs_and_no_tags_or_labels():
    crossing = Sentence(list("abcd"), heads=[3, 4, 0, 3])
    corpus = corpus_of([crossing, Sentence(["a"], heads=[0])] * 5)
    trees = fitted(corpus).parse(corpus)
    assert find_non_tree(trees.head, corpus.offsets) is None
    assert attachment(corpus, trees)["uas"] == 4 / 5
    assert set(trees.deprel.tolist()) == {"root", "dep"}


def test_the_same_treebank_and_seed_give_the_same_files(toy_file, trained, tmp_path):
    saved = []
    for name, parser in {"a": trained, "b": fitted(treebank=toy_file(150))}.items():
        (tmp_path / name).mkdir()
        parser.save(tmp_path / name)
        saved.append({file.name: file.read_bytes() for file in (tmp_path / name).iterdir()})
    assert saved[0] == saved[1]


@pytest.mark.parametrize(
    "damage",
    [
        lambda file: file.unlink(),
        lambda file: file.write_bytes(file.read_bytes()[:500]),
        lambda file: np.savez(file, version=1, classes=["a"], weights=np.zeros(3, np.int8)),
        lambda file: np.savez(file, version=1, classes=np.array([{}]), weights=[]),
        lambda file: np.savez(file, version=2, classes=["a"], weights=np.zeros(9999, np.int8)),
    ],
)
def test_damaged_weights_are_refused(trained, tmp_path, damage):
    trained.save(tmp_path)
    damage(tmp_path / "moves.npz")
    with pytest.raises(UserError, match=r"moves\.npz"):
        Malt(MaltSettings()).load(tmp_path)


def test_the_shipped_model_is_small_and_only_for_english():
    files = [*Path(english.__file__).parents[1].rglob("*.npz")]
    assert 0 < sum(file.stat().st_size for file in files) < 5_000_000
    with pytest.raises(UserError, match=r"parser\.treebank"):
        fitted(language="pt")


def test_the_english_tagger_reads_any_spelling_of_punctuation():
    texts = ["`` Ada -LRB- 36 -RRB- did n't sing . ''", "“ Ada ( 36 ) did n’t sing . ”"]
    tagged = EnglishTagger().annotate(corpus_of(Sentence(text.split()) for text in texts))
    expected = "PUNCT PROPN PUNCT NUM PUNCT AUX PART VERB PUNCT PUNCT"
    assert tagged.tags.tolist() == expected.split() * 2


def test_the_shipped_model_on_its_test_set(shared):
    test = Inputs([shared / "treebanks/en_ewt/test.conllu.gz"]).read()
    scores = attachment(test, fitted().parse(test))
    assert scores["uas"] > 0.865 and scores["las"] > 0.84
    tags = EnglishTagger().annotate(test).tags
    assert (tags.encode(test.tags.names) == test.tags.ids).mean() > 0.93


def test_adpositions_head_their_nouns_for_extraction_only():
    forms = ["Ada", "was", "born", "in", "London"]
    plain, marked = (corpus_of([Sentence(forms, mentions)]) for mentions in (None, [Mention(0, 1)]))
    assert fitted().parse(plain).head.tolist() == [3, 3, 0, 5, 3]
    assert fitted().parse(marked).head.tolist() == [3, 3, 0, 3, 4]
    assert fitted(adpositions="treebank").parse(marked).head.tolist() == [3, 3, 0, 5, 3]


def test_turning_takes_along_what_lies_beyond_and_leaves_possessives():
    sentence = Sentence(
        ["Ada", "is", "in", "Bo", "'s", "house"],
        tags=["PROPN", "AUX", "ADP", "PROPN", "PART", "NOUN"],
        heads=[6, 6, 6, 6, 4, 0],
        deprels=["nsubj", "cop", "case", "nmod", "case", "root"],
    )
    corpus = corpus_of([sentence])
    turned = turn_adpositions(corpus, corpus.gold)
    assert turned.head.tolist() == [3, 3, 0, 6, 4, 3]
    assert turned.deprel.tolist() == ["nsubj", "cop", "root", "nmod", "case", "pobj"]


def test_turning_keeps_a_tree_wherever_the_case_words_are():
    random = np.random.default_rng(0)

    def any_tree(n=8):
        order, heads = random.permutation(n), np.zeros(n, int)
        heads[order[1:]] = order[random.integers(np.arange(1, n))] + 1
        labels = random.choice(["case", "dep"], n).tolist()
        return Sentence(["w"] * n, tags=["ADP"] * n, heads=heads.tolist(), deprels=labels)

    corpus = corpus_of(any_tree() for _ in range(500))
    assert find_non_tree(turn_adpositions(corpus, corpus.gold).head, corpus.offsets) is None


def test_a_vote_takes_each_arc_from_the_majority():
    voters = np.array([[2, 0, 2, 2, 0], [3, 0, 2, 3, 0], [2, 0, 4, 3, 0]])
    assert vote(list(voters), np.array([4, 1])).tolist() == [2, 0, 2, 3, 0]


def test_plain_text_gives_a_parser_that_can_be_saved(toy, toy_file, tmp_path):
    parser, test = fitted(toy(30), unlabelled=toy_file(1000, seed=2)), toy(100, seed=1)
    trees = parser.parse(untagged(test))
    assert attachment(test, trees)["uas"] > 0.95
    parser.save(tmp_path)
    loaded = Malt(MaltSettings())
    loaded.load(tmp_path)
    assert loaded.parse(untagged(test)).head.tolist() == trees.head.tolist()


def test_plain_text_needs_trees_and_enough_words(toy, toy_file):
    with pytest.raises(UserError, match="too little text"):
        fitted(toy(5), unlabelled=toy_file(10))
    with pytest.raises(UserError, match="needs trees"):
        fitted(unlabelled=toy_file(10))
