"""The cascade's features as one would first write them in scikit-image: the speed baseline.

python -m benchmarks.plain_cascade FOLDER prints them as CSV.
"""

import csv
import sys
from pathlib import Path

import numpy as np
from skimage import color, io, measure, transform, util


def plain_features(pixels: np.ndarray) -> tuple[float, float, float]:
    """Asymmetry, hue and purity, under Glint's default mask."""
    rgb = util.img_as_float(pixels)
    grey = rgb.mean(2)
    mask = grey > 0.5 * np.percentile(grey, 25) + 0.5 * 0.4
    if not mask.any():
        return 0, 0, 0
    largest = max(measure.regionprops(measure.label(mask), grey), key=lambda piece: piece.area)
    polar = transform.warp_polar(grey * mask, center=largest.centroid_weighted)
    spectrum = np.abs(np.fft.rfft(polar, axis=0)).sum(1)
    asymmetry = spectrum[1:11].sum() / spectrum.sum()
    hsv = color.rgb2hsv(rgb)[mask & (rgb.min(2) < 1)]
    if not len(hsv):
        return asymmetry, 0, 0
    hue = np.angle(np.exp(2j * np.pi * hsv[:, 0]).mean()) / (2 * np.pi) % 1
    return asymmetry, hue, hsv[:, 1].mean()


if __name__ == "__main__":
    writer = csv.writer(sys.stdout)
    writer.writerow(["file", "asymmetry", "hue", "purity"])
    for path in sorted(Path(sys.argv[1]).iterdir()):
        writer.writerow([path.name, *plain_features(io.imread(path))])
