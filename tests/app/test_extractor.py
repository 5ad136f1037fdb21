import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest

import relsift
from relsift import UserError

OWN_TEXT = Path(__file__).parents[2] / "examples" / "own_text"
QUICK = "parser=left_branching", "pattern=surface"
TEXTS = ["Ada Lovelace was born in London.", "It rained.", "Alan Turing was born in Maida Vale."]
FACTS = [("Ada Lovelace", "London"), ("Alan Turing", "Maida Vale")]


@pytest.fixture(scope="module")
def patterns(tmp_path_factory):
    path = tmp_path_factory.mktemp("bare") / "patterns.tsv"
    path.write_text("relation\tpattern\tweight\nborn_in\t$1 was born in $2\t0.6\n")
    return path


@pytest.fixture(scope="module")
def model(patterns):
    return relsift.load(patterns)


def pairs(found):
    return [(each.head.name or each.head.text, each.tail.text) for each in found]


@pytest.mark.parametrize(
    ("documents", "sources"),
    [
        (" ".join(TEXTS), ["0", "0"]),
        (TEXTS, ["0", "2"]),
        ([{"id": f"d{n}", "text": text} for n, text in enumerate(TEXTS)], ["d0", "d2"]),
        (pd.DataFrame({"story": [TEXTS[0], None, TEXTS[2]]}, index=[*"abc"]), ["a", "c"]),
        (pd.DataFrame({"pmid": [5, 6, 7], "abstract": TEXTS}), ["5", "7"]),
        (pd.Series(TEXTS, index=[*"abc"]), ["a", "c"]),
    ],
)
def test_a_model_is_called_on_what_python_has(model, documents, sources):
    found = model(documents)
    assert (pairs(found), [each.source for each in found]) == (FACTS, sources)
    if not isinstance(documents, str):
        assert relsift.extract(model, documents) == found


def test_generators_paths_and_nothing(model, tmp_path):
    (file := tmp_path / "a.txt").write_text(" ".join(TEXTS))
    assert pairs(model(iter(TEXTS))) == pairs(model(file)) == FACTS
    assert pairs(relsift.extract(model, [str(file)])) == FACTS
    assert model("") == model([]) == model(str(file)) == model(pd.DataFrame({"text": []})) == []
    assert pairs(pickle.loads(pickle.dumps(model))(TEXTS)) == FACTS


def test_a_threshold_and_names_hold_for_one_call_on_any_thread(model):
    text = "the yak was born in the zoo."
    names = [["yak", "the zoo"], {"yak": "animal", "zoo": "place"}, None]
    names.append(pd.DataFrame({"name": ["Bos", "zoo"], "aliases": [["yak", "ox"], None]}))
    expected = [[("yak", "the zoo")], [], [], []]
    names[3].loc[1, "name"], expected[3] = "the zoo", [("Bos", "the zoo")]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda x: pairs(model(text, names=x)), names * 5)) == expected * 5
    assert [len(model(TEXTS, threshold=x)) for x in (0.7, None, 0.5)] == [0, 2, 2]


@pytest.mark.parametrize(
    ("call", "error", "wanted"),
    [
        (lambda model: model(None), TypeError, "a string, strings, dicts"),
        (lambda model: model(b"text"), TypeError, "not bytes"),
        (lambda model: model(["a", 3]), TypeError, "item 1 is int"),
        (lambda model: model([{"id": 1, "n": 2}]), UserError, "no column of prose"),
        (lambda model: model([{"text": 3}]), UserError, "no string under `text`"),
        (lambda model: model("a", threshold="high"), TypeError, "from 0 to 1"),
        (lambda model: model("a", threshold=2), UserError, "from 0 to 1"),
        (lambda model: model("a", names=3), TypeError, "a DataFrame"),
        (lambda model: model("a", names="Ada"), UserError, "a list of names"),
        (lambda model: relsift.load(None), TypeError, "path of its folder"),
        (lambda model: relsift.extract(model, TEXTS[0]), UserError, "text="),
        (lambda model: relsift.extract(model, text=TEXTS), TypeError, "a string"),
        (lambda model: relsift.extract(model, text="a", overrides=["a=b"]), UserError, "settings"),
        (lambda model: relsift.run(3), TypeError, "documents are"),
        (lambda model: relsift.run(TEXTS, facts=["Ada"]), TypeError, "a row is str"),
    ],
)
def test_a_wrong_argument_says_what_is_wanted(model, call, error, wanted):
    with pytest.raises(error, match=wanted):
        call(model)


def test_run_takes_documents_and_tables_in_memory(learned, tmp_path):
    files = sorted((learned / "docs").iterdir())
    documents = pd.DataFrame(
        {"id": [f.name for f in files], "text": [f.read_text() for f in files]}
    )
    documents.to_json(tmp_path / "docs.jsonl", orient="records", lines=True)
    table = pd.read_csv(OWN_TEXT / "facts.tsv", sep="\t", dtype=str)
    expected = relsift.run(tmp_path / "docs.jsonl", *QUICK, facts=OWN_TEXT / "facts.tsv")
    for facts in (list(table.itertuples(index=False)), table):
        result = relsift.run(documents, *QUICK, facts=facts, output=tmp_path / "out")
        assert result.patterns == expected.patterns != []
    assert len(list(tmp_path.glob("out/.relsift-inputs/*/*"))) == 2
    assert relsift.score(tmp_path / "out").result.headline == expected.headline


def test_relations_may_be_a_dict_of_phrases():
    texts = [file.read_text() for file in sorted((OWN_TEXT / "news").iterdir())]
    result = relsift.run(texts, relations={"born_in": ["$1 was born in $2"]})
    assert FACTS[0] in pairs(relsift.load(result.model)(TEXTS))


@pytest.fixture
def nlp():
    pipeline = pytest.importorskip("spacy").blank("en")
    rules = {"the yak": "ANIMAL", "St. Ives": "GPE", "Ada Lovelace": "PERSON"}
    pipeline.add_pipe("entity_ruler").add_patterns(
        [{"label": rules[x], "pattern": x} for x in rules]
    )
    return pipeline


def test_docs_keep_their_entities(model, nlp):
    texts = [
        "Then the yak was born in St. Ives.",
        TEXTS[2],
        "Ada Lovelace left. She was born in St. Ives.",
    ]
    found = model(nlp.pipe(texts))
    assert pairs(found) == [("the yak", "St. Ives"), FACTS[1], ("Ada Lovelace", "St. Ives")]
    assert (found[0].head.type, [each.source for each in found]) == ("ANIMAL", [*"012"])
    assert pairs(model(nlp(texts[0])[1:])) == pairs(found[:1])


def test_the_spacy_component_puts_facts_on_the_doc(learned, patterns, nlp, tmp_path):
    import spacy

    nlp.add_pipe("relsift", config={"model": str(patterns)})
    nlp.to_disk(tmp_path / "pipeline")
    for pipeline in (nlp, spacy.load(tmp_path / "pipeline")):
        docs = list(pipeline.pipe(["It rained.", "Then the yak was born in St. Ives.", TEXTS[2]]))
        assert [pairs(doc._.facts) for doc in docs] == [[], [("the yak", "St. Ives")], FACTS[1:]]
    copy = spacy.tokens.Doc(nlp.vocab).from_bytes(docs[1].to_bytes())
    head = copy._.facts[0].head
    assert copy.char_span(head.start_char, head.end_char).text == "the yak"


def test_a_sentence_alone_gives_what_it_gives_among_many(learned):
    """Short texts take short cuts."""
    model = relsift.load(learned / "out")
    lines = [
        line for file in (OWN_TEXT / "news").iterdir() for line in file.read_text().split("\n")
    ]
    documents = [{"id": number, "text": line} for number, line in enumerate(lines)]
    options = {"threshold": 0, "status": "all"}
    alone = [found for each in documents for found in model(each, **options)]
    together = model(documents, **options)
    for found in together:
        found.row = 1
    assert alone == together and len(alone) > 50
