import pytest

from relsift.core import UserError
from relsift.core.io.inputs import Inputs


def test_notes_beside_an_annotated_corpus_are_left_out(tmp_path):
    (tmp_path / "a.txt").write_text("Bo left.")
    (tmp_path / "a.ann").write_text("T1\tPER 0 2\tBo\n")
    for name in ("README", "LICENSE.txt", "guidelines.txt"):
        (tmp_path / name).write_text("About this corpus.")
    corpus = Inputs([tmp_path]).read()
    assert (corpus.spellings.tolist(), len(corpus), corpus.skipped.total()) == (["Bo"], 1, 3)
    with pytest.raises(UserError, match="not tokenised"):
        Inputs([tmp_path / "a.txt", tmp_path / "README"]).read()
