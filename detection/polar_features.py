"""What `polar-svm` measures: shape, size and colour, alike at every rotation.

Everything is measured above the thumbnail's own background and, but for `brightness`, relative to
the object's own peak. The background is not a feature: it tells slides apart, and with them, in
most datasets, the labels.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from core.images import Image
from core.method import Extractor
from detection.colour import clipped_share, hue_and_purity, hue_difference, mean_hue
from detection.mask import MaskedObject, Thumbnail, cut_out, prepare
from detection.polar import sample_rings
from detection.symmetry import ring_spectra

MASK_LEVEL = 0.3
FAINTEST = 1e-6  # under one 16-bit step, and over rounding error
AREA_LEVELS = (0.15, 0.5, 0.75)
RINGS = 12
RING_BANDS = 3
REACH = 2.0  # of the polar image, in root-mean-square radii
HARMONICS = ((1, 1), (2, 2), (3, 3), (4, 5), (6, 10))
BLURS = (0.7, 1.4, 2.8)
HUE_BINS = 6

GROUPS = {
    "size": ("log_area", "log_radius", *(f"log_area_at_{level}" for level in AREA_LEVELS)),
    "brightness": ("log_peak",),
    "profile": tuple(f"profile_{ring}" for ring in range(RINGS // 2)),
    "pixel profile": tuple(
        f"{name}_{2 * ring}_to_{2 * ring + 2}_px"
        for name in ("mean", "variation")
        for ring in range(RINGS // 2)
    ),
    "spectrum": tuple(
        f"band_{band}_harmonics_{low}_{high}"
        for band in range(RING_BANDS)
        for low, high in HARMONICS
    ),
    "texture": (
        *(f"{name}_{blur}" for blur in BLURS for name in ("detail", "dip")),
        "solidity",
        "roundness",
    ),
    "curvature": tuple(
        f"{name}_{blur}"
        for blur in BLURS
        for name in ("valley", "pit", "peak", "ridge", "anisotropy", "slope")
    ),
    "surroundings": ("log_around_mean", "log_around_spread", "log_around_peak"),
    "colour": (
        "hue_x",
        "hue_y",
        "purity",
        "red_share",
        "blue_share",
        "hue_spread",
        "purity_spread",
        "red_spread",
        "blue_spread",
        "red_with_brightness",
        "blue_with_brightness",
    ),
    "gametocyte": ("hue_detail", *(f"hue_bin_{index}" for index in range(HUE_BINS))),
}
# These two raise flags, and are kept from the classifier.
AREA, CLIPPED_SHARE = 0, 1
FIRST_FEATURE = 2
NAMES = ("area", "clipped_share", *(name for names in GROUPS.values() for name in names))


@dataclass(frozen=True)
class PolarFeatures(Extractor):
    """A value per entry of NAMES; all zero when nothing rises above the background."""

    version = 2

    def __call__(self, image: Image) -> np.ndarray:
        thumbnail = prepare(image)
        found, peak = find_object(thumbnail)
        if not found:
            return np.zeros(len(NAMES), np.float32)
        signal = (thumbnail.grey - thumbnail.background) / peak
        rows, columns = np.nonzero(found.mask)
        rows, columns = rows + found.origin[1], columns + found.origin[0]
        weights = signal[rows, columns]
        points = np.c_[columns, rows]
        centre = np.average(points, 0, weights)
        # A pixel is a unit square, whose own variance is 1/12.
        minor, major = np.linalg.eigvalsh(np.cov(points.T, aweights=weights, bias=True)) + 1 / 12
        radius = math.sqrt(minor + major)
        polar = sample_rings(signal, tuple(centre.tolist()), RINGS, REACH * radius / RINGS)
        rings = sample_rings(signal, tuple(centre.tolist()), RINGS)
        down, across = np.ogrid[: signal.shape[0], : signal.shape[1]]
        distance = np.hypot(across - centre[0], down - centre[1])
        near = signal[distance <= 3 * radius]
        hull = np.zeros(signal.shape, np.uint8)
        cv2.fillConvexPoly(hull, cv2.convexHull(points.astype(np.int32)), 1)
        inside = hull.view(bool)
        around = (cv2.dilate(hull, np.ones((5, 5), np.uint8)) == 0) & (distance < 4 * radius + 3)
        blurred = [cv2.GaussianBlur(signal, (0, 0), blur) for blur in BLURS]
        values = [
            len(weights),
            clipped_share(found.colours),
            *np.log([len(weights), radius, *(1 + np.sum(near > level) for level in AREA_LEVELS)]),
            math.log(peak),
            *_in_pairs(polar.mean(1)),
            *_in_pairs(rings.mean(1)),
            *np.sqrt(_in_pairs(rings.std(1))),
            *_spectrum(polar),
            *_texture([plane[inside] for plane in (signal, *blurred)]),
            len(points) / inside.sum(),
            math.sqrt(minor / major),
            *_curvature(blurred, inside),
            *_surroundings(signal[around]),
            *_colour(thumbnail, found, weights),
            *_hue_variety(thumbnail, found),
        ]
        return np.array(values, np.float32)


def find_object(thumbnail: Thumbnail) -> tuple[MaskedObject | None, float]:
    """The object in the middle, masked at a share of its peak, and that peak over background."""
    signal = thumbnail.grey - thumbnail.background
    height, width = signal.shape
    # Favour the middle, so that a brighter neighbour at the edge does not set the scale.
    window = cv2.getGaussianKernel(height, height / 4) @ cv2.getGaussianKernel(width, width / 4).T
    central = cv2.GaussianBlur(signal, (0, 0), BLURS[0]) * window
    row, column = np.unravel_index(central.argmax(), signal.shape)
    peak = float(signal[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2].max())
    if peak < FAINTEST:
        return None, 0.0
    kept = signal > MASK_LEVEL * peak
    count, pieces = cv2.connectedComponents(kept.view(np.uint8))
    # Crystals lie apart, so keep every piece that is about as central and bright as the best.
    wanted = np.zeros(count, bool)
    wanted[pieces[central >= MASK_LEVEL * central.max()]] = True
    return cut_out(thumbnail, kept & wanted[pieces]), peak


def _in_pairs(rings: np.ndarray) -> np.ndarray:
    return rings.reshape(-1, 2).mean(1)


def _spectrum(polar: np.ndarray) -> list[float]:
    """Angular frequencies in inner, middle and outer rings. The root evens their spreads."""
    bands = ring_spectra(polar).reshape(RING_BANDS, RINGS // RING_BANDS, -1).mean(1)
    bands /= polar.shape[1]
    return [math.sqrt(band[low : high + 1].sum()) for band in bands for low, high in HARMONICS]


def _texture(ever_coarser: list[np.ndarray]) -> list[float]:
    """The detail that each blur removes, and the deepest dip between bright parts."""
    details = -np.diff(ever_coarser, axis=0)
    return np.sqrt(np.c_[details.std(1), np.maximum(-details.min(1), 0)]).ravel().tolist()


def _curvature(blurred: list[np.ndarray], inside: np.ndarray) -> list[float]:
    """Per scale, the Hessian's eigenvalues, which tell grains, rods and hollows apart."""
    values = []
    for blur, plane in zip(BLURS, blurred, strict=True):
        orders = (1, 0), (0, 1), (2, 0), (0, 2), (1, 1)
        x, y, xx, yy, xy = (cv2.Sobel(plane, -1, dx, dy)[inside] for dx, dy in orders)
        mean, gap = (xx + yy) * blur**2 / 8, np.hypot(xx - yy, 2 * xy) * blur**2 / 8
        upper, lower = mean + gap, mean - gap
        slope = np.hypot(x, y).mean() * blur / 8
        values += [upper.max(), lower.max(), upper.min(), lower.min(), gap.mean(), slope]
    return values


def _surroundings(around: np.ndarray) -> np.ndarray:
    """Whether the object stands alone, or is the brightest part of something larger."""
    if not len(around):
        return np.zeros(3)
    return np.log(0.01 + np.array([abs(around.mean()), around.std(), max(around.max(), 0)]))


def _colour(thumbnail: Thumbnail, found: MaskedObject, weights: np.ndarray) -> list[float]:
    hue, purity = hue_and_purity(found.colours)
    middle = mean_hue(hue, np.sign(purity))
    # The light that the object adds, free of the glow that it lies on.
    glow = thumbnail.rgb[thumbnail.grey <= thumbnail.background].mean(0)
    added = np.maximum(found.colours - glow, 1e-6)
    shares = (added / added.sum(1, keepdims=True))[:, [0, 2]]
    means = np.average(shares, 0, weights)
    return [
        purity.mean() * math.cos(middle * math.tau),
        purity.mean() * math.sin(middle * math.tau),
        purity.mean(),
        *means,
        math.sqrt(np.abs(hue_difference(hue, middle) * np.sign(purity)).mean()),
        purity.std(),
        *np.sqrt(np.average((shares - means) ** 2, 0, weights)),
        *(weights - weights.mean()) @ shares / len(weights) / (weights.std() + 0.01),
    ]


def _hue_variety(thumbnail: Thumbnail, found: MaskedObject) -> list[float]:
    """What the paper suggests for gametocytes: hue's first wavelet detail, and its histogram."""
    hue, purity = hue_and_purity(found.colours)
    # Haar details at every shift are the steps between neighbours, here taken round the circle.
    plane = np.full(found.mask.shape, np.nan)
    plane[found.mask.view(bool)] = np.where(purity > 0, hue, np.nan)
    steps = np.concatenate([np.diff(plane, axis=axis).ravel() for axis in (0, 1)])
    steps = np.abs(hue_difference(steps[~np.isnan(steps)], 0))
    # A pixel is shared between its two nearest bins, so a small change of hue moves little.
    gaps = np.abs(hue_difference(hue[:, None], np.arange(HUE_BINS) / HUE_BINS))
    histogram = purity @ np.maximum(1 - gaps * HUE_BINS, 0) / len(hue)
    return [math.sqrt(steps.sum() / max(len(steps), 1)), *np.sqrt(histogram)]
