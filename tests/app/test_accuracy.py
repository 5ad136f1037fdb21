"""Floors for the default pipeline, some points under what docs/accuracy.md reports."""

import relsift


def test_on_the_bundled_example():
    assert relsift.run().headline["f1"] > 0.85


def test_on_conll04(shared):
    assert relsift.run(shared / "relations" / "conll04").headline["f1"] > 0.71


def test_few_rules_on_conll04(shared):
    assert relsift.run(shared / "relations" / "conll04", scorer="rules").headline["f1"] > 0.62
