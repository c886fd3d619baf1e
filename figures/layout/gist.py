"""A small convolutional network's impression of the whole figure: what it shows, how often."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from figures.layout.sheet import Sheet
from figures.layout.weights import weights

CELLS = 96
# Output channels and stride of each 3 × 3 convolution.
LAYERS = ((16, 2), (32, 2), (32, 1), (64, 2), (64, 1), (96, 2), (96, 1))
OUTPUTS = ("compound", "panels", "charts", "pictures", "texts", "drawings")


def thumbnail(sheet: Sheet) -> np.ndarray:
    """(CELLS, CELLS, 6) uint8: the sheet's maps, averaged over a grid laid on its content."""
    x0, y0, x1, y1 = sheet.content
    xs, ys = (np.linspace(*ends, CELLS + 1).astype(int) for ends in ((x0, x1), (y0, y1)))
    tables = sheet.sums(0)
    corners = tables.reshape(len(tables), -1).take(ys[:, None] * tables.shape[2] + xs, 1)
    sums = np.diff(np.diff(corners, axis=1), axis=2)
    means = sums.astype(np.float32) / np.outer(np.diff(ys), np.diff(xs)).clip(1).astype(np.float32)
    means[:-1] = 255 * np.sqrt(means[:-1])
    means[-1] = 255 - means[-1]
    return means.transpose(1, 2, 0).astype(np.uint8)


def gist(sheet: Sheet) -> np.ndarray:
    """OUTPUTS: log-odds, then counts on a logarithmic scale."""
    layers, values = weights("gist"), thumbnail(sheet) / np.float32(255)
    for k, (channels, stride) in enumerate(LAYERS):
        padded = np.zeros(np.add(values.shape, (2, 2, 0)), np.float32)
        padded[1:-1, 1:-1] = values
        windows = sliding_window_view(padded, (3, 3, values.shape[2]))[::stride, ::stride]
        side = len(windows)
        values = windows.reshape(side * side, -1) @ layers[f"weight{k}"] + layers[f"bias{k}"]
        values = np.maximum(values, 0).reshape(side, side, channels)
    pooled = np.concatenate([values.mean((0, 1)), values.max((0, 1))])
    hidden = pooled @ layers["hidden_weight"] + layers["hidden_bias"]
    return np.maximum(hidden, 0) @ layers["output_weight"] + layers["output_bias"]
