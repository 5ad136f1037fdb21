import numpy as np
import pytest

from relsift.core import Sentence, Source, Symbols, Trees, UserError, corpus_of, sentences_of
from relsift.core.data.trees import chain
from relsift.core.io.inputs import Inputs
from relsift.plugins.readers import conllu
from relsift.plugins.shared import conllu as conllu_writer

TREEBANK = """\
# newdoc
# sent_id = first
1-2|du|_|_|_|_|_|_|_|_
1|de|de|ADP|P|_|3|case|_|_
2|le|le|DET|D|Definite=Def|3|det|_|_
3|New York|_|PROPN|N|_|0|root|0:root|SpaceAfter=No
3.1|est|être|AUX|V|_|_|_|3:cop|_

1|#|#|SYM|S|_|0|root|_|_
2|_|_|PUNCT|Y|_|1|punct|_|_
3|a\u2028b|ab|X|X|_|1|dep|_|_

""".replace("|", "\t")


def read(text, name="bank.conllu"):
    return Inputs([Source(name, text.encode())]).read()


def rows(*words):
    return "".join(f"{n}\tw\t_\tX\t_\t_\t{head}\tdep\t_\t_\n" for n, head in words) + "\n"


def written(corpus, trees):
    return b"".join(conllu_writer.write_conllu(corpus, trees)).decode()


def test_words_are_read_and_ranges_and_empty_nodes_are_not():
    first, second = sentences_of(corpus := read(TREEBANK))
    assert (first.id, first.line, second.id, second.line) == ("first", 1, "9", 9)
    assert first.forms == first.lemmas == ["de", "le", "New York"]
    assert (first.heads, first.deprels) == ([3, 3, 0], ["case", "det", "root"])
    assert second.forms == ["#", "_", "a\u2028b"]
    assert (second.tags, corpus.tagset) == (["SYM", "PUNCT", "X"], "universal")


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + TREEBANK,
        TREEBANK.replace("\n", "\r\n"),
        TREEBANK.rstrip(),
        "\n\n" + TREEBANK.replace("\n\n", "\n \n\n") + "# the end\n",
        TREEBANK.replace("\n", "\t\n"),
        TREEBANK.replace("\n\n1", "\n\n\ufeff1"),
    ],
)
def test_files_as_people_save_them_are_recognised_and_written_back_clean(saved):
    corpus = read(saved, "bank.txt")
    assert written(corpus, corpus.gold) == TREEBANK


def test_sentences_and_line_numbers_survive_the_edges_of_blocks(monkeypatch, tmp_path):
    (file := tmp_path / "bank.conllu").write_bytes(TREEBANK.encode() * 500)
    whole = Inputs([file]).read()
    monkeypatch.setattr(conllu, "BLOCK_BYTES", 1000)
    assert list(sentences_of(Inputs([file]).read())) == list(sentences_of(whole))


@pytest.mark.parametrize(
    ("text", "line", "problem"),
    [
        (rows((1, 0), (2, 3), (3, 2)), 3, "cycle"),
        (rows((1, 2), (2, 1)), 3, "0 roots"),
        (rows((1, 0), (2, 7)), 3, "outside"),
        (rows((1, 0), (2, "_")), 4, "head '_'"),
        (rows((1, 0), (2, "9" * 30)), 4, "not a word's number"),
        (rows((1, 0), (1, 0)), 4, "expected word 2"),
        (rows((1, 0)).replace("\t", " "), 3, "10 columns"),
        (rows((1, 0)).replace("w", ""), 3, "empty"),
    ],
)
def test_a_fault_is_reported_with_its_line(text, line, problem):
    with pytest.raises(UserError, match=problem) as caught:
        read(rows((1, 0)) + text)
    assert (caught.value.file, caught.value.line) == ("bank.conllu", line)


def test_bare_carriage_returns_are_named():
    with pytest.raises(UserError, match="carriage return"):
        read(TREEBANK.replace("\n", "\r"))


def test_a_file_need_not_have_trees():
    assert read(rows((1, "_"), (2, "_"))).has == {"tokens", "tags"}
    partly = read(rows((1, "_")) + rows((1, 0)))
    assert "trees" not in partly.has
    assert partly.skipped == {conllu.PARTLY_PARSED: 1}


def test_forests_are_joined_and_counted():
    corpus = read(rows((1, 0)) + rows((1, 2), (2, 0), (3, 0), (4, 0)))
    assert corpus.gold.head.tolist() == [0, 2, 0, 2, 2]
    assert corpus.skipped == {conllu.FORESTS: 1}


def test_fine_tags_serve_where_there_are_no_others():
    assert read(rows((1, 0)).replace("X\t_", "_\tNN")).tagset == "penn"


def test_only_heads_and_labels_are_replaced(monkeypatch):
    monkeypatch.setattr(conllu_writer, "BATCH", 1)
    corpus = read(TREEBANK)
    again = written(corpus, chain(corpus.sentences.length))
    assert read(again).gold.head.tolist() == [2, 3, 0, 2, 3, 0]
    assert read(again).gold.deprel.tolist() == ["dep", "dep", "root"] * 2
    assert written(read(again), corpus.gold) == TREEBANK


def test_other_input_is_written_anew():
    forms, spans = ["a\tb\n", "", "!"], [(0, 4), (5, 5), (5, 6)]
    corpus = corpus_of([Sentence(forms, tags=["NN", "NN", "."], id="s 1", spans=spans)])
    trees = Trees(np.array([0, 1, 1]), Symbols.of(["root", "flat", "punct"]))
    assert written(corpus, trees).replace("\t", "|").split("\n") == [
        "# sent_id = s_1",
        "# text = a b _!",
        "1|a b|_|NOUN|NN|_|0|root|_|_",
        "2|_|_|NOUN|NN|_|1|flat|_|SpaceAfter=No",
        "3|!|_|PUNCT|.|_|1|punct|_|_",
        "",
        "",
    ]
