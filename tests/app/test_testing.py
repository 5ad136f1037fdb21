import numpy as np
import pytest

import relsift
from relsift import testing
from relsift.core import Plugin, installed
from relsift.plugins.parsers.toolkit import SentenceParser


def built_in(group):
    options = installed().options(group).items()
    return [name for name, plugin in options if str(plugin.factory).startswith("relsift.")]


@pytest.mark.parametrize("name", [name for name in built_in("parser") if name != "malt_jar"])
def test_parsers_keep_the_contract(name):
    testing.check_parser(name)


@pytest.mark.parametrize("name", built_in("pattern"))
def test_pattern_types_keep_the_contract(name):
    testing.check_pattern_type(name)


@pytest.mark.parametrize("name", built_in("scorer"))
def test_scorers_keep_the_contract(name):
    testing.check_scorer(name)


@pytest.mark.parametrize("name", built_in("evaluator"))
def test_evaluators_keep_the_contract(name):
    testing.check_evaluator(name)


def test_a_parser_that_ignores_its_seed_fails(plug_in):
    class Fickle(SentenceParser):
        def parse_sentence(self, sentence):
            root = np.random.default_rng().integers(len(sentence)) + 1
            return [0 if word == root else root for word in range(1, len(sentence) + 1)]

    plug_in("parsers", Plugin("fickle", Fickle))
    with pytest.raises(AssertionError, match="parser=fickle"):
        testing.check_parser("fickle")


def test_the_example_package_joins_a_grid():
    pytest.importorskip("relsift_example")
    grid = relsift.run(
        multirun=True, parser=["affinity", "left_branching"], pattern=["keyword", "surface"]
    )
    assert [row["f1"] > 0.2 for row in grid.table] == [True] * 4
