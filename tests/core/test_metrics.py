import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from core.metrics import area_under_curve, paired_difference, rates


def verdicts(seed, count=400, right=0.8):
    rng = np.random.default_rng(seed)
    positive = np.arange(count) % 2 == 0
    return positive, positive == (rng.random(count) < right)


def test_rates_follow_from_the_confusion_matrix():
    positive = np.array([1, 1, 1, 1, 0, 0], bool)
    called = np.array([1, 1, 1, 0, 1, 0], bool)
    values = {name: rate.value for name, rate in rates(positive, called, np.arange(6)).items()}
    assert values == {"accuracy": 4 / 6, "sensitivity": 3 / 4, "specificity": 1 / 2}


def test_repeats_do_not_narrow_an_interval():
    positive, called = verdicts(0)
    groups = np.arange(400)
    assert rates(positive, called, groups) == rates(
        *(np.tile(values, 10) for values in (positive, called, groups))
    )


def test_errors_that_cluster_by_slide_widen_the_interval():
    positive, slides = np.arange(400) % 2 == 0, np.arange(400) // 40
    called = positive == (slides >= 2)
    alone, grouped = (rates(positive, called, g)["accuracy"] for g in (np.arange(400), slides))
    assert grouped.high - grouped.low > 4 * (alone.high - alone.low)


def test_intervals_cover_the_truth_about_95_times_in_100():
    estimates = [rates(*verdicts(seed), np.arange(400))["accuracy"] for seed in range(200)]
    assert 0.91 <= np.mean([low <= 0.8 <= high for _, low, high in estimates]) <= 0.99


def test_a_perfect_score_on_few_groups_is_not_certain():
    positive = np.arange(60) % 2 == 0
    assert rates(positive, positive, np.arange(60) // 10)["accuracy"].low < 0.6


def test_a_paired_difference_sees_through_errors_that_both_make():
    right = (np.random.default_rng(0).random(400) < 0.6).astype(float)
    better = np.maximum(right, np.arange(400) < 30)
    difference = paired_difference(better, right, np.arange(400))
    assert 0 < difference.low < difference.value < difference.high
    assert difference.high - difference.low < 0.06  # unpaired, it would be about 0.13


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.integers(0, 5), min_size=2, max_size=40))
def test_auc_agrees_with_scikit_learn_also_with_ties(scores):
    positive = np.arange(len(scores)) % 2 == 0
    expected = roc_auc_score(positive, scores)
    assert area_under_curve(positive, np.array(scores)) == pytest.approx(expected)
