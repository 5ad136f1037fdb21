import json

import pytest

import relsift
from relsift.core import UserError
from relsift.runs.splits import read_splits


def spert(*numbers):
    return json.dumps([{"tokens": [f"s{n}"], "entities": [], "relations": []} for n in numbers])


def conllu(*numbers):
    return "".join(f"1\ts{n}\t_\tX\t_\t_\t0\troot\t_\t_\n\n" for n in numbers)


def semeval(*numbers, label="Other\n"):
    return "".join(f'{n}\t"s{n} <e1>a</e1> <e2>b</e2>"\n{label}\n' for n in numbers)


@pytest.fixture
def folder(tmp_path):
    def make(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        return tmp_path

    return make


def numbers(splits):
    return {
        split: [int(form[1:]) for form in corpus.tokens.form.tolist() if form[0] == "s"]
        for split, corpus in splits.items()
    }


FOLDERS = {
    "SpERT": {"c_train.json": spert(1, 2), "c_dev.json": spert(3), "c_test.json": spert(4)}
    | {"c_train_dev.json": spert(1, 2, 3), "c_types.json": '{"entities": {}}'},
    "trainval": {"train.json": spert(1, 2), "val.json": spert(3), "test.json": spert(4)}
    | {"trainval.json": spert(1, 2, 3), "train_small.json": spert(1)},
    "CasRel": {"train_triples.json": spert(1, 2), "dev_triples.json": spert(3)}
    | {"test_triples.json": spert(4), "test_split_by_num/test_triples_1.json": spert(4)},
    "DocRED": {"train_annotated.json": spert(1, 2), "train_distant.json": spert(7)}
    | {"dev.json": spert(3), "test.json": spert(4)},
    "UD": {"x-ud-train.conllu": conllu(1, 2), "x-ud-dev.conllu": conllu(3), "stats.xml": "<a/>"}
    | {"x-ud-test.conllu": conllu(4), "x-ud-train.txt": "s1 s2", "x-ud-dev.txt": "s3"},
    "shards": {"x-train-a.conllu": conllu(1), "x-train-b.conllu": conllu(2)}
    | {"x-dev.conllu": conllu(3), "x-test.conllu": conllu(4), "x-train-a.txt": "s1"},
    "a copy in another format": {"Train.json": spert(1, 2), "Train.BioC.json": '{"text": 1}'}
    | {"Dev.json": spert(3), "Test.json": spert(4)},
    "unpacked": {"x/train.json": spert(1, 2), "x/dev.json": spert(3), "x/test.json": spert(4)},
}


@pytest.mark.parametrize("name", FOLDERS)
def test_a_published_folder_gives_its_own_splits(folder, name):
    splits = read_splits(folder(FOLDERS[name]))
    assert numbers(splits) == {"train": [1, 2], "dev": [3], "test": [4]}


def test_the_unzipped_semeval_archive(folder):
    files = {
        "SEMEVAL_TASK8_FULL_RELEASE_README.txt": "The whole release.",
        "SemEval2010_task8_scorer-v1.2/answer_key1.txt": "1\tOther\n",
        "SemEval2010_task8_training/TRAIN_FILE.TXT": semeval(1, 2),
        "SemEval2010_task8_training/README.txt": "The training data.",
        "SemEval2010_task8_training/TRAIN_TEST_DISTRIB.TXT": "Other: all of them.",
        "SemEval2010_task8_testing/TEST_FILE.txt": semeval(3, label=""),
        "SemEval2010_task8_testing_keys/TEST_FILE_FULL.TXT": semeval(3),
        "SemEval2010_task8_testing_keys/TEST_FILE_CLEAN.TXT": semeval(3, label=""),
        "SemEval2010_task8_testing_keys/TEST_FILE_KEY.TXT": "3\tOther\n",
    }
    root = folder({f"SemEval2010_task8_all_data/{name}": text for name, text in files.items()})
    for given in (root, root / "SemEval2010_task8_all_data"):
        assert numbers(read_splits(given)) == {"train": [1, 2], "test": [3]}


@pytest.mark.parametrize(
    "pattern", ["ade_split_{n}_{split}.json", "{split}_{n}.json", "fold{n}/{split}.json"]
)
def test_folds_are_not_pooled(folder, pattern):
    files = {}
    for n in range(4):
        files[pattern.format(n=n, split="train")] = spert(*set(range(4)) - {n})
        files[pattern.format(n=n, split="test")] = spert(n)
    with pytest.raises(UserError, match=r"3.*(folder of their own|Give one of them)"):
        read_splits(folder(files))


def test_two_folds_that_share_nothing_within_a_split_are_not_pooled(folder):
    files = {"train_0.json": spert(0), "test_0.json": spert(1)}
    with pytest.raises(UserError, match="folder of their own"):
        read_splits(folder(files | {"train_1.json": spert(1), "test_1.json": spert(0)}))


def test_a_damaged_shard_is_named(folder):
    files = {"train_a.json": spert(1), "train_b.json": spert(2)[:-9], "test.json": spert(3)}
    with pytest.raises(UserError, match=r"train_b\.json:1"):
        read_splits(folder(files))


def test_sentences_that_two_splits_share_are_reported(folder, caplog):
    read_splits(folder({"train.json": spert(1, 2, 3), "test.json": spert(2, 3, 4)}))
    assert "sentences of test that are in train too: 2" in caplog.text


def test_a_test_file_without_labels_is_named_and_not_scored(folder):
    def docred(numbers, **labels):
        entities = [[{"sent_id": 0, "pos": [at, at + 1]}] for at in (0, 2)]
        texts = ({"sents": [[f"A{n}", "led", f"B{n}"]], "vertexSet": entities} for n in numbers)
        return json.dumps([text | labels for text in texts])

    led = [{"h": 0, "t": 1, "r": "led"}]
    files = {"train_annotated.json": docred(range(40), labels=led), "test.json": docred([50])}
    data = folder(files | {"dev.json": docred(range(40, 50), labels=led)})
    result = relsift.run(data, parser="left_branching", pattern="surface")
    assert result.headline["f1"] == 1
    assert any("test.json" in reason for reason in result.metrics["skipped"])
