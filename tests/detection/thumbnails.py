"""Drawn thumbnails whose shape and colour are known."""

import numpy as np

from core.images import Image
from core.samples import Samples

BLUE = (0.28, 0.448, 0.7)


def paint(shape, colour=BLUE, background=0.0):
    """A float image of `colour` where `shape` is 1."""
    pixels = background + shape[..., None] * (np.array(colour) - background)
    return Image(np.clip(pixels, 0, 1).astype(np.float32), 1)


def disc(radius=10.0, x=24.0, y=24.0, side=49):
    rows, columns = np.ogrid[:side, :side]
    return np.clip(radius + 0.5 - np.hypot(columns - x, rows - y), 0, 1)


def crystals(turn=0.0, grow=1.0):
    """Three overlapping grains of unlike size, turned about the middle."""
    grains = [(5, 0), (3.5, 7), (3, -2 + 6j)]
    places = [(size, place * np.exp(1j * turn)) for size, place in grains]
    return np.max([disc(r * grow, 24 + z.real * grow, 24 + z.imag * grow) for r, z in places], 0)


def objects(count=40, seed=0, colour=BLUE, exposure=1.0):
    """Coloured crystals (positive), then as many distractors: coloured discs and grey crystals."""
    rng = np.random.default_rng(seed)

    def draw(irregular, tint):
        shape = crystals(rng.uniform(0, 7), rng.uniform(0.8, 1.3)) if irregular else disc(7)
        tint = np.array(tint) * rng.lognormal(0, 0.04, 3) * exposure
        return paint(shape, tint, 0.03 * exposure)

    images = [draw(True, colour) for _ in range(count)]
    images += [draw(i % 2, (0.7, 0.7, 0.62) if i % 2 else colour) for i in range(count)]
    return images, np.arange(2 * count) < count


def samples_of(method, images, positive=()):
    features = method.extractor.many(images)
    count = len(images)
    return Samples(features, [""] * count, (), np.array(positive, bool), np.arange(count))


def fitted(method_type, images, positive, **settings):
    """The fitted method, and its training samples."""
    method = method_type(method_type.settings_type.parse(settings))
    samples = samples_of(method, images, positive)
    method.fit(samples, seed=0)
    return method, samples
