import numpy as np

from relsift.core import Evaluator


class ArcLength(Evaluator):
    """It asks only for trees, so no patterns are learned."""

    def evaluate(self, run):
        corpus, heads = run.splits[run.held_out], run.trees(run.held_out).head
        places = np.concatenate([np.arange(1, length + 1) for length in corpus.sentences.length])
        lengths = abs(heads - places)[heads > 0]
        return {"mean_length": float(lengths.mean()), "adjacent": float((lengths == 1).mean())}
