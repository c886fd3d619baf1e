import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from core.trees import BLOCK_ROWS, fit_trees, sigmoid, trees_decision


def test_the_arrays_decide_as_scikit_learn_does():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(400 + BLOCK_ROWS + 5, 5)).round(1).astype(np.float32)
    positive = x[:, 0] * x[:, 1] + x[:, 2] > 0
    options = {"max_iter": 15, "max_depth": 5}
    state = fit_trees(x[:400], positive[:400], 0, **options)
    reference = HistGradientBoostingClassifier(random_state=0, **options).fit(
        x[:400], positive[:400]
    )
    np.testing.assert_allclose(trees_decision(state, x), reference.decision_function(x), atol=1e-5)
    assert trees_decision(state, x[:0]).shape == (0,)


def test_sigmoid_does_not_overflow():
    np.testing.assert_allclose(sigmoid(np.array([-1e9, 0, np.log(3), 1e9])), [0, 0.5, 0.75, 1])
