"""Difference-of-Gaussians keypoints and their SIFT descriptors (Lowe, 1999)."""

from dataclasses import dataclass

import cv2
import numpy as np

from core.images import Image
from core.method import Extractor

# Lowe's blur of 1.6 at 512 pixels, scaled down: the same details are found in half the time.
SIFT_SIDE, SIFT_BLUR = 384, 1.2
SHORTEST_SIDE = 32
# Bounds a figure's descriptors at 64 kB.
MOST_KEYPOINTS = 500


def standard_grey(image: Image, longest: int = 512) -> np.ndarray:
    """uint8 grey at one size for all figures, so that a file's resolution is not a feature."""
    grey = cv2.cvtColor(image.rgb8(), cv2.COLOR_RGB2GRAY)
    scale = longest / max(grey.shape)
    height, width = (max(SHORTEST_SIDE, round(side * scale)) for side in grey.shape)
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    return cv2.resize(grey, (width, height), interpolation=method)


def find_keypoints(image: Image) -> tuple[np.ndarray, np.ndarray]:
    """(n, 3) x, y and diameter in the image's own pixels, and (n, 128) uint8 descriptors.

    A blank image has n = 0.
    """
    grey = standard_grey(image, SIFT_SIDE)
    # Once glibc has freed a block this large, it keeps SIFT's pyramid between figures instead of
    # asking the kernel for fresh pages each time, which can take as long as SIFT itself.
    np.empty(31 * 2**20, np.uint8)
    found, descriptors = cv2.SIFT.create(MOST_KEYPOINTS, sigma=SIFT_BLUR).detectAndCompute(
        grey, None
    )
    if not found:
        return np.zeros((0, 3)), np.zeros((0, 128), np.uint8)
    down, across = np.divide(image.pixels.shape[:2], grey.shape)
    # OpenCV passes the limit when keypoints tie in strength, as on a grid.
    places = np.array([(*point.pt, point.size) for point in found[:MOST_KEYPOINTS]])
    # It puts a pixel's centre a quarter past the pixel's index; Glint puts it at a half.
    places = (places + np.array([0.25, 0.25, 0])) * (across, down, max(across, down))
    return places, descriptors[:MOST_KEYPOINTS].astype(np.uint8)


@dataclass(frozen=True)
class SiftExtractor(Extractor):
    def __call__(self, image: Image) -> np.ndarray:
        return find_keypoints(image)[1]
