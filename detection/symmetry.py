"""Measures of radial asymmetry (the hemozoin paper's section 3). Low means round."""

from typing import Literal

import cv2
import numpy as np

Measure = Literal["fft", "angular-variance", "perimeter-area"]


def ring_spectra(polar: np.ndarray) -> np.ndarray:
    """(radii, angles / 2 + 1) Fourier magnitudes along the angle, from DC up (eq. 4)."""
    # Several times quicker than NumPy's FFT on arrays this small.
    terms = cv2.dft(polar, flags=cv2.DFT_ROWS | cv2.DFT_COMPLEX_OUTPUT)
    return np.abs(terms.view(np.complex64)[:, : polar.shape[1] // 2 + 1, 0])


def cumulative_sums(polar: np.ndarray) -> np.ndarray:
    """cumulSum(1), cumulSum(2), ... of eq. 5. All zero for a blank image."""
    magnitudes = ring_spectra(polar).sum(0)
    sums = magnitudes[1:].cumsum()
    return sums / ((magnitudes[0] + sums[-1]) or 1)


def angular_variance(polar: np.ndarray) -> float:
    """The rings' variances, as a share of their mean squares so that exposure cancels."""
    return float(polar.var(1).sum() / (np.square(polar).mean(1).sum() or 1))


def perimeter_per_area(mask: np.ndarray) -> float:
    """The length of all outlines, holes included, per kept pixel. The mask must keep one."""
    outlines, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    return sum(cv2.arcLength(outline, True) for outline in outlines) / cv2.countNonZero(mask)
