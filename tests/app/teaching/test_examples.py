import pytest

from relsift.core import Sentence, corpus_of, installed
from relsift.core.run.preparer import Preparer
from relsift.plugins.shared.answers import Answer
from relsift.teaching.examples import candidates_in


@pytest.mark.parametrize(
    ("sentence", "start", "quoted"),
    [
        ("Lisbon is where Li met Bo.", 0, "Lisbon is where [$1 Li] met [$2 Bo] ."),
        ("Li-Wu saw Li in Bonn with Bo.", 0, "Li-Wu saw [$1 Li] in Bonn with [$2 Bo] ."),
        ("Li told Li of Bo.", 7, "Li told [$1 Li] of [$2 Bo] ."),
        ("The Lis met Bo.", 0, "The [$1 Lis] met [$2 Bo] ."),
    ],
)
def test_an_answer_means_the_nearest_whole_words(sentence, start, quoted):
    tokenizer = installed().choose("tokenizer", {"name": "punkt"})
    preparer = Preparer.learning({"tokenizer": tokenizer}, corpus_of([Sentence(["Hello"])]))
    answer = Answer(relation="met", sentence=sentence, head="Li", tail="Bo", head_start=start)
    assert candidates_in([answer], preparer)[0].quote(0) == quoted
