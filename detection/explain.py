"""The numbers behind an object's page and the hemozoin paper's figures 3 to 5."""

from typing import NamedTuple

import numpy as np

from core.errors import GlintError
from core.images import Image
from core.method import Method
from core.samples import Samples
from detection.cascade import Cascade, CascadeSettings
from detection.cascade_features import Measurements
from detection.mask import apply_mask, prepare
from detection.polar import polar_image


class ObjectView(NamedTuple):
    """One object, step by step. With an empty mask, `centre` and `polar` are None."""

    background: float
    mask_threshold: float
    mask: np.ndarray  # bool, the thumbnail's height and width
    centre: tuple[float, float] | None  # x, y; (0, 0) is the middle of the top left pixel
    polar: np.ndarray | None  # (radii, angles); 1 is the white level
    curve: np.ndarray  # cumulSum(1), cumulSum(2), ...
    asymmetry: float
    hue: float
    purity: float
    clipped_share: float


class Band(NamedTuple):
    """A class's cumulative sums at frequencies 1, 2, ...: the median, ± a standard deviation."""

    low: np.ndarray
    median: np.ndarray
    high: np.ndarray


class Boundaries(NamedTuple):
    """Where a fitted cascade draws its lines."""

    frequency: int | None  # where figure 3 is sliced; None for the other symmetry measures
    asymmetry_threshold: float
    distance_threshold: float
    centres: np.ndarray  # (clusters, 2): hue, purity
    ellipses: list[np.ndarray]  # (points, 2) outlines at the threshold; show hue from 0 to 1


def explainer(method: Method | None = None) -> Cascade:
    """The cascade whose view of the objects to show: `method` if it is one, else the default.

    Its `extractor` gives the features that its `measurements` turns into the figures' points.
    """
    return method if isinstance(method, Cascade) else Cascade(CascadeSettings())


def fitted_to(cascade: Cascade, labelled: Samples) -> Cascade:
    """For a dataset's page: `cascade` if it is fitted, else a copy fitted to these objects.

    Where they can't train one, it comes back unfitted, and has no `boundaries`.
    """
    if cascade.state:
        return cascade
    fitted = Cascade(cascade.settings)
    try:
        fitted.fit(labelled, seed=0)
    except GlintError:
        return cascade
    return fitted


def view_object(image: Image, method: Method | None = None) -> ObjectView:
    cascade = explainer(method)
    one_mask = Cascade(cascade.settings.changed(cascade.mask._asdict()))
    measured = one_mask.measurements(Samples([one_mask.extractor(image)], [""]))
    thumbnail = prepare(image)
    threshold = cascade.mask.threshold(thumbnail.background)
    centre = polar = None
    if found := apply_mask(thumbnail, threshold):
        centre = found.centre[0] + found.origin[0], found.centre[1] + found.origin[1]
        polar = polar_image(found, cascade.settings.transform)
    return ObjectView(
        thumbnail.background,
        threshold,
        thumbnail.grey > threshold,
        centre,
        polar,
        measured.curves[0],
        measured.asymmetry.item(),
        measured.hue.item(),
        measured.purity.item(),
        measured.clipped_share.item(),
    )


def class_band(objects: Measurements, members: np.ndarray) -> Band | None:
    """Figure 3's band for the objects where `members`; None if none has a masked pixel."""
    curves = objects.curves[members & (objects.area > 0)]
    if not len(curves):
        return None
    median, spread = np.median(curves, 0), curves.std(0)
    return Band(np.maximum(median - spread, 0), median, np.minimum(median + spread, 1))


def boundaries(cascade: Cascade) -> Boundaries | None:
    """None for a cascade that is not fitted."""
    if not cascade.state:
        return None
    stages, settings = cascade.stages, cascade.settings
    distance = stages.distance_threshold(settings.fft_sensitivity, settings.sensitivity)
    # Hue is a circle, so an ellipse that leaves by one side comes back in at the other.
    copies = [
        ellipse + np.array([turn, 0])
        for ellipse in stages.clusters.ellipses(distance)
        for turn in (0, -1, 1)
    ]
    return Boundaries(
        settings.frequency if settings.symmetry == "fft" else None,
        stages.asymmetry_threshold(settings.fft_sensitivity),
        distance,
        stages.clusters.means,
        [copy for copy in copies if copy[:, 0].max() >= 0 and copy[:, 0].min() <= 1],
    )
