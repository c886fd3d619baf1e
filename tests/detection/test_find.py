import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from benchmarks.planted_spots import found, planted_fields
from core.errors import GlintError
from core.images import Image
from detection.find import find_objects
from detection.find_boxes import box_centres
from tests.shared import DATA, needs_shared

Y, X = np.mgrid[:160, :200]


def spot(x, y, sigma=3.0):
    return 0.5 * np.exp(-((X - x) ** 2 + (Y - y) ** 2) / (2 * sigma**2))


def rim(x, y, radius):
    return 0.6 * np.exp(-((np.hypot(X - x, Y - y) - radius) ** 2) / 8)


def photograph(light, colour=(0.6, 0.8, 1), white=255):
    noise = np.random.default_rng(0).normal(0, 0.005, (*X.shape, 3))
    levels = (0.05 + 0.15 * X / 200 + light)[..., None] * colour + noise
    dtype = np.uint8 if white == 255 else np.uint16
    return Image(np.rint(levels.clip(0, 1) * white).astype(dtype), white)


def assert_found_at(boxes, centres, within=1.5):
    np.testing.assert_allclose(box_centres(boxes), np.reshape(centres, (-1, 2)), atol=within)


@pytest.mark.parametrize("colour", [(1, 1, 1), (0.2, 0.4, 1), (1, 0, 0), (0, 1, 0)])
def test_a_spot_of_any_colour_gets_a_tight_centred_box_under_uneven_light(colour):
    boxes = find_objects(photograph(spot(61, 40), colour))
    assert_found_at(boxes, (61, 40), within=0.5)
    assert 7 <= boxes[0, 2] - boxes[0, 0] <= 12


def test_a_spot_in_a_cell_is_found_and_the_glowing_rim_is_not():
    assert_found_at(find_objects(photograph(rim(100, 80, 35) + spot(120, 80))), (120, 80))


def test_a_spot_on_a_small_glowing_cell_is_boxed_without_the_cell():
    boxes = find_objects(photograph(0.2 * (np.hypot(X - 100, Y - 80) < 16) + spot(100, 80)))
    (box,) = boxes[np.abs(box_centres(boxes) - (100, 80)).max(1) < 2]
    assert (box[2:] - box[:2]).max() <= 12


def test_a_dim_blue_spot_beside_a_bright_bump_on_a_white_rim_has_its_own_box():
    white = photograph(rim(100, 80, 35) + 0.6 * spot(135, 80), (1, 1, 1)).unit()
    blue = 0.4 * spot(125, 80)[..., None] * (0.1, 0.6, 1)
    boxes = find_objects(Image((white + blue).clip(0, 1).astype(np.float32), 1))
    assert (np.abs(box_centres(boxes) - (125, 80)).max(1) <= 2).sum() == 1


def test_a_white_spot_is_found_in_a_cell_whose_blue_is_clipped():
    cell = (np.hypot(X - 100, Y - 80) < 40)[..., None] * (0.1, 0.3, 1)
    pixels = photograph(spot(100, 80), (1, 1, 1)).unit() + cell
    boxes = find_objects(Image(pixels.clip(0, 1).astype(np.float32), 1))
    assert (np.abs(box_centres(boxes) - (100, 80)).max(1) <= 1).sum() == 1


def test_the_grains_of_a_cluster_share_a_box_and_neighbours_do_not():
    grains = spot(47, 48, 1.5) + spot(54, 50, 1.5) + spot(49, 54, 1.5)
    boxes = find_objects(photograph(grains + spot(120, 100) + spot(136, 102)))
    assert_found_at(boxes, [(50, 51), (120, 100), (136, 102)])


def test_a_solid_object_of_nearly_twice_the_size_is_one_object():
    disc = 0.5 * (np.hypot(X - 100, Y - 80) < 10)
    assert_found_at(find_objects(photograph(disc)), (100, 80), within=3)


def test_spots_at_the_edge_are_found():
    boxes = find_objects(photograph(spot(3, 3) + spot(196, 90)))
    assert_found_at(boxes, [(3, 3), (196, 90)], within=2)


@pytest.mark.parametrize("size", [4, 7, 25, 45])
def test_object_size_sets_the_scale(size):
    boxes = find_objects(photograph(spot(90, 70, size / 4)), size)
    assert_found_at(boxes, (90, 70), within=max(1, size / 12))
    assert 0.5 * size <= boxes[0, 2] - boxes[0, 0] <= 1.3 * size


def test_bit_depth_exposure_and_grey_pixels_change_nothing():
    light = spot(50, 50) + 0.3 * spot(150, 110)
    deep = photograph(light, white=4095)
    grey, dim = Image(deep.pixels[..., 2], 4095), Image(deep.pixels, 65535)
    for image in (photograph(light), deep, grey, dim, Image(deep.unit(), 1)):
        assert_found_at(find_objects(image), [(50, 50), (150, 110)])


def test_empty_fields_hold_nothing():
    flat = [Image(np.full((90, 90, 3), level, np.uint8)) for level in (0, 255)]
    for image in (photograph(0 * X), *flat):
        assert find_objects(image).shape == (0, 4)


@pytest.mark.parametrize("size", [0, 3, 201])
def test_an_impossible_object_size_is_refused(size):
    with pytest.raises(GlintError, match="object size"):
        find_objects(photograph(0 * X), size)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    arrays(np.uint8, st.tuples(st.integers(1, 50), st.integers(1, 50), st.just(3))),
    st.integers(4, 20),
)
def test_boxes_are_distinct_and_inside_any_image(pixels, size):
    boxes = find_objects(Image(pixels), size)
    assert boxes.dtype.kind == "i"
    assert (boxes[:, :2] >= 0).all() and (boxes[:, 2:] <= pixels.shape[1::-1]).all()
    assert (boxes[:, :2] < boxes[:, 2:]).all()
    assert len(np.unique(boxes, axis=0)) == len(boxes)


@needs_shared
def test_real_spots_planted_in_real_fields_are_found():
    clear, in_cells, candidates = [], [], []
    for field in (*planted_fields(DATA, 0, "added"), *planted_fields(DATA, 1, "added")):
        boxes = find_objects(field.image)
        hit = found(field.boxes, boxes)
        clear += list(hit[~field.in_cell])
        in_cells += list(hit[field.in_cell & ~field.burnt_out])
        candidates.append(len(boxes))
    assert np.mean(clear) >= 0.98
    assert np.mean(in_cells) >= 0.9
    assert np.mean(candidates) < 400
