import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.images import Image
from core.samples import Samples
from figures.bow import BowKnn, BowKnnSettings, BowSettings, BowSvm
from figures.bow_codebook import Codebook, fit_codebook
from figures.sift import MOST_KEYPOINTS, SIFT_SIDE, find_keypoints
from tests.figures.textures import fitted, labelled, picture


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(0, 999), st.integers(2, 255))
def test_each_descriptor_gets_exactly_its_nearest_word(seed, brightest):
    descriptors, centres = np.random.default_rng(seed).integers(0, brightest, (2, 40, 128))
    nearest = ((descriptors[:, None] - centres) ** 2).sum(2).argmin(1)
    assert np.array_equal(Codebook(centres).words(descriptors), nearest)


@pytest.mark.parametrize("count", [0, 3, 50])
def test_too_few_distinct_descriptors_still_make_a_codebook(count):
    descriptors = np.resize(np.eye(3, 128, dtype=np.uint8) * 200, (count, 128))
    centres = fit_codebook(descriptors, 10, seed=0)
    assert centres.shape == (10, 128)
    assert np.array_equal(centres[Codebook(centres).words(descriptors)], descriptors)


def test_figures_without_keypoints_train_and_are_flagged():
    blank = [np.zeros((0, 128), np.uint8)] * 8
    samples = Samples(blank, [""] * 8, (), np.arange(8) < 5, np.arange(8))
    method = BowSvm(BowSettings())
    method.fit(samples, seed=0)
    assert (method.decision_function(samples) > 0.5).all()
    assert method.flags(samples) == ["no keypoints"] * 8


def test_both_classifiers_share_one_codebook_and_its_histograms():
    svm, knn = BowSvm(BowSettings(vocabulary=20)), BowKnn(BowKnnSettings(vocabulary=20))
    train, test = labelled(svm), labelled(svm, seed=100)
    svm.fit(train, seed=0)
    knn.fit(train, seed=0)
    assert svm.state["codebook"] is knn.state["codebook"]
    assert svm.vectors(test) is knn.vectors(test)


def test_another_codebook_of_the_same_size_gets_its_own_histograms():
    first, second = fitted(BowSvm, vocabulary=20), BowSvm(BowSettings(vocabulary=20))
    second.fit(labelled(second), seed=1)
    test = labelled(first, seed=100)
    assert not np.array_equal(first.vectors(test), second.vectors(test))


def test_enlarging_a_figure_leaves_its_descriptors_alone():
    image = Image(picture("crosses", 0).pixels[:, :SIFT_SIDE])
    enlarged = Image(image.pixels.repeat(3, 0).repeat(3, 1))
    assert np.array_equal(find_keypoints(image)[1], find_keypoints(enlarged)[1])


def test_keypoints_are_in_the_pixels_of_the_original():
    pixels = cv2.circle(np.zeros((400, 2048), np.uint8), (1500, 130), 30, 255, -1)
    places, _ = find_keypoints(Image(pixels))
    x, y, size = places[places[:, 2].argmax()]
    assert (x, y) == pytest.approx((1500.5, 130.5), abs=0.6)
    assert 30 < size < 60


def test_a_grid_of_equal_keypoints_stays_within_the_limit():
    tile = cv2.circle(np.zeros((16, 16), np.uint8), (8, 8), 3, 255, -1)
    places, descriptors = find_keypoints(Image(np.tile(tile, (12, 32))))
    assert len(places) == len(descriptors) == MOST_KEYPOINTS
    assert descriptors.dtype == np.uint8
