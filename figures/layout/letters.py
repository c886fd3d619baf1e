"""Panel letters, read by a small network from the blots of sharp contrast that might be one."""

import cv2
import numpy as np

from figures.layout.sheet import ACROSS, Sheet, components, resized
from figures.layout.weights import weights

ALPHABET = "abcdefghijkl"
PATCH_ROWS, PATCH_COLUMNS = 20, 36
# A patch is this many times as tall as its blot: its neighbours tell a letter from a word.
PATCH_REACH = 1.55
MOST_BLOTS = 128
SURE = 0.4


def find_blots(sheet: Sheet) -> np.ndarray:
    """(n, 4) boxes of a letter's size and shape; where there are many, the tall and lonely."""
    sharp = cv2.threshold(sheet.contrast, 48, 1, cv2.THRESH_BINARY)[1]
    boxes = components(sharp)[:, :4]
    width, height = (boxes[:, 2:] - boxes[:, :2]).T
    boxes = boxes[
        (height >= 5) & (height <= 48) & (width <= 2.4 * height) & (width >= 0.3 * height)
    ]
    x0, y0, _, y1 = boxes.T
    near, far = (np.maximum(x0 - (share * (y1 - y0)).astype(int), 0) for share in (0.7, 1.7))
    across = sheet.sums(0)[ACROSS]
    clutter = (across[y1, near] - across[y0, near] - across[y1, far] + across[y0, far]) / (
        y1 - y0
    ) ** 2
    return boxes[np.argsort((y1 - y0) * (clutter - 0.8), kind="stable")[:MOST_BLOTS]]


def patches(sheet: Sheet, blots: np.ndarray) -> np.ndarray:
    """A row per blot: how far each pixel around it is from the ground's tone, from 0 to 1."""
    if not len(blots):
        return np.zeros((0, PATCH_ROWS * PATCH_COLUMNS), np.float32)
    width, height = sheet.box[2:]
    source = sheet.original
    if source.shape[0] > 2 * height or source.shape[1] > 2 * width:
        source = resized(source, 2 * width, 2 * height)
    zoom = np.array(source.shape[::-1]) / (width, height)
    # Contrast is marked one pixel past a stroke, so blots are that much too large.
    centres = ((blots[:, :2] + blots[:, 2:] - 1) / 2 * zoom - 0.5).astype(np.float32)
    steps = ((blots[:, 3] - blots[:, 1])[:, None] * PATCH_REACH / PATCH_ROWS * zoom).astype(
        np.float32
    )
    offsets = np.indices((PATCH_ROWS, PATCH_COLUMNS), np.float32).reshape(2, -1)[::-1]
    offsets = offsets - offsets.mean(1, keepdims=True)
    xs, ys = (centres[:, k, None] + steps[:, k, None] * offsets[k] for k in (0, 1))
    pixels = cv2.remap(source, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    pixels = pixels.astype(np.float32)
    grid = pixels.reshape(-1, PATCH_ROWS, PATCH_COLUMNS)
    ground = np.sort(grid[:, [2, -3], 10:26:2].reshape(len(grid), -1))[:, 8:9]
    pixels = np.abs(pixels - ground)
    strongest = pixels.reshape(grid.shape)[:, 4:16, 12:24].max((1, 2))
    return np.minimum(pixels / (strongest[:, None] + 10), 1)


def find_letters(sheet: Sheet) -> np.ndarray:
    """(n, 6): box, place in the alphabet, and belief from 0 to 1 that it names a panel."""
    blots = find_blots(sheet)
    layers, values = weights("letters"), patches(sheet, blots)
    for k in range(3):
        values = np.maximum(values, 0) @ layers[f"weight{k}"] + layers[f"bias{k}"]
    odds = np.exp(values - values.max(1, keepdims=True))
    chances = (odds / odds.sum(1, keepdims=True))[:, : len(ALPHABET)]
    found = np.column_stack([blots, chances.argmax(1), chances.max(1)])
    return _weigh_by_neighbours(found[found[:, 5] > 0.1])


def _weigh_by_neighbours(letters: np.ndarray) -> np.ndarray:
    """A "C" is believed if it has no rival, and there are an "A" and a "B" of its size."""
    x0, y0, _, y1, place, chance = letters.T
    height = y1 - y0
    dx, dy = np.abs(x0 - x0[:, None]), np.abs(y1 - y1[:, None])
    kin = (np.abs(np.log(height / height[:, None])) < 0.45) & (np.hypot(dx, dy) > 45)
    kin = kin * chance * np.where(np.minimum(dx, dy) < 0.6 * height, 1, 0.7)
    alphabet = np.arange(len(ALPHABET))
    seen = (kin[:, None] * (place == alphabet[:, None])).max(2, initial=0)
    expected = alphabet < place[:, None]
    expected[place == 0, 1] = True
    support = (seen * expected).sum(1) / expected.sum(1)
    rivals = ((place == place[:, None]) * chance * (height >= 0.85 * height[:, None])).sum(1)
    alone = np.where(place < 2, 0.3, 0.1)
    letters[:, 5] = chance * np.minimum(alone + support, 1) / np.maximum(rivals, 1)
    return letters
