import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from core.errors import GlintError
from core.images import Image
from detection.polar_features import NAMES, PolarFeatures
from detection.polar_svm import PolarSvm
from tests.detection.thumbnails import crystals, disc, fitted, objects, paint, samples_of


def named(image):
    return dict(zip(NAMES, PolarFeatures()(image), strict=True))


@pytest.mark.parametrize("exposure", [1, 0.05])
def test_it_tells_new_objects_apart_at_any_exposure(exposure):
    method, _ = fitted(PolarSvm, *objects(exposure=exposure))
    images, positive = objects(seed=1, exposure=exposure)
    called = method.decision_function(samples_of(method, images)) >= method.threshold
    assert called[positive].mean() > 0.85
    assert not called[~positive].any()


def test_the_threshold_comes_from_scores_out_of_fold():
    # Labels that mean nothing can be learnt by heart, but only for the training objects.
    rng = np.random.default_rng(0)
    noise = [Image(pixels) for pixels in rng.integers(0, 255, (240, 12, 12, 3), np.uint8)]
    method, _ = fitted(PolarSvm, noise[:120], np.arange(120) % 2, sensitivity=0.9)
    new = method.decision_function(samples_of(method, noise[120:]))
    assert np.mean(new >= method.threshold) > 0.75
    assert method.at({"sensitivity": 0.5}).threshold > method.threshold


def test_one_class_alone_is_refused():
    with pytest.raises(GlintError, match="there are 10 and 0"):
        fitted(PolarSvm, objects(5)[0], [True] * 10)


def test_greyscale_is_refused():
    with pytest.raises(GlintError, match="greyscale"):
        PolarFeatures()(Image(np.zeros((9, 9), np.uint8)))


def test_turning_mirroring_or_a_wider_frame_changes_nothing():
    pixels = paint(crystals(0.4), background=0.05).pixels
    upright = PolarFeatures()(Image(pixels, 1))
    wider = np.pad(pixels, ((20, 20), (30, 30), (0, 0)), "edge")
    for moved in (np.rot90(pixels), pixels[::-1], wider):
        assert PolarFeatures()(Image(moved, 1)) == pytest.approx(upright, abs=0.01)


def test_a_brighter_neighbour_at_the_edge_is_not_the_object():
    crowded = named(paint(np.maximum(0.5 * disc(5), disc(6, x=2, y=2))))
    assert crowded["area"] == named(paint(0.5 * disc(5)))["area"]


def test_grains_of_many_colours_show_in_the_gametocyte_features():
    shape = disc() > 0.5
    colours = np.random.default_rng(0).uniform(0.2, 0.9, (*shape.shape, 3))
    varied, plain = named(paint(shape, colours)), named(paint(shape))
    assert plain["hue_detail"] < 0.01 < 0.3 < varied["hue_detail"]
    assert [plain[f"hue_bin_{k}"] > 0 for k in range(6)] == [0, 0, 0, 1, 1, 0]
    assert all(varied[f"hue_bin_{k}"] > 0.1 for k in range(6))


@settings(derandomize=True, deadline=None, max_examples=150)
@given(arrays(np.uint8, st.tuples(st.integers(1, 12), st.integers(1, 12), st.just(3))))
def test_any_pixels_give_finite_features(pixels):
    features = PolarFeatures()(Image(pixels))
    assert features.shape == (len(NAMES),)
    assert np.isfinite(features).all()
