import numpy as np
import pytest

from relsift.core.run.curves import best_threshold, curve


@pytest.mark.parametrize("seed", range(5))
def test_one_pass_gives_the_scores_at_every_threshold(seed):
    rng = np.random.default_rng(seed)
    scores, correct, gold = rng.integers(1, 9, 60) / 8, rng.random(60) < 0.5, 50
    points, f1 = curve(scores, correct, gold), {}
    assert points.threshold.tolist() == sorted(set(scores), reverse=True)
    for row, threshold in enumerate(points.threshold):
        precision, recall = (
            correct[scores >= threshold].mean(),
            correct[scores >= threshold].sum() / gold,
        )
        f1[threshold] = 2 / (1 / precision + 1 / recall)
        found = points.precision[row], points.recall[row], points.f1[row]
        assert found == pytest.approx((precision, recall, f1[threshold]))
    assert f1[best_threshold(scores, correct, gold)] == pytest.approx(max(f1.values()))
