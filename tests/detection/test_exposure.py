import numpy as np
import pytest

from core.images import Image, read_image
from detection.cascade import Cascade
from detection.exposure import ClippedShare, exposure_limit
from detection.polar_svm import PolarSvm
from tests.detection.thumbnails import crystals, disc, fitted, objects, paint, samples_of
from tests.shared import DATA, needs_shared

both_methods = pytest.mark.parametrize("method_type", [Cascade, PolarSvm])
CLIPPED_BLUE = (0.5, 0.8, 1.3)


@pytest.mark.parametrize("white", [255, 4095, 65535])
def test_a_pixel_clips_when_any_channel_reaches_the_white_level(white):
    pixels = np.zeros((8, 8, 3), np.uint16)
    pixels[2, :4] = 0.9 * white
    pixels[2, 0, 2] = white
    assert ClippedShare()(Image(pixels, white)).tolist() == [0.25]


def test_an_over_exposed_slide_among_the_positives_stays_over_the_limit():
    shares = np.r_[np.linspace(0, 0.05, 54), np.linspace(0.4, 0.9, 18)]
    assert np.sum(shares > exposure_limit(shares)) == 18


@both_methods
def test_clipped_and_blank_objects_are_flagged(method_type):
    method, _ = fitted(method_type, *objects(12))
    images = [
        paint(crystals()),
        paint(crystals(), CLIPPED_BLUE),
        paint(disc() * 0, background=0.02),
    ]
    samples = samples_of(method, images)
    assert method.flags(samples) == ["", "over-exposed", "empty mask"]
    assert method.decision_function(samples)[2] < method.at({"sensitivity": 0.98}).threshold


@both_methods
def test_clipping_like_that_of_the_training_positives_is_not_flagged(method_type):
    method, _ = fitted(method_type, *objects(12, colour=CLIPPED_BLUE))
    assert method.flags(samples_of(method, [paint(crystals(), CLIPPED_BLUE)])) == [""]


@needs_shared
def test_most_real_parasites_clip_and_few_are_over_exposed():
    paths = sorted((DATA / "spots" / "parasite").iterdir())
    shares = np.ravel([ClippedShare()(read_image(path)) for path in paths])
    assert np.mean(shares > 0) > 0.7
    assert np.mean(shares > exposure_limit(shares)) < 0.02
