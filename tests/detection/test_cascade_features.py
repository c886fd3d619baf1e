import colorsys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from core.errors import GlintError
from core.images import Image
from detection.cascade_features import CascadeFeatures
from detection.colour import colour_statistics, hue_difference
from detection.mask import DEFAULT_MASK, MAX_SIDE, MaskSetting, apply_mask, prepare
from detection.polar import ANGLES, polar_image
from detection.symmetry import cumulative_sums
from tests.detection.thumbnails import BLUE, crystals, disc, objects, paint

both_transforms = pytest.mark.parametrize("transform", ["direct", "four-step"])
quick = settings(derandomize=True, deadline=None, max_examples=60)


def measure(image, **fields):
    extractor = CascadeFeatures(**fields)
    return extractor.unpack(extractor(image), frequency=10)


def test_the_mask_threshold_is_equation_1():
    assert MaskSetting(0.25, 0.6).threshold(0.2) == pytest.approx(0.75 * 0.2 + 0.25 * 0.6)


def test_the_background_is_read_where_the_image_is_dark():
    mostly_object = paint(disc(22), (0.8, 0.8, 0.8), background=0.1)
    assert prepare(mostly_object).background == pytest.approx(0.1)


def test_the_centre_is_the_weighted_centroid_of_the_largest_piece():
    shape = np.zeros((20, 30))
    shape[5, 10:13] = 0.4, 0.4, 0.8
    shape[15, 20:22] = 1  # brighter in all, but smaller
    found = apply_mask(prepare(paint(shape, (1, 1, 1))), 0.3)
    assert np.add(found.centre, found.origin) == pytest.approx((11.25, 5))
    assert found.mask.sum() == 5


@both_transforms
@pytest.mark.parametrize("radius", [8, 14, 22])
def test_a_disc_scores_near_zero(transform, radius):
    image = paint(disc(radius, 24.3, 23.8))
    assert measure(image, transform=transform).asymmetry < 0.05


@both_transforms
def test_rotation_changes_little(transform):
    turned = [paint(crystals(turn, grow=1.5)) for turn in np.arange(0, 6.3, 0.37)]
    values = np.ravel([measure(image, transform=transform).asymmetry for image in turned])
    assert values.min() > 0.25
    assert np.ptp(values) < 0.03


@both_transforms
def test_column_zero_of_the_polar_image_points_left(transform):
    shape = disc(8)
    shape[23:26, 2:8] = 1
    polar = polar_image(apply_mask(prepare(paint(shape)), 0.2), transform)
    outer = polar[len(polar) * 2 // 3 :].sum(0)
    assert outer[0] > 0
    assert not outer[ANGLES // 8 : -ANGLES // 8].any()


def test_the_four_steps_leave_no_holes_and_fill_no_hollow():
    solid, ring = (
        polar_image(apply_mask(prepare(paint(shape, (1, 1, 1))), 0.5), "four-step")
        for shape in (disc(15), disc(15) - disc(8))
    )
    assert solid[:10] == pytest.approx(1)
    assert not ring[:5].any()


def test_direct_sampling_agrees_with_the_four_steps():
    images, _ = objects(10)
    direct, stepped = (
        np.ravel([measure(image, transform=transform).asymmetry for image in images])
        for transform in ("direct", "four-step")
    )
    assert np.corrcoef(direct, stepped)[0, 1] > 0.99


def test_dc_counts_in_the_denominator_only():
    angle = np.arange(ANGLES) * 2 * np.pi / ANGLES
    # Magnitudes: DC 2 + 2, frequency 3 a half in each ring (in opposite phase), frequency 11 one.
    rings = [2 + np.cos(3 * angle), 2 - np.cos(3 * angle) + 2 * np.cos(11 * angle)]
    (curve,) = cumulative_sums([np.array(rings, np.float32)])
    assert curve[[1, 2, 9, 10, -1]] == pytest.approx([0, 1 / 6, 1 / 6, 2 / 6, 2 / 6], abs=1e-5)


@pytest.mark.parametrize("symmetry", ["angular-variance", "perimeter-area"])
def test_the_other_measures_rank_crystals_above_a_disc_of_their_area(symmetry):
    irregular = measure(paint(crystals()), symmetry=symmetry)
    round_one = measure(paint(disc(np.sqrt(irregular.area[0] / np.pi))), symmetry=symmetry)
    assert irregular.asymmetry > 1.15 * round_one.asymmetry > 0


@pytest.mark.parametrize(("rgb", "hue", "purity"), [(BLUE, 0.6, 0.6), ((0.7, 1, 1), 0.5, 0.3)])
def test_the_papers_rgb_examples(rgb, hue, purity):
    measured = measure(paint(disc() > 0.5, rgb))
    assert (measured.hue[0], measured.purity[0]) == pytest.approx((hue, purity), abs=1e-4)


def test_reds_on_both_sides_of_zero_average_to_red():
    reds = np.array([colorsys.hsv_to_rgb(hue, 0.5, 0.9) for hue in (0.97, 0.05)], np.float32)
    assert colour_statistics([reds])[0, 0] == pytest.approx(0.01, abs=1e-4)


def test_white_pixels_are_left_out_and_grey_ones_have_no_hue():
    pixels = np.array([BLUE, (1, 1, 1), (1, 1, 1), (0.5, 0.5, 0.5)], np.float32)
    assert colour_statistics([pixels])[0] == pytest.approx((0.6, 0.3, 0.5), abs=1e-4)


def test_a_white_disc_is_measured_and_a_greyscale_image_is_refused():
    white = measure(paint(disc() > 0.5, (1, 1, 1)))
    assert (white.hue, white.purity, white.clipped_share) == (0, 0, 1)
    with pytest.raises(GlintError, match="greyscale"):
        measure(Image(np.zeros((9, 9), np.uint8)))


def test_a_whole_field_is_refused():
    with pytest.raises(GlintError, match="too large for one object"):
        measure(Image(np.zeros((2, MAX_SIDE + 1, 3), np.uint8)))


def test_the_four_steps_refuse_a_very_large_object():
    with pytest.raises(GlintError, match="Use the direct transform"):
        measure(paint(disc(140, 150, 150, side=300)), transform="four-step")


def test_the_white_level_and_not_the_container_sets_brightness():
    unit = paint(crystals(), background=0.05)
    twelve_bits = np.rint(unit.pixels * 4095).astype(np.uint16)
    extractor = CascadeFeatures()
    assert extractor(Image(twelve_bits, 4095)) == pytest.approx(extractor(unit), abs=1e-3)
    assert not extractor(Image(twelve_bits, 65535)).any()


def test_features_do_not_depend_on_the_batch_or_the_other_masks():
    images = [paint(disc() * 0), *objects(40)[0], paint(disc(side=80))]
    together = CascadeFeatures((MaskSetting(0.5, 0.1), DEFAULT_MASK)).many(images)
    alone = [CascadeFeatures()(image) for image in images]
    assert np.array_equal(np.array(together)[:, 1], np.array(alone)[:, 0])


any_pixels = arrays(np.uint8, st.tuples(st.integers(1, 12), st.integers(1, 12), st.just(3)))


@quick
@given(
    any_pixels,
    st.sampled_from(["direct", "four-step"]),
    st.sampled_from(["fft", "angular-variance", "perimeter-area"]),
)
def test_any_pixels_give_features_in_range(pixels, transform, symmetry):
    measured = measure(Image(pixels), transform=transform, symmetry=symmetry)
    shares = np.r_[measured.hue, measured.purity, measured.clipped_share, measured.curves[0]]
    assert ((shares >= 0) & (shares <= 1)).all()
    assert (np.diff(measured.curves) >= 0).all()
    assert np.isfinite(measured.asymmetry)


@quick
@given(st.integers(0, 10**6))
def test_quarter_turns_and_mirrors_change_nothing(seed):
    pixels = (np.random.default_rng(seed).random((9, 13, 3)) ** 4 * 255).astype(np.uint8)
    upright = measure(Image(pixels))
    for moved in (measure(Image(np.rot90(pixels))), measure(Image(pixels[::-1]))):
        assert moved.curves == pytest.approx(upright.curves, abs=5e-3)
        assert hue_difference(moved.hue, upright.hue) == pytest.approx(0, abs=1e-3)
