from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import GlintError
from detection.cascade import Cascade, CascadeSettings
from detection.clusters import fit_clusters
from detection.colour import hue_difference
from detection.sensitivity import tightest_threshold
from tests.detection.thumbnails import crystals, disc, fitted, objects, paint, samples_of

FIXED_MASK = {"alpha": 0.5, "mid_value": 0.4}
BLANK = paint(disc() * 0)


@pytest.fixture(scope="module")
def trained():
    return fitted(Cascade, *objects(50))


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 30), min_size=1, max_size=100), st.integers(1, 100))
def test_a_threshold_is_the_highest_that_meets_its_sensitivity(values, percent):
    scores = np.array(values, float)
    cut = tightest_threshold(scores, percent / 100, len(scores))
    reached, beyond = int(sum(scores >= cut)), int(sum(scores > cut))
    assert Fraction(reached, len(scores)) >= Fraction(percent, 100) > Fraction(beyond, len(scores))


@pytest.mark.parametrize(("fft", "overall"), [(0.98, 0.95), (1, 1), (0.9, 0.9), (0.8, 0.28)])
def test_both_thresholds_are_the_tightest_and_scores_follow_equation_6(trained, fft, overall):
    method, samples = trained
    method = method.at({"fft_sensitivity": fft, "sensitivity": overall})
    details, positive = method.details(samples), samples.positive
    asymmetry, distance = np.array(details["asymmetry"]), np.array(details["distance"])
    least = method.stages.asymmetry_threshold(fft)
    most = method.stages.distance_threshold(fft, overall)
    first, both = asymmetry >= least, (asymmetry >= least) & (distance <= most)

    assert first[positive].mean() >= fft > (asymmetry > least)[positive].mean()
    assert both[positive].mean() >= overall > (first & (distance < most))[positive].mean()
    assert np.array_equal(method.decision_function(samples) >= method.threshold, both)
    assert details["rejected_by"] == np.select([~first, ~both], ["symmetry", "colour"], "").tolist()


def test_each_stage_rejects_its_own_distractor_and_near_misses_rank_higher(trained):
    method, _ = trained
    grey = (0.7, 0.7, 0.62)
    images = [paint(crystals()), paint(crystals(), grey), paint(disc()), paint(disc(), grey), BLANK]
    samples = samples_of(method, images)
    stages = ["", "colour", "symmetry", "symmetry", "empty mask"]
    assert method.details(samples)["rejected_by"] == stages
    assert (np.diff(method.decision_function(samples)) < 0).all()


def test_a_fitted_cascade_measures_one_mask_and_scores_the_same(trained):
    method, all_masks = trained
    one_mask = samples_of(method, objects(50)[0])
    assert len(one_mask.features[0]) == 1 < len(all_masks.features[0])
    assert np.array_equal(method.decision_function(one_mask), method.decision_function(all_masks))


def test_desired_sensitivities_change_neither_features_nor_what_is_learnt(trained):
    method, samples = trained
    other = Cascade(CascadeSettings(fft_sensitivity=0.7, sensitivity=0.6))
    assert other.extractor.key == Cascade(method.settings).extractor.key
    other.fit(samples, seed=0)
    assert all(np.array_equal(other.state[name], array) for name, array in method.state.items())


def test_there_is_a_curve_per_fft_sensitivity_with_the_methods_own_point(trained):
    method, samples = trained
    own = {"fft_sensitivity": 0.93, "sensitivity": 0.777}
    curves = method.at(own).operating_points()
    assert own in curves["FFT sensitivity 0.93"]
    for points in curves.values():
        moved = [method.at(point) for point in points]
        assert (np.diff([point.threshold for point in moved]) <= 0).all()
        assert np.array_equal(
            *(point.decision_function(samples) for point in moved[:: len(moved) - 1])
        )


def test_training_lowers_the_mask_for_dim_images():
    images, positive = objects(exposure=0.2)
    with pytest.raises(GlintError, match="above the mask's threshold"):
        fitted(Cascade, images, positive, **FIXED_MASK)
    method, _ = fitted(Cascade, images, positive)
    test = samples_of(method, objects(seed=1, exposure=0.2)[0])
    assert np.mean((method.decision_function(test) >= method.threshold) == positive) > 0.85


def test_training_finds_two_colours_and_rejects_what_lies_between():
    blue, green, between = (0.28, 0.448, 0.7), (0.3, 0.7, 0.3), (0.29, 0.7, 0.62)
    images = [image for tint in (blue, green, between) for image in objects(30, 0, tint)[0][:30]]
    method, samples = fitted(Cascade, images, np.arange(90) < 60, **FIXED_MASK)
    assert sorted(method.stages.clusters.means[:, 0]) == pytest.approx([1 / 3, 0.6], abs=0.02)
    assert (method.decision_function(samples)[60:] < method.threshold).all()


def test_a_cluster_of_reds_spans_hue_zero_and_measures_in_standard_deviations():
    hue, purity = np.array([0.98, 0.02, 0.98, 0.02]), np.array([0.4, 0.4, 0.6, 0.6])
    clusters = fit_clusters(hue, purity, 1, seed=0)
    assert hue_difference(clusters.means[0, 0], 0) == pytest.approx(0)
    distances = clusters.distances(np.array([0.96, 0.04, 0]), np.array([0.5, 0.5, 0.8]))
    assert distances.ravel() == pytest.approx([2, 2, 3], rel=0.03)


def test_an_impossible_pair_is_refused_with_the_reason():
    with pytest.raises(GlintError, match="can't exceed the FFT sensitivity"):
        CascadeSettings.parse({"fft_sensitivity": 0.9, "sensitivity": 0.95})


def test_too_few_positives_are_refused_with_the_count():
    with pytest.raises(GlintError, match=r"at least 3 hemozoin objects.* there are 2"):
        fitted(Cascade, *objects(2))


@pytest.mark.parametrize("clusters", [1, 2])
def test_identical_positives_without_distractors_still_train(clusters):
    method, samples = fitted(Cascade, [paint(crystals())] * 6, [True] * 6, clusters=clusters)
    assert (method.decision_function(samples) >= method.threshold).all()


def test_positives_with_empty_masks_count_as_missed_and_are_reported():
    method, samples = fitted(Cascade, objects(8)[0][:8] + [BLANK] * 2, [True] * 10)
    called = method.decision_function(samples) >= method.threshold
    assert called.tolist() == [True] * 8 + [False] * 2
    assert "can't exceed 80.0%" in method.summary()["Empty masks"]


def test_the_feature_table_uses_the_chosen_frequency():
    tables = []
    for frequency in (2, 10):
        method = Cascade(CascadeSettings(frequency=frequency, **Cascade.table_changes))
        names, (row,) = method.feature_table([method.extractor(paint(crystals() > 0.5))])
        tables.append(dict(zip(names, row, strict=True)))
    assert tables[0]["asymmetry"] < tables[1]["asymmetry"]
    assert tables[0]["hue"] == pytest.approx(0.6)
    assert tables[0]["area"] == np.sum(crystals() > 0.5)
