import numpy as np
import pytest

from detection import explain
from detection.cascade import Cascade
from detection.polar_svm import PolarSvm, PolarSvmSettings
from tests.detection.thumbnails import disc, fitted, objects, paint, samples_of


def test_the_view_places_mask_and_centre_in_the_thumbnail():
    shape = disc(5, x=30, y=12) > 0.5
    view = explain.view_object(paint(shape), PolarSvm(PolarSvmSettings()))
    assert view.centre == pytest.approx((30, 12))
    assert np.array_equal(view.mask, shape)
    assert view.curve[9] == view.asymmetry


def test_an_empty_mask_has_no_centre():
    view = explain.view_object(paint(disc() * 0))
    assert view.centre is view.polar is None


def test_the_view_shows_what_the_model_measured():
    images, positive = objects(12, exposure=0.2)
    method, samples = fitted(Cascade, images, positive, frequency=4, transform="four-step")
    view, details = explain.view_object(images[0], method), method.details(samples)
    assert view.mask.any()
    assert (view.asymmetry, view.hue) == (details["asymmetry"][0], details["hue"][0])


def test_bands_part_crystals_from_discs():
    cascade, (images, positive) = explain.explainer(), objects(12)
    measured = cascade.measurements(samples_of(cascade, images))
    discs = ~positive & (np.arange(24) % 2 == 0)
    assert (
        explain.class_band(measured, positive).low[9] > explain.class_band(measured, discs).high[9]
    )
    assert explain.class_band(measured, positive & discs) is None


@pytest.mark.parametrize(("colour", "outlines"), [((0.3, 0.45, 0.7), 1), ((0.9, 0.3, 0.3), 2)])
def test_ellipses_lie_at_the_threshold_and_wrap_round_red(colour, outlines):
    cascade = explain.explainer()
    cascade = explain.fitted_to(cascade, samples_of(cascade, *objects(12, colour=colour)))
    lines = explain.boundaries(cascade)
    assert len(lines.ellipses) == outlines
    for ellipse in lines.ellipses:
        assert cascade.stages.clusters.distances(*ellipse.T) == pytest.approx(
            lines.distance_threshold
        )


@pytest.mark.parametrize("count", [0, 2])
def test_too_few_labels_give_no_boundaries(count):
    cascade = explain.explainer()
    labelled = samples_of(cascade, *objects(count))
    assert explain.boundaries(explain.fitted_to(cascade, labelled)) is None
