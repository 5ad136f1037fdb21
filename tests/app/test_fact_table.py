import csv

import pytest

import relsift

PEOPLE = [(f"Ann A{n}x", f"Bob B{n}x") for n in range(30)]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    (folder / "a.txt").write_text("".join(f"{a} married {b}.\n" for a, b in PEOPLE))
    (folder / "facts.tsv").write_text("".join(f"{a}\tspouse\t{b}\n" for a, b in PEOPLE))
    settings = "parser=left_branching", "pattern=surface", "labeller.symmetric=[spouse]"
    relsift.run(folder / "a.txt", *settings, facts=folder / "facts.tsv", output=folder / "out")
    (folder / "facts.tsv").unlink()
    return folder / "out" / "model"


def test_a_row_per_fact_whichever_way_round_it_was_said(model, tmp_path):
    text = "Bob B1x married Ann A1x.\n=1+1, so Cy Oh married Di Lu. Di Lu married CY OH.\n"
    relsift.extract(model, text=text, facts_out=tmp_path / "facts.csv")
    with (tmp_path / "facts.csv").open() as stream:
        new, known = csv.DictReader(stream)
    assert ({new["head"], new["tail"]}, new["mentions"]) == ({"Cy Oh", "Di Lu"}, "2")
    assert (new["known"], known["known"], known["mentions"]) == ("false", "true", "1")
    assert new["sentence"] == "'=1+1, so Cy Oh married Di Lu."
