import cv2
import numpy as np
import pytest

from core.images import Image
from detection.find import cut_thumbnail
from detection.imaging import ImagingProfile, summarise, unlike_training
from detection.synthetic import Optics, make_objects, pick_labels


def slide(seed, positive_share=0.4, count=32):
    rng = np.random.default_rng(seed)
    return make_objects(rng, Optics.random(rng), pick_labels(rng, count, positive_share))


def profiles(images):
    return [ImagingProfile()(image) for image in images]


@pytest.fixture(scope="module")
def summary():
    return summarise(profiles(image for seed in range(6) for image in slide(seed))).tolist()


@pytest.mark.parametrize("positive_share", [0, 1])
def test_ordinary_slides_pass_whether_negative_or_positive(summary, positive_share):
    for seed in range(10, 18):
        assert unlike_training(profiles(slide(seed, positive_share)), summary) == ""


def doubled(image):
    return Image(cv2.resize(image.pixels, None, fx=2, fy=2))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (doubled, "scale (thumbnails are 2 times"),
        (lambda image: cut_thumbnail(doubled(image), (0, 0, 62, 62)), "scale or focus"),
        (lambda image: Image(image.unit() + 0.2, 1), "background"),
        (lambda image: Image(image.unit() * np.float32([1, 1, 0.5]), 1), "white balance"),
    ],
)
def test_a_changed_microscope_is_named(summary, change, words):
    assert words in unlike_training(profiles(map(change, slide(20))), summary)


def test_one_odd_object_or_none_is_no_evidence(summary):
    odd = Image(np.full((31, 31, 3), 200, np.uint8))
    for images in ([], [odd], [odd, *slide(21, count=3)]):
        assert unlike_training(profiles(images), summary) == ""


def test_bit_depth_does_not_change_a_profile():
    image = slide(0, count=1)[0]
    deep = Image(image.pixels.astype(np.uint16) * 16, 255 * 16)
    np.testing.assert_allclose(*profiles([image, deep]), atol=1e-4)


@pytest.mark.parametrize("shape", [(1, 1, 3), (9, 9), (5, 40, 3)])
@pytest.mark.parametrize("level", [0, 255])
def test_blank_thumbnails_have_finite_profiles(shape, level):
    assert np.isfinite(ImagingProfile()(Image(np.full(shape, level, np.uint8)))).all()
