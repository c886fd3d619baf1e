"""Plain figures with known panels, drawn otherwise than those that the shipped parts saw."""

import cv2
import numpy as np

from core.images import Image


def photo(seed, width=300, height=240):
    rng = np.random.default_rng(seed)
    blobs = cv2.resize(
        rng.uniform(30, 220, (6, 7, 3)), (width, height), interpolation=cv2.INTER_CUBIC
    )
    return (blobs + rng.normal(0, 4, blobs.shape)).clip(0, 230).astype(np.uint8)


def plot(seed, width=300, height=240):
    pixels = np.full((height, width, 3), 255, np.uint8)
    cv2.rectangle(pixels, (40, 2), (width - 3, height - 40), (0, 0, 0))
    xs = np.linspace(40, width - 20, 6)
    ys = np.random.default_rng(seed).uniform(20, height - 50, 6)
    cv2.polylines(pixels, [np.column_stack([xs, ys]).astype(np.int32)], False, (200, 40, 40), 2)
    for k, x in enumerate(xs):
        write(pixels, str(k * 10), x - 4, height - 24)
        write(pixels, f"0.{k}", 16, height - 40 - k * (height - 55) / 5)
    write(pixels, "Time in hours", width / 2 - 25, height - 4)
    return pixels


def write(pixels, text, x, y, scale=0.4, thickness=1):
    cv2.putText(
        pixels,
        text,
        (int(x), int(y)),
        cv2.FONT_HERSHEY_SIMPLEX,
        scale,
        (0, 0, 0),
        thickness,
        cv2.LINE_AA,
    )


def arranged(draw, boxes, ground=255):
    pixels = np.empty((*np.max(boxes, 0)[:1:-1], 3), np.uint8)
    pixels[:] = ground
    for seed, (x0, y0, x1, y1) in enumerate(boxes):
        pixels[y0:y1, x0:x1] = draw(seed, x1 - x0, y1 - y0)
    return Image(pixels)


def grid(rows, columns, gap):
    corners = [((300 + gap) * c, (240 + gap) * r) for r in range(rows) for c in range(columns)]
    return [(x, y, x + 300, y + 240) for x, y in corners]


def awkward_images():
    noise = np.random.default_rng(0).integers(0, 256, (300, 300, 3), np.uint8)
    return [
        Image(np.zeros((1, 1), np.uint8)),
        Image(np.full((200, 300, 3), 255, np.uint8)),
        Image(np.zeros((200, 300), np.uint8)),
        Image(noise),
        Image(noise.reshape(1, -1, 3)),
        Image(noise.reshape(-1, 2, 3)),
        Image(noise[..., 0].astype(np.uint16) * 16, white=4095),
        Image(np.kron(np.indices((40, 40)).sum(0) % 2 * 255, np.ones((12, 12))).astype(np.uint8)),
    ]
