import pytest

from relsift.core import UserError
from relsift.objects import _documents, write_table
from relsift.plugins.readers.columns import ColumnSettings
from relsift.runs.in_memory import as_files


def test_a_docs_text_is_not_joined_anew_for_each_entity():
    spacy, joined = pytest.importorskip("spacy"), []

    class Counting(spacy.tokens.Doc):
        @property
        def text(self):
            joined.append(self)
            return super().text

    doc = Counting(spacy.vocab.Vocab(), ["Ada", "."] * 100, ents=["B-PER", "O"] * 100)
    ((_, mentions),) = _documents(doc, ColumnSettings())
    assert (len(mentions), len(joined)) == (100, 1)


def test_columns_of_different_lengths_are_refused(tmp_path):
    with pytest.raises(UserError, match="columns of facts differ in length"):
        write_table({"head": ["a"], "relation": [], "tail": ["b"]}, tmp_path / "t.csv", "facts")


@pytest.mark.parametrize("document", ["a\ud800", {"text": "a\ud800"}], ids=["string", "dict"])
def test_half_a_character_does_not_stop_a_run(document):
    assert '"text":"a?"' in as_files({"data": [document]}, None, False)["data"].read_text()
