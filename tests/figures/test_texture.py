import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from skimage.feature import graycomatrix, graycoprops

from figures import texture

quick = settings(derandomize=True, deadline=None, max_examples=30)
pictures = arrays(np.uint8, (9, 12), elements=st.integers(0, texture.GLCM_LEVELS - 1))


@quick
@given(pictures, st.integers(0, 3))
def test_cooccurrence_statistics_match_scikit_image(levels, direction):
    angle = np.radians(texture.GLCM_ANGLES[direction])
    matrix = graycomatrix(levels, [1], [angle], texture.GLCM_LEVELS, symmetric=True, normed=True)
    expected = [graycoprops(matrix, name).item() for name in texture.GLCM_STATISTICS]
    shares = texture.cooccurrence(levels, *texture.RING[direction])
    assert texture.glcm_statistics(shares) == pytest.approx(expected, abs=1e-9)


@quick
@given(pictures)
def test_binary_patterns_depend_on_the_order_of_greys_alone(grey):
    shares = texture.lbp_histogram(grey)
    assert len(shares) == 59
    assert shares.sum() == pytest.approx(1)
    assert np.array_equal(texture.lbp_histogram(grey * 5 + 20), shares)


def test_a_peak_a_pit_and_a_line_have_their_own_patterns():
    peak, line = np.zeros((2, 3, 3), np.uint8)
    peak[1, 1] = line[1] = 9
    bins = [texture.lbp_histogram(grey).argmax() for grey in (peak, 9 - peak, line)]
    assert bins == [texture.UNIFORM.index(0), texture.UNIFORM.index(255), 58]
