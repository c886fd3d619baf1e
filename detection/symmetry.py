"""Measures of radial asymmetry (the hemozoin paper's section 3). Low means round."""

from collections.abc import Sequence
from typing import Literal

import cv2
import numpy as np

Measure = Literal["fft", "angular-variance", "perimeter-area"]


def ring_spectra(polar: np.ndarray) -> np.ndarray:
    """(radii, angles / 2 + 1) Fourier magnitudes along the angle, from DC up (eq. 4)."""
    # Several times quicker than NumPy's FFT on arrays this small.
    terms = cv2.dft(polar, flags=cv2.DFT_ROWS | cv2.DFT_COMPLEX_OUTPUT)
    return np.abs(terms.view(np.complex64)[:, : polar.shape[1] // 2 + 1, 0])


def cumulative_sums(polars: Sequence[np.ndarray]) -> np.ndarray:
    """A row per polar image: cumulSum(1), cumulSum(2), ... of eq. 5. Zeros for a blank one."""
    magnitudes = np.array([np.add.reduce(ring_spectra(polar)) for polar in polars])
    sums = magnitudes[:, 1:].cumsum(1)
    totals = magnitudes[:, :1] + sums[:, -1:]
    return sums / np.where(totals, totals, 1)


def angular_variance(polar: np.ndarray) -> float:
    """The rings' variances, as a share of their mean squares so that exposure cancels."""
    return float(polar.var(1).sum() / (np.square(polar).mean(1).sum() or 1))


def perimeter_per_area(mask: np.ndarray) -> float:
    """The length of all outlines, holes included, per kept pixel. The mask must keep one."""
    outlines, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    return sum(cv2.arcLength(outline, True) for outline in outlines) / cv2.countNonZero(mask)
