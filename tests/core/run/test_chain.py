from dataclasses import replace
from pathlib import Path

import pytest

import relsift
from relsift.config import compose
from relsift.core import Annotator, Plugin, Source, UserError
from relsift.core.io.inputs import Inputs
from relsift.plugins.annotators.spans import NamedSpans

TEXT = "Ada Lovelace was born in London. Then cats wrote to Charles Babbage."


class Animals(Annotator):
    """Leaves marked text alone, as the built-in finders do."""

    def annotate(self, corpus):
        if corpus.marked:
            return corpus
        found = [
            (t, t + 1, "ANIMAL")
            for t, word in enumerate(corpus.words.tolist())
            if word in ("lovelace", "cats")
        ]
        return NamedSpans.of(corpus, found).added_to(corpus)


class Retyper(Annotator):
    def annotate(self, corpus):
        return replace(
            corpus, mentions=replace(corpus.mentions, type=corpus.mentions.type.map(str.lower))
        )


@pytest.fixture
def mentions(plug_in):
    plug_in(
        "annotators", *(Plugin(c.__name__.lower(), c, group="entities") for c in (Animals, Retyper))
    )

    def find(*overrides):
        text = Inputs([Source("a.txt", TEXT.encode())]).read()
        corpus = compose([*overrides, "cache=false"]).preparer(text).prepare(text)
        return list(zip(corpus.spellings.tolist(), corpus.mentions.type.tolist(), strict=True))

    return find


def test_a_later_finder_fills_the_room_that_the_earlier_left(mentions):
    alone = mentions("entities=auto")
    assert alone[0][0] == "Ada Lovelace"
    assert mentions("entities=auto+animals") == [*alone[:2], ("cats", "ANIMAL"), alone[2]]
    assert mentions("entities=animals+auto")[0] == ("Lovelace", "ANIMAL")


def test_a_later_annotator_sees_the_earlier_ones_work(mentions):
    assert mentions("entities=animals+retyper") == [("Lovelace", "animal"), ("cats", "animal")]


def test_a_chain_is_swept_stored_and_loaded_with_its_settings(tmp_path):
    own = Path(__file__).parents[3] / "examples" / "own_text"
    options = {"facts": own / "facts.tsv", "parser": "left_branching", "pattern": "surface"}
    run = relsift.run(
        own / "news",
        "entities=names+auto",
        "entities.then.auto.values=all",
        output=tmp_path / "run",
        **options,
    )
    stored = (tmp_path / "run/model/model.json").read_text()
    assert '"values": "all"' in stored and "facts.tsv" not in stored
    (found,) = relsift.extract(run.folder, text="Niels Bohr was born in Copenhagen.")
    assert (found.head.text, found.relation) == ("Niels Bohr", "born_in")
    grid = relsift.run(own / "news", "entities=names,names+auto", multirun=True, **options)
    assert not grid.failures and len(grid.results) == 2


def test_an_unknown_link_of_a_chain_is_named():
    with pytest.raises(UserError, match="there is no entities 'nope'"):
        compose(["entities=names+nope"])
