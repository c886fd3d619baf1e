import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import nbinom

from benchmarks.slide_statistics import real_slides
from detection.slide_spread import Spread
from tests.shared import DATA, needs_shared


def fit(counts):
    return Spread.fit(np.array(counts, float), np.ones(len(counts)))


def test_many_slides_give_the_true_negative_binomial():
    rng = np.random.default_rng(0)
    amounts = rng.uniform(0.5, 2, 1500)
    spread = Spread.fit(rng.poisson(rng.gamma(2, 10, 1500) * amounts), amounts)
    assert spread.rate == pytest.approx(20, rel=0.06)
    assert spread.threshold(3, 0.95) == pytest.approx(nbinom.ppf(0.95, 2, 2 / 62) + 1, rel=0.08)


def test_fewer_slides_and_more_spread_each_raise_the_threshold():
    few, many, even = (fit(c).threshold(1, 0.95) for c in ([5, 35], [5, 35] * 20, [20] * 40))
    assert few > 1.3 * many > 1.3 * 1.3 * even


def test_leaving_a_slide_out_equals_fitting_without_it():
    left_out = fit([3, 9, 0, 14, 60]).without(60, 1)
    assert left_out.chance_of(25, 1) == pytest.approx(fit([3, 9, 0, 14]).chance_of(25, 1), rel=0.03)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    st.lists(st.integers(0, 10**6), min_size=1, max_size=8),
    st.floats(1e-3, 1e3),
    st.floats(0.5, 0.9999),
)
def test_the_threshold_is_the_lowest_count_that_keeps_the_specificity(counts, amount, specificity):
    spread = fit(counts)
    threshold = spread.threshold(amount, specificity)
    assert spread.chance_of(threshold, amount) <= 1 - specificity
    assert spread.chance_of(threshold - 1, amount) > 1 - specificity


@needs_shared
def test_real_negative_slides_keep_the_specificity_when_left_out():
    negatives, positives = real_slides(DATA, "0.5")
    counts, cells = np.array([(slide.detections, slide.red_cells) for slide in negatives]).T
    chances = [
        Spread.fit(np.delete(counts, i), np.delete(cells, i)).chance_of(counts[i], cells[i])
        for i in range(len(counts))
    ]
    assert 1 <= (np.array(chances) <= 0.05).sum() <= 4
    spread = Spread.fit(counts, cells)
    assert all(spread.chance_of(s.detections, s.red_cells) < 0.001 for s in positives)
