from functools import partial

import numpy as np
import pytest

from core.images import Image
from figures.bow import BowKnn, BowSvm
from figures.bow_evidence import keypoint_pulls, word_patches
from tests.figures.textures import fitted, picture


@pytest.mark.parametrize("cls", [BowSvm, BowKnn])
def test_each_half_of_a_mixed_picture_pulls_toward_its_own_class(cls):
    halves = [picture(kind, 50).pixels for kind in ("discs", "crosses")]
    keypoints = keypoint_pulls(fitted(cls, vocabulary=12), Image(np.vstack(halves)))
    assert np.mean([point.pull for point in keypoints if point.y < 64]) > 0
    assert np.mean([point.pull for point in keypoints if point.y > 64]) < 0
    assert max(abs(point.pull) for point in keypoints) == 1


def test_a_blank_figure_has_nothing_to_show():
    method, blank = fitted(BowSvm, vocabulary=12), Image(np.zeros((10, 90), np.uint8))
    assert keypoint_pulls(method, blank) == []
    assert word_patches(method, [lambda: blank]) == word_patches(method, []) == [[]] * 12


def test_patches_lie_in_their_figure_around_a_keypoint_of_their_word():
    method = fitted(BowSvm, vocabulary=12)
    loaders = [partial(picture, kind, n) for kind in ("discs", "crosses") for n in range(6)]
    patches = word_patches(method, loaders, per_word=2, most_figures=6)
    keypoints = {n: keypoint_pulls(method, loaders[n]()) for n in range(0, 12, 2)}
    assert max(map(len, patches)) == 2
    for word, own in enumerate(patches):
        assert len({patch.figure for patch in own}) == len(own)
        for figure, (x0, y0, x1, y1) in own:
            assert 0 <= x0 < x1 <= 512 and 0 <= y0 < y1 <= 64
            assert any(
                p.word == word and x0 < p.x < x1 and y0 < p.y < y1 for p in keypoints[figure]
            )
