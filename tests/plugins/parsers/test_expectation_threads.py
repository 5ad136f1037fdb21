import numpy as np

from relsift.plugins.parsers.dmv import expectation
from relsift.plugins.parsers.toolkit import ArcTable


def test_two_threads_count_what_one_does(monkeypatch):
    rng = np.random.default_rng(0)
    groups = [rng.integers(4, size=(length, 9)) for length in (1, 3, 7)]
    table = ArcTable(*(rng.normal(size=part.shape) for part in ArcTable.zeros(4).parts))
    counts, likelihood = expectation.Expectation(groups, 4)(table)
    monkeypatch.setattr(expectation, "WORTH_TWO_THREADS", 0)
    shared, shared_likelihood = expectation.Expectation(groups, 4)(table)
    for ours, theirs in zip([*shared, shared_likelihood], [*counts, likelihood], strict=True):
        np.testing.assert_allclose(ours, theirs)
