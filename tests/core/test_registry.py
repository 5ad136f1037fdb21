from importlib.metadata import EntryPoint, entry_points
from types import SimpleNamespace

import pluggy
import pytest

import relsift
from relsift.core import Parser, Plugin, PluginError, hookimpl, installed, registry


def test_a_broken_plugin_is_named_and_the_others_load(monkeypatch, caplog):
    found = [EntryPoint("bad", "no_such_module", "relsift"), *entry_points(group="relsift")]
    monkeypatch.setattr(registry, "entry_points", lambda group: found)
    loaded = installed.__wrapped__()
    assert "ModuleNotFoundError" in loaded.broken["no_such_module"]
    assert "no_such_module" in caplog.text
    assert loaded.plugin("parser", "dmv").name == "dmv"


def test_a_misspelt_hook_is_not_ignored():
    with pytest.raises(pluggy.PluginValidationError, match="relsift_parser"):
        registry.Registry().register(SimpleNamespace(relsift_parser=hookimpl(lambda: None)), "typo")


def test_a_duplicate_name_is_an_error_for_that_name_alone(plug_in, cli):
    plug_in("parsers", Plugin("dmv", Parser))
    with pytest.raises(PluginError, match=r"parser=dmv is defined by relsift.* and test"):
        relsift.run(parser="dmv")
    assert cli("plugins").status == 2
    assert cli("run", "parser=left_branching", "pattern=surface").status == 0


def test_plugins_are_listed_with_their_settings(cli):
    assert relsift.plugins()["pattern"]["surface"].settings().min_support == 4
    assert "min_support=4" in cli("plugins").out
    assert "distinct entity pairs" in cli("plugins", "surface").out
