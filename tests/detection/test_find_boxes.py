import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import GlintError
from core.images import Image
from detection.find import cut_thumbnail, match_boxes


def field_with_a_dot(x, y):
    pixels = np.full((60, 80, 3), 300, np.uint16)
    pixels[y, x] = 4001
    return Image(pixels, 4095)


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 79), st.integers(0, 59), st.integers(4, 60))
def test_a_thumbnail_is_centred_and_shows_its_object_once_even_at_the_edge(x, y, size):
    thumbnail = cut_thumbnail(field_with_a_dot(x, y), (x - 3, y - 2, x + 4, y + 3), size)
    side = len(thumbnail.pixels)
    expected = np.full((side, side, 3), 300, np.uint16)
    expected[side // 2, side // 2] = 4001
    np.testing.assert_array_equal(thumbnail.pixels, expected, strict=True)
    assert thumbnail.white == 4095
    assert abs(side - 2.5 * size) <= 2


def test_a_thumbnail_does_not_keep_its_field_in_memory():
    field = field_with_a_dot(40, 30)
    assert not np.shares_memory(cut_thumbnail(field, (35, 25, 45, 35)).pixels, field.pixels)


@pytest.mark.parametrize("box", [(5, 5, 5, 9), (90, 5, 99, 9), (-9, -9, -1, -1)])
def test_an_empty_or_outside_box_is_refused(box):
    with pytest.raises(GlintError, match="outside the field"):
        cut_thumbnail(field_with_a_dot(0, 0), box)


def test_shifted_and_loosely_drawn_boxes_match_and_neighbours_do_not():
    old = [(10, 10, 20, 20), (40, 40, 71, 71), (100, 100, 110, 110)]
    new = [(109, 100, 119, 110), (52, 50, 60, 58), (41, 41, 47, 47), (12, 9, 22, 21)]
    assert match_boxes(old, new) == [(0, 3), (1, 1)]


def test_a_label_goes_to_the_closest_box_only():
    assert match_boxes([(0, 0, 12, 12)], [(3, 0, 15, 12), (1, 0, 13, 12)]) == [(0, 1)]
    assert match_boxes([(3, 0, 15, 12), (1, 0, 13, 12)], [(0, 0, 12, 12)]) == [(1, 0)]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(*[st.integers(1, 30)] * 4), unique=True, max_size=20))
def test_finding_the_same_boxes_again_keeps_every_label(corners):
    boxes = [(x, y, x + width, y + height) for x, y, width, height in corners]
    assert match_boxes(boxes, boxes[::-1]) == [(i, len(boxes) - 1 - i) for i in range(len(boxes))]
