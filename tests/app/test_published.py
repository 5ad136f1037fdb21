"""Corpora as their authors publish them, judged by what a run makes of them."""

import json
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

import relsift

QUICK = {"parser": "left_branching", "pattern": "surface"}
TRAIN, DEV, TEST = range(40), range(40, 50), range(50, 57)
TOKENS = ["Zoë", "Li", "led", "Acme", "."]
# Stands in for Java: it attaches an article to the next word, and leaves the rest as roots.
JAVA = f"""#!{sys.executable}
with open("out", "w") as out:
    for row in (line.split("\\t") for line in open("in")):
        if len(row) == 10:
            row[6:8] = (str(int(row[0]) + 1), "det") if row[3:5] == ["DET", "ART"] else ("0", "X")
        out.write("\\t".join(row))
"""
pytestmark = pytest.mark.usefixtures("cli")


def folder(files):
    for name, content in files.items():
        path = Path("data", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
    return "data"


def sizes(files):
    """The sentences of train, and the facts of dev and of test."""
    metrics = relsift.run(folder(files), **QUICK).metrics
    scores = metrics["relations"]
    return metrics["funnel"]["sentences"], scores["dev"]["gold"], scores["gold"]


def scored(files, **settings):
    """The facts of a corpus that one pattern finds, and all its facts."""
    Path("p.tsv").write_text("led\t$1 ** led $2\n")
    figures = relsift.score("p.tsv", folder(files), **settings).result.headline
    return figures["correct"], figures["gold"]


def spert(numbers):
    marks = {"entities": [{"start": at, "end": at + 1, "type": "X"} for at in (0, 2)]}
    marks["relations"] = [{"head": 0, "tail": 1, "type": "led"}]
    return [{"tokens": [f"A{n}", "led", f"B{n}"]} | marks for n in numbers]


def docred(numbers, **labels):
    entities = [[{"sent_id": 0, "pos": [at, at + 1], "type": "X"}] for at in (0, 2)]
    return [{"sents": [[f"A{n}", "led", f"B{n}"]], "vertexSet": entities} | labels for n in numbers]


def brat(text, before=0):
    """`before` is how long the annotation tool took all before the sentence to be."""
    rows = [f"T1\tP {before} {before + 6}\tZoë Li", f"T2\tO {before + 11} {before + 15}\tAcme"]
    return {"a.txt": text, "a.ann": "\n".join([*rows, "R1\tled Arg1:T1 Arg2:T2\n"])}


def test_spert_with_train_and_dev_in_one_further_file():
    files = {"train": TRAIN, "dev": DEV, "test": TEST, "train_dev": [*TRAIN, *DEV]}
    assert sizes({f"conll04_{name}.json": spert(x) for name, x in files.items()}) == (40, 10, 7)


def test_ten_folds_are_not_pooled():
    files = {}
    for fold in range(10):
        files[f"ade_split_{fold}_train.json"] = spert(n for n in TRAIN if n % 10 != fold)
        files[f"ade_split_{fold}_test.json"] = spert(TRAIN[fold::10])
    with pytest.raises(relsift.UserError, match="ade_split_"):
        sizes(files)


def test_casrel_with_its_test_set_again_in_parts():
    def casrel(numbers):
        return [
            {"text": f"A{n} led B{n}", "triple_list": [[f"A{n}", "led", f"B{n}"]]} for n in numbers
        ]

    files = {"train_triples": TRAIN, "dev_triples": DEV, "test_triples": TEST}
    files["test_split_by_num/test_triples_1"] = TEST
    assert sizes({f"{name}.json": casrel(x) for name, x in files.items()}) == (40, 10, 7)


def test_sentences_that_two_splits_share_are_reported(caplog):
    sizes({"train.json": spert(TRAIN), "dev.json": spert(DEV), "test.json": spert([1, 2, 60])})
    assert "sentences of test that are in train too: 2" in caplog.text


def test_a_treebank_with_its_plain_text():
    files = {}
    for split in ("train", "dev", "test"):
        files[f"x-ud-{split}.conllu"] = f"1\t{split}\t_\tX\t_\t_\t0\troot\t_\t_\n\n"
        files[f"x-ud-{split}.txt"] = split
    result = relsift.run(folder(files), parser="left_branching", evaluator="attachment")
    assert result.metrics["attachment"]["words"] == 1


def test_brat_with_a_readme():
    assert scored(brat("Zoë Li led Acme.") | {"README": "About this corpus."}) == (1, 1)


def test_the_unzipped_semeval_archive():
    def semeval(numbers, label="Led(e1,e2)\nComment:\n"):
        return "".join(f'{n}\t"<e1>A{n}</e1> led <e2>B{n}</e2>"\n{label}\n' for n in numbers)

    files = {
        "scorer-v1.2/answer_key1.txt": "1\tOther\n",
        "training/TRAIN_FILE.TXT": semeval(TRAIN),
        "training/README.txt": "The training data.",
        "training/TRAIN_TEST_DISTRIB.TXT": "Other: all of them.",
        "testing/TEST_FILE.txt": semeval(TEST, label=""),
        "testing_keys/TEST_FILE_FULL.TXT": semeval(TEST),
        "testing_keys/TEST_FILE_CLEAN.TXT": semeval(TEST, label=""),
        "testing_keys/TEST_FILE_KEY.TXT": "50\tOther\n",
    }
    train, dev, test = sizes({f"SemEval2010_task8_{name}": text for name, text in files.items()})
    assert (train + dev, test) == (40, 7)


def test_a_test_file_without_labels_is_named_and_not_scored():
    led = [{"h": 0, "t": 1, "r": "led"}]
    files = {"train_annotated.json": docred(TRAIN, labels=led), "test.json": docred(TEST)}
    result = relsift.run(folder(files | {"dev.json": docred(DEV, labels=led)}), **QUICK)
    assert result.headline["f1"] == 1
    assert any("test.json" in reason for reason in result.metrics["skipped"])


def test_tacred_with_heads_as_strings():
    record = {"token": TOKENS, "relation": "led", "stanford_head": ["2", "3", "0", "3", "3"]}
    record |= {"subj_start": 0, "subj_end": 1, "obj_start": 3, "obj_end": 3}
    assert scored({"a.json": [record]}) == (1, 1)


def test_pubtator_ids_with_bars():
    variant = "c|DEL|1314_1328|"
    rows = ["9|t|So", "9|a|Zoë Li led Acme.", f"9\t3\t9\tZoë Li\tV\t{variant}"]
    rows += ["9\t14\t18\tAcme\tO\tD2", f"9\tled\t{variant}\tD2\tNovel"]
    assert scored({"a.PubTator": "\n".join(rows)}) == (1, 1)


def test_opennre_offsets_that_contradict_the_name_are_refused():
    record = {"token": TOKENS, "t": {"name": "Acme", "pos": [3, 4]}, "relation": "led"}
    lines = (json.dumps(record | {"h": {"name": "Zoë Li", "pos": x}}) for x in ([0, 2], [4, 5]))
    with pytest.raises(relsift.UserError, match=r"a\.jsonl:2: `pos` gives"):
        scored({"a.jsonl": "\n".join(lines)})


@pytest.mark.parametrize(("start", "counted"), [("\ufeff", 1), ("😀 ", 3)], ids=["BOM", "emoji"])
def test_brat_offsets_as_its_tool_counted_them(start, counted):
    assert scored(brat(f"{start}Zoë Li led Acme.", counted)) == (1, 1)


def test_fewrel_labels_with_a_direction_are_folded():
    first, second = ["zoë li", "Q1", [[0, 1]]], ["acme", "Q2", [[3]]]
    fewrel = {"led(e1,e2)": [{"tokens": TOKENS, "h": first, "t": second}]}
    fewrel["led(e2,e1)"] = [{"tokens": TOKENS, "h": second, "t": first}]
    assert scored({"a.json": fewrel}) == (2, 2)


def test_brat_is_cut_by_the_runs_tokenizer():
    marks = ["T1\tP 0 3\tAda", "T2\tL 22 26\tBonn", "R1\tled Arg1:T1 Arg2:T2"]
    files = {"a.txt": "Ada kam am 3. Mai led Bonn.", "a.ann": "\n".join(marks)}
    assert scored(files, language="de") == (1, 1)


@pytest.mark.parametrize("format", ["brat", "docred", "pubtator"])
def test_recall_counts_a_fact_whose_names_share_no_sentence(format):
    text = "Ada led Acme. Then Bo left."
    spans = {"Ada": "0 3", "Acme": "8 12", "Bo": "19 21"}
    ann = [f"T{n}\tX {span}\t{name}" for n, (name, span) in enumerate(spans.items())]
    ann += [f"R{n}\tled Arg1:T{n} Arg2:T1" for n in (0, 2)]
    pubtator = ["\t".join(["9", *span.split(), name, "X", name]) for name, span in spans.items()]
    pubtator += [f"9\tled\t{name}\tAcme" for name in ("Ada", "Bo")]
    (document,) = docred([1], labels=[{"h": n, "t": 1, "r": "led"} for n in (0, 2)])
    document["sents"].append(["Bo", "left"])
    document["vertexSet"].append([{"sent_id": 1, "pos": [0, 1], "type": "X"}])
    files = {
        "brat": {"a.txt": text, "a.ann": "\n".join(ann)},
        "docred": {"a.json": [document]},
        "pubtator": {"a.txt": "\n".join([f"9|t|{text}", "9|a|So.", *pubtator])},
    }
    assert scored(files[format]) == (1, 2)


def test_a_tac_key_of_twelve_columns():
    document = "AFP_ENG_20070104.0533.LDC2009T13"
    row = f"1\tQ1:per:age\t{document}\t42\t5-5\t0-3\t0-9\tC\tC\tC\tC\t7\n"
    queries = '<kbpslotfill><query id="Q1"><name>Ada Li</name></query></kbpslotfill>'
    folder({"key": row, "queries.xml": queries})
    files = {"evaluator.key": "data/key", "evaluator.queries": "data/queries.xml"}
    assert relsift.run(evaluator="slots", **QUICK, **files).headline["gold"] == 1


def test_a_tac_document_id_is_kept_whole():
    document = "AFP_ENG_20070104.0533.LDC2009T13"
    Path("p.tsv").write_text("led\t$1 led $2\n")
    relsift.index(folder({document: "Zoë Li led Acme."}), output="ix")
    assert [fill.document for fill in relsift.query("p.tsv", "ix", "Zoë Li")] == [document]


def test_maltparsers_default_model_is_given_a_treebanks_own_tags(cli, monkeypatch):
    rows = ["1\tdas\t_\tDET\tART\t_\t_\t_\t_\t_", "2\tHaus\t_\tNOUN\tNN\t_\t_\t_\t_\t_"]
    folder({"java": JAVA, "malt.jar": "jar", "a.conllu": "\n".join(rows)})
    monkeypatch.chdir("data")
    monkeypatch.setenv("PATH", str(Path.cwd()))
    Path("java").chmod(0o755)
    with ZipFile("de.mco", "w") as archive:
        archive.writestr("de/symboltables.sym", "\tID\n\nPOSTAG\n1\tART\n2\tNN\n\n")
        archive.writestr("de/NivreEager.xml", "<feature>InputColumn(POSTAG, Stack[0])</feature>")
    done = cli("parse", "a.conllu", "parser=malt_jar", "parser.jar=malt.jar", "parser.model=de.mco")
    assert "das\t_\tDET\tART\t_\t2\tdet" in done.out, done.err
