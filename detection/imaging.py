"""How objects were imaged, and whether a slide was imaged unlike a model's training data."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from core.errors import GlintError
from core.images import Image
from core.method import Extractor

# The columns of a profile. Each is a logarithm, so that differences are ratios.
SIDE, GRAIN, BACKGROUND, RED, BLUE = COLUMNS = range(5)
# Added to every level, so that the noise of a nearly black ground makes no large ratio.
PEDESTAL = 0.01
# The usual range leaves out this share of the training objects at each end. Background and colour
# vary by slide; grain varies by object, and a slide's median does so far less.
TAILS = (0.02, 0.25, 0.02, 0.02, 0.02)
# The factor by which a slide may pass the usual range.
TOLERANCES = (1.25, 1.2, 1.4, 1.12, 1.12)
FEWEST_OBJECTS = 3


@dataclass(frozen=True)
class ImagingProfile(Extractor):
    """A thumbnail's side, the width of its detail, its background, and that background's colour.

    These follow the microscope and camera more than the kind of object.
    """

    def __call__(self, image: Image) -> np.ndarray:
        pixels = np.atleast_3d(image.unit())
        grey = cv2.GaussianBlur(pixels.mean(2), (3, 3), 0)
        ground = pixels[grey <= np.median(grey)].mean(0).clip(0)
        red, green, blue = np.broadcast_to(ground + PEDESTAL, 3)
        # Only the bright part of the object counts, which keeps noise and cell rims out.
        above = grey - ground.mean()
        light = (above - 0.25 * above.max()).clip(0)
        slopes = sum(np.square(np.diff(light, axis=axis)).sum() for axis in (0, 1))
        grain = np.sqrt(np.square(light).sum() / slopes) if slopes > 1e-12 else 1
        profile = (np.sqrt(grey.size), grain, ground.mean() + PEDESTAL, red / green, blue / green)
        return np.log(np.array(profile, np.float32))


def summarise(profiles: ArrayLike) -> np.ndarray:
    """(2, 5): the low and high ends of the training objects' usual range, to keep with a model."""
    rows = _rows(profiles)
    if not len(rows):
        raise GlintError("There are no training objects to describe.")
    return np.array([np.quantile(rows[:, i], [TAILS[i], 1 - TAILS[i]]) for i in COLUMNS]).T.copy()


def unlike_training(profiles: ArrayLike, summary: ArrayLike) -> str:
    """How one slide's objects differ from the training objects, in words, or "" if they don't."""
    rows = np.sort(_rows(profiles), axis=0)
    if len(rows) < FEWEST_OBJECTS:
        return ""
    # The median is known to lie between these ranks, so few objects need stronger evidence.
    rank = max(0, int(len(rows) / 2 - np.sqrt(len(rows))))
    low, high = np.asarray(summary)
    margin = np.log(TOLERANCES)
    over, under = rows[rank] > high + margin, rows[-1 - rank] < low - margin
    ratio = np.exp(np.median(rows, 0) - (low + high) / 2)
    names = {
        SIDE: "scale (thumbnails are {:.2g} times as wide)",
        GRAIN: "scale or focus (detail is {:.2g} times as wide)",
        BACKGROUND: "background ({:.2g} times as bright)",
        RED: "white balance ({:.2g} times the red)",
        BLUE: "white balance ({:.2g} times the blue)",
    }
    return ", ".join(names[i].format(ratio[i]) for i in COLUMNS if over[i] or under[i])


def _rows(profiles: ArrayLike) -> np.ndarray:
    return np.asarray(profiles, float).reshape(-1, len(COLUMNS))
