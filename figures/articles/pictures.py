"""Encode a figure that came as one or more pictures."""

from collections.abc import Iterable

import cv2
import numpy as np

from core.errors import GlintError
from core.images import read_image
from core.limits import MAX_PIXELS

_GAP = 20


def png(bgr: np.ndarray) -> bytes:
    return cv2.imencode(".png", bgr)[1].tobytes()


def stacked(files: Iterable[bytes]) -> bytes:
    """Image files, one below the other on white, as a PNG file."""
    pictures: list[np.ndarray] = []
    width = height = 0
    for file in files:
        pictures.append(read_image(file).rgb8())
        width, height = max(width, pictures[-1].shape[1]), height + len(pictures[-1]) + _GAP
        if width * height > MAX_PIXELS:
            raise GlintError(f"A figure's pictures add up to more than {MAX_PIXELS:,} pixels.")
    rows = [
        np.pad(p, ((_GAP * bool(i), 0), (0, width - p.shape[1]), (0, 0)), constant_values=255)
        for i, p in enumerate(pictures)
    ]
    return png(np.vstack(rows)[..., ::-1])
