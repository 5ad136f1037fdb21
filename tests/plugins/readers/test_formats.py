import json
import random

import numpy as np
import pytest

import relsift
from relsift.core import Mention, Sentence, Source, Symbols, UserError, corpus_of, sentences_of
from relsift.core.data.corpus import NONE
from relsift.core.io.inputs import Inputs
from relsift.core.model.rules import Predictions
from relsift.models import relationfactory
from relsift.plugins.evaluators.relations import score_relations
from relsift.plugins.readers.pairs import BROKEN_MARKS, relations_of
from relsift.plugins.readers.standoff import ACROSS

TOKENS, TEXT = ["Zoë", "Li", "led", "Acme", "."], "Zoë Li led Acme."
SAMPLES = {
    "semeval": '1\t"<e1>Acme</e1> hired <e2> Zoë Li </e2>."\nled(e2,e1)\nComment: x\n\n',
    "indore": "led\t<e1>Zoë Li</e1> led <e2>Acme</e2>.\tPER\tORG\n",
    "tacred": [
        {"token": TOKENS, "relation": "led", "stanford_head": [2, 3, 0, 3, 3]}
        | {"subj_start": 0, "subj_end": 1, "obj_start": 3, "obj_end": 3}
    ],
    "opennre": {"token": TOKENS, "h": {"pos": [0, 2]}, "t": {"pos": [3, 4]}, "relation": "led"},
    "opennre text": {"text": TEXT, "h": {"pos": [0, 6]}, "t": {"pos": [11, 15]}, "relation": "led"},
    "fewrel": {"led": [{"tokens": TOKENS, "h": ["", "Q1", [[0, 1]]], "t": ["", "Q2", [[3]]]}]},
    "spert": [
        {"tokens": TOKENS, "entities": [{"start": 0, "end": 2}, {"start": 3, "end": 4}]}
        | {"relations": [{"head": 0, "tail": 1, "type": "led"}]}
    ],
    "cotype": {"sentText": TEXT}
    | {"relationMentions": [{"em1Text": "Zoe Li", "em2Text": "Acme", "label": "led"}]},
    "casrel": [{"text": "Acmes aside, " + TEXT, "triple_list": [["Zoë Li", "led", "Acme"]]}],
    "docred": [
        {"vertexSet": [[{"sent_id": 1, "pos": [0, 2]}], [{"sent_id": 1, "pos": [3, 4]}]]}
        | {"sents": [["So"], TOKENS], "labels": [{"h": 0, "t": 1, "r": "led"}]}
    ],
    "pubtator": f"9|t|So\n9|a|{TEXT}\n"
    "9\t3\t9\tZoë Li\tP\tD1|D3\n9\t14\t18\tAcme\tO\tD2\n9\tled\tD1\tD2\n",
    "documents": {"text": TEXT},
    "text": TEXT,
}


def content(sample):
    return (sample if isinstance(sample, str) else json.dumps(sample, ensure_ascii=False)).encode()


def read(data, format=None):
    return Inputs([Source("sample", data)], format).read()


def facts_in(corpus):
    return [
        (kind, *(" ".join(s.forms[slice(*s.mentions[m][:2])]) for m in (head, tail)))
        for s in sentences_of(corpus)
        for head, tail, kind in s.relations
    ]


@pytest.mark.parametrize("name", list(SAMPLES)[:-2])
def test_each_format_is_recognised_and_read(name):
    data = content(SAMPLES[name])
    for saved in (data, b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n") + b"\r\n"):
        assert facts_in(read(saved)) == [("led", "Zoë Li", "Acme")]


@pytest.mark.parametrize("name", SAMPLES)
def test_damaged_input_gives_a_corpus_or_a_message(name):
    generator, data = random.Random(0), content(SAMPLES[name])
    junk = [b"", b"\n", b"\t", b" ", b"\xff", b"\0", b"-", b"0", b"9", b"9" * 30, b"null", b'"']
    junk += [b"[" * 5000, b'{"a":' * 5000, b"[]", b"</e1>", b"\\ud800", "\u2028".encode()]
    refused = 0
    for _ in range(150):
        at = generator.randrange(len(data))
        damaged = data[:at] + generator.choice(junk) + data[at + generator.choice([0, 1, 3, 999]) :]
        try:
            corpus = read(damaged, name.split()[0])
        except UserError as error:
            refused += error.file == "sample"
        else:
            assert (corpus.mentions.end <= corpus.sentences.length[corpus.mentions.sentence]).all()
    assert refused


def test_offsets_of_the_wrong_unit_are_errors():
    arguments = {"h": {"name": "Zoë Li", "pos": [0, 2]}, "t": {"pos": [3, 4]}}
    with pytest.raises(UserError, match="must count characters"):
        read(content(SAMPLES["opennre text"] | arguments))
    with pytest.raises(UserError, match="count tokens, not characters"):
        read(content(SAMPLES["opennre text"] | {"token": TOKENS}))


def test_an_error_in_a_list_names_the_line_of_its_record():
    data = json.dumps([SAMPLES["casrel"][0], {"text": 1}], indent=1).encode()
    with pytest.raises(UserError, match="sample:12: Expected `str`"):
        read(data)


def test_only_the_judged_order_is_a_candidate():
    assert [len(read(content(SAMPLES[name])).candidates) for name in ("tacred", "semeval")] == [
        1,
        2,
    ]


@pytest.mark.parametrize("width", [1, 2])
def test_brat_with_crlf_counted_either_way(tmp_path, width):
    (tmp_path / "a.txt").write_bytes(b"Bo left.\r\nAda of old Leeds-ish fame.")
    at = 8 + width
    rows = [
        "T1\tPER 0 2\tBo",
        f"T2\tPER {at} {at + 3}\tAda",
        f"T3\tLOC {at + 4} {at + 6};{at + 11} {at + 16}\tof Leeds",
        f"T4\tLOC {at + 11} {at + 16}\tLeeds",
        "R1\tfrom Arg1:T2 Arg2:T3\t\r\nR2\tfrom Arg1:T2 Arg2:T4\r\nR3\tmet Arg1:T1 Arg2:T2",
        "#1\tAnnotatorNotes T1\tWho?",
    ]
    (tmp_path / "a.ann").write_bytes("\r\n".join(rows).encode())
    corpus = Inputs([tmp_path]).read()
    assert facts_in(corpus) == [("from", "Ada", "of old Leeds"), ("from", "Ada", "Leeds")]
    assert corpus.skipped == {ACROSS: 1}


@pytest.mark.parametrize("row", ["T2\tPER 1 3\tBo", "R1\tmet Arg1:T1 Arg2:T9", "T2 PER 0 2 Bo"])
def test_a_bad_brat_line_is_named(tmp_path, row):
    (tmp_path / "a.txt").write_text("Bo left.")
    (tmp_path / "a.ann").write_text(f"T1\tPER 0 2\tBo\n{row}\n")
    with pytest.raises(UserError, match=r"a\.ann:2: "):
        Inputs([tmp_path]).read()


def test_relationfactory_patterns(tmp_path):
    path = tmp_path / "patterns.txt"
    path.write_text("# $ARG1\nwife $ARG0's wife $ARG0\n\nstar $ARG2 \\* * the $ARG1\n")
    rules, lines = relationfactory.read_relationfactory(path)
    assert relationfactory.recognises(path)
    wives = ["$1 's wife $2", "$1 's wife the $2", "$2 's wife $1", "$2 's wife the $1"]
    assert (list(rules.pattern), lines) == ([*wives, "$2 \\* * the $1"], [2, 2, 2, 2, 4])
    path.write_text("wife $ARG1 wed $ARG0\n")
    with pytest.raises(UserError, match=":1: a pattern needs"):
        relationfactory.read_relationfactory(path)


@pytest.mark.parametrize(
    ("path", "sentences", "relations"),
    [
        ("semeval/TRAIN_FILE.TXT", 8000, 6590),
        ("kbp37/dev.txt", 1724, 1506),
        ("spert/dev_triples.json", 231, 343),
        ("opennre", 300, 88),
        ("fewrel", 320, 320),
        ("indore", 200, 200),
        ("casrel", 369, 370),
        ("cotype", 395, 396),
        ("docred", 367, 780),
    ],
)
def test_published_files(shared, path, sentences, relations):
    corpus = Inputs([shared / "formats" / path]).read()
    assert (len(corpus) + corpus.skipped[BROKEN_MARKS], len(corpus.relations)) == (
        sentences,
        relations,
    )


@pytest.mark.parametrize(("path", "mentions"), [("pubtator", 9591), ("brat", 119)])
def test_published_standoff_files(shared, path, mentions):
    assert len(Inputs([shared / "formats" / path]).read().mentions) == mentions


@pytest.mark.parametrize("sample", [1, 2, 3])
def test_macro_f1_is_that_of_the_official_semeval_scorer(shared, sample):
    def text(name):
        return (shared / "formats" / "semeval" / f"{name}{sample}.txt").read_text("latin-1")

    def labelled(name):
        labels = dict(line.split() for line in text(name).splitlines())
        pair, links = [Mention(0, 1), Mention(1, 2)], [labels.get(id, "Other") for id in ids]
        return corpus_of(Sentence(["a", "b"], pair, relations_of(label)) for label in links)

    ids = text("answer_key").split()[::2]
    key, answers = labelled("answer_key"), labelled("proposed_answer").relations
    found = Predictions(key.find_candidates(answers), answers.type, np.ones(len(answers)))
    ours = 100 * score_relations(found, key)["macro_f1"]
    assert f"macro-averaged F1 = {ours:.2f}% >>>" in text("result_scores")


@pytest.mark.parametrize(
    ("file", "documents"),
    [("docred/redocred_dev_40.json", 40), ("pubtator/CDR_DevelopmentSet.PubTator.txt.gz", 500)],
)
def test_documents_and_their_entity_clusters_are_kept(shared, file, documents):
    corpus = Inputs([shared / "formats" / file]).read()
    assert len(corpus.document_offsets) - 1 == documents
    spellings = set(zip(corpus.entities.tolist(), corpus.spellings.tolist(), strict=True))
    names = set(zip(corpus.entities.tolist(), corpus.names.tolist(), strict=True))
    assert len(spellings) > len(names) == corpus.entities.max() + 1


def test_brat_is_cut_by_the_runs_tokenizer_and_recall_counts_what_is_lost(tmp_path):
    (tmp_path / "a.txt").write_text("Ada kam am 3. Mai nach Bonn. Dort lebte Bo.")
    marks = ["T1\tP 0 3\tAda", "T2\tL 23 27\tBonn", "T3\tP 40 42\tBo"]
    links = ["R1\tin Arg1:T1 Arg2:T2", "R2\tin Arg1:T3 Arg2:T2"]
    (tmp_path / "a.ann").write_text("\n".join(marks + links))
    (tmp_path / "p.tsv").write_text("in\t$1 ** nach $2\n")
    figures = relsift.score(tmp_path / "p.tsv", tmp_path / "a.txt", language="de").result.headline
    assert (figures["correct"], figures["gold"]) == (1, 2)


def test_recall_counts_every_fact_of_a_document(shared):
    corpus = Inputs([shared / "formats" / "pubtator" / "CDR_DevelopmentSet.PubTator.txt.gz"]).read()
    assert len(corpus.unreachable) == corpus.skipped[ACROSS] > 200
    pairs = set(corpus.entity_pairs(corpus.relations).tolist())
    figures = score_relations(Predictions(NONE, Symbols.of([]), NONE), corpus)
    assert figures["gold"] == len(pairs) + corpus.skipped[ACROSS]


def test_tacred_with_numbers_as_strings():
    record = SAMPLES["tacred"][0] | {"stanford_head": ["2", "3", "0", "3", "3"], "obj_end": "3"}
    assert read(content([record])).tokens.head.tolist() == [2, 3, 0, 3, 3]


@pytest.mark.parametrize("ids", ["c|DEL|1314_1328|", "rs7,c|DEL|1314_1328|"])
def test_pubtator_ids_with_bars(ids):
    rows = [f"9\t3\t9\tZoë Li\tV\t{ids}", "9\t14\t18\tAcme\tO\tD2"]
    facts = ["9\tled\tc|DEL|1314_1328|\tD2\tNovel", "9\tother\t1314_1328\tD2\tNo"]
    corpus = read("\n".join([f"9|t|So\n9|a|{TEXT}", *rows, *facts]).encode())
    assert facts_in(corpus) == [("led", "Zoë Li", "Acme")]


@pytest.mark.parametrize(
    ("sample", "name", "pos"),
    [("opennre", "Zoë Li", [0, 1]), ("opennre", "Bo", [0, 2]), ("opennre text", "Zoë Li", [1, 7])],
)
def test_opennre_offsets_must_lead_to_the_name(sample, name, pos):
    wrong = SAMPLES[sample] | {"h": {"name": name, "pos": pos}}
    with pytest.raises(UserError, match="sample:2: `pos` gives"):
        read(content(SAMPLES[sample]) + b"\n" + content(wrong))


@pytest.mark.parametrize("name", ["zoe_li", "Dr Zoë Li"])
def test_an_opennre_name_may_be_spelled_otherwise(name):
    record = SAMPLES["opennre"] | {"h": {"name": name, "pos": [0, 2]}}
    assert facts_in(read(content(record))) == [("led", "Zoë Li", "Acme")]


@pytest.mark.parametrize("unit", ["utf-32-le", "utf-16-le", "utf-8"])
@pytest.mark.parametrize("counted", ["\ufeff😀😀\r\n", "😀😀\r\n", "\ufeff😀😀\n"])
def test_brat_offsets_however_they_were_counted(tmp_path, unit, counted):
    def span(word):
        before = counted + TEXT.partition(word)[0]
        edges = (
            len(text.encode(unit)) // len("a".encode(unit)) for text in (before, before + word)
        )
        return "{} {}\t{}".format(*edges, word)

    (tmp_path / "a.txt").write_bytes(f"\ufeff😀😀\r\n{TEXT}".encode())
    rows = [f"T1\tP {span('Zoë Li')}", f"T2\tO {span('Acme')}", "R1\tled Arg1:T1 Arg2:T2"]
    (tmp_path / "a.ann").write_bytes("\n".join(rows).encode())
    assert facts_in(Inputs([tmp_path]).read()) == [("led", "Zoë Li", "Acme")]


def test_labels_with_a_direction_are_folded():
    records = SAMPLES["fewrel"]["led"]
    fewrel = {"led(e2,e1)": records, "Other": records}
    casrel = [{"text": TEXT, "triple_list": [["Zoë Li", "led(e2,e1)", "Acme"]]}]
    for sample in (fewrel, casrel):
        assert facts_in(read(content(sample))) == [("led", "Acme", "Zoë Li")]


@pytest.mark.parametrize("record", [{"text": TEXT}, {"tokens": TOKENS}])
def test_json_lines_that_end_in_bare_returns_are_explained(record):
    with pytest.raises(UserError, match="bare carriage return"):
        read((content(record) + b"\r") * 2)
