import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.neighbors import KNeighborsClassifier

from core.errors import GlintError
from core.knn import fit_knn, knn_margin, knn_votes


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.integers(0, 999), st.sampled_from([1, 3, 9, 15]))
def test_votes_match_scikit_learn_and_the_margin_agrees(seed, neighbours):
    x, asked = np.random.default_rng(seed).normal(size=(2, 30, 4))
    positive = np.arange(30) < 12
    state = fit_knn(x, positive, neighbours)
    votes = knn_votes(state, asked, neighbours)
    expected = KNeighborsClassifier(neighbours).fit(x, positive).predict_proba(asked)[:, 1]
    assert votes == pytest.approx(expected)
    assert np.array_equal(knn_margin(state, asked, neighbours) > 0, votes > 0.5)


def test_items_at_equal_distance_share_the_votes():
    state = fit_knn(np.ones((20, 2)), np.arange(20) < 5, 3)
    assert knn_votes(state, np.zeros((1, 2)), 3) == pytest.approx([0.25])


def test_a_class_that_could_never_win_is_refused():
    with pytest.raises(GlintError, match="at least 5 training items"):
        fit_knn(np.eye(20), np.arange(20) < 4, 9)
