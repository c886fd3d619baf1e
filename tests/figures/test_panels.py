import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.images import Image
from figures.panels import reading_order, score, split_panels, whole_box
from glint.methods import make_method
from tests.figures.drawn import arranged, awkward_images, grid, photo, plot, write

NESTED = [(0, 0, 300, 490), (310, 0, 610, 240), (310, 250, 610, 490)]
UNEVEN = [(0, 0, 400, 240), (410, 0, 640, 240), (0, 250, 220, 490), (230, 250, 640, 490)]
corners = st.tuples(*[st.integers(0, 200)] * 2, *[st.integers(1, 100)] * 2)
some_boxes = st.lists(corners.map(lambda c: (c[0], c[1], c[0] + c[2], c[1] + c[3])), max_size=8)


@pytest.mark.parametrize(
    ("draw", "boxes", "ground"),
    [
        (photo, grid(2, 2, 12), 255),
        (photo, grid(2, 3, 12), 0),
        (photo, grid(1, 3, 12), (30, 90, 200)),
        (photo, grid(2, 2, 1), 255),
        (photo, grid(2, 2, 0), 255),
        (photo, NESTED, 255),
        (photo, UNEVEN, 255),
        (plot, grid(2, 2, 15), 255),
        (plot, grid(3, 1, 6), 255),
    ],
    ids=["white", "black", "blue", "line", "abutting", "nested", "uneven", "charts", "stack"],
)
def test_panels_come_back_in_reading_order(draw, boxes, ground):
    found = split_panels(arranged(draw, boxes, ground))
    assert found.shape == (len(boxes), 4)
    assert np.abs(found - boxes).max() <= 20


def test_a_chart_keeps_its_legend():
    def with_legend(seed, width, height):
        pixels = np.full((height, width, 3), 255, np.uint8)
        pixels[:, :300] = plot(seed)
        for k, name in enumerate(["control", "treated", "mutant"]):
            pixels[56 + 18 * k : 59 + 18 * k, 315:330] = 60 * k
            write(pixels, name, 335, 62 + 18 * k)
        return pixels

    boxes = [(0, 0, 385, 240), (410, 0, 795, 240)]
    assert np.abs(split_panels(arranged(with_legend, boxes)) - boxes).max() <= 20


def test_a_caption_does_not_force_cuts_that_are_not_there():
    image = Image(photo(0, 600, 480))
    found = split_panels(image, caption="(A) Liver. (B) Kidney. (C) Lung.")
    assert found.tolist() == whole_box(image).tolist() == [[0, 0, 600, 480]]


def test_any_figure_method_gets_the_same_panels():
    image = arranged(photo, NESTED)
    assert np.array_equal(split_panels(image, make_method("bow-svm", {})), split_panels(image))


@pytest.mark.parametrize("image", awkward_images())
def test_any_image_gives_boxes_inside_it(image):
    found = split_panels(image)
    assert len(found) and found.dtype.kind == "i"
    assert (found[:, :2] >= 0).all() and (found[:, :2] < found[:, 2:]).all()
    assert (found[:, 2:] <= whole_box(image)[0, 2:]).all()


@pytest.mark.parametrize(
    ("predicted", "expected"),
    [
        ([(0, 0, 100, 100), (100, 0, 200, 100)], (1, 1)),
        ([(0, 0, 200, 100)], (0, 0)),
        ([(0, 0, 50, 100), (100, 0, 150, 100)], (1, 0)),
        ([(0, 0, 50, 100), (50, 0, 100, 100), (100, 0, 200, 100)], (2 / 3, 1 / 3)),
        ([(34, 0, 134, 100)], (0, 0)),
        ([(33, 0, 133, 100)], (0.5, 0)),
        ([(0, 0, 75, 100), (100, 0, 176, 100)], (1, 0.5)),
        ([], (0, 0)),
    ],
)
def test_scores(predicted, expected):
    assert score(predicted, [(0, 0, 100, 100), (100, 0, 200, 100)]) == pytest.approx(expected)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(some_boxes)
def test_ordering_keeps_every_box_and_ignores_the_order_given(boxes):
    ordered = reading_order(boxes)
    assert sorted(map(tuple, ordered.tolist())) == sorted(boxes)
    assert np.array_equal(ordered, reading_order(boxes[::-1]))
    assert score(ordered, boxes) == (1, 1)


@pytest.mark.parametrize(
    "boxes",
    [
        [(0, 8, 100, 104), (110, 0, 210, 98), (0, 100, 100, 200), (110, 96, 210, 200)],
        [(0, 0, 100, 100), (0, 110, 100, 210), (110, 0, 210, 210)],
        [
            (0, 0, 90, 200),
            (100, 0, 190, 90),
            (200, 0, 290, 90),
            (100, 100, 190, 200),
            (200, 100, 290, 200),
        ],
    ],
    ids=["ragged rows", "stack then tall", "tall then grid"],
)
def test_reading_order(boxes):
    assert np.array_equal(reading_order(boxes[::-1]), boxes)
