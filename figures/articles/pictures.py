"""Encode a figure that came as one or more pictures."""

import cv2
import numpy as np

from core.errors import GlintError
from core.limits import MAX_PIXELS

_GAP = 20


def stacked_png(pictures: list[np.ndarray]) -> bytes:
    """8-bit BGR pictures, one below the other on white, as a PNG file."""
    width = max(picture.shape[1] for picture in pictures)
    if width * sum(len(picture) for picture in pictures) > MAX_PIXELS:
        raise GlintError(f"A figure's pictures add up to more than {MAX_PIXELS:,} pixels.")
    rows = [
        np.pad(p, ((_GAP * bool(i), 0), (0, width - p.shape[1]), (0, 0)), constant_values=255)
        for i, p in enumerate(pictures)
    ]
    return cv2.imencode(".png", np.vstack(rows))[1].tobytes()
