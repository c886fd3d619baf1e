import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.svm import SVC

from core import svm
from core.errors import GlintError


def ring(count, seed=0):
    """Positive inside a circle: no straight line separates the classes."""
    x = np.random.default_rng(seed).normal(size=(count, 2))
    return x, np.hypot(*x.T) < 1.1


@pytest.fixture
def small_limits(monkeypatch):
    monkeypatch.setattr(svm, "TUNING_ITEMS", 150)
    monkeypatch.setattr(svm, "MACHINE_ITEMS", 300)
    monkeypatch.setattr(svm, "BLOCK_CELLS", 5000)


@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.integers(0, 999), st.sampled_from(svm.COSTS), st.floats(0.05, 5))
def test_the_arrays_decide_as_scikit_learn_does(seed, cost, gamma):
    x, positive = ring(80, seed)
    state = svm.solve_svm(x[:60], positive[:60], cost, gamma)
    expected = SVC(C=cost, gamma=gamma).fit(x[:60], positive[:60]).decision_function(x)
    assert svm.svm_decision(state, x) == pytest.approx(expected, abs=0.01)


def test_tuning_does_not_depend_on_the_units_of_the_features():
    x, positive = ring(120)
    _, plain = svm.fit_svm(x, positive, np.arange(120), 0)
    _, scaled = svm.fit_svm(x * 1024, positive, np.arange(120), 0)
    assert np.mean((plain > 0) == positive) > 0.9
    assert scaled == pytest.approx(plain)


@pytest.mark.parametrize("count", [140, 600])
def test_held_out_values_never_come_from_the_same_group(small_limits, count):
    rng = np.random.default_rng(0)
    groups = np.arange(count) // 2
    x, positive = rng.normal(size=(count, 30))[groups], (rng.random(count) < 0.5)[groups]
    state, held_out = svm.fit_svm(x, positive, groups, 0)
    assert np.mean((svm.svm_decision(state, x) > 0) == positive) > 0.75
    assert np.mean((held_out > 0) == positive) < 0.65


def test_many_items_are_learnt_without_a_matrix_of_all_pairs(small_limits):
    x, positive = ring(3000)
    svm.fit_svm(x[:50], positive[:50], np.arange(50), 0)  # imports allocate too
    tracemalloc.start()
    state, held_out = svm.fit_svm(x, positive, np.arange(3000), 0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    fresh, truth = ring(500, seed=1)
    assert np.mean((svm.svm_decision(state, fresh) > 0) == truth) > 0.96
    assert np.mean((held_out > 0) == positive) > 0.96
    assert peak < 3000**2


def test_a_class_rarer_than_the_machines_is_still_learnt(small_limits):
    x, positive = ring(1500)[0], np.arange(1500) < 3
    x[positive] += 10
    state, _ = svm.fit_svm(x, positive, np.arange(1500), 0)
    assert np.array_equal(svm.svm_decision(state, x) > 0, positive)


def test_identical_items_get_the_commoner_class():
    x = np.full((12, 7), 0.1)
    state, _ = svm.fit_svm(x, np.arange(12) < 4, np.arange(12), 0)
    assert (svm.svm_decision(state, x) < 0).all()


def test_one_class_is_refused():
    with pytest.raises(GlintError, match="each class"):
        svm.fit_svm(ring(10)[0], np.ones(10, bool), np.arange(10), 0)
