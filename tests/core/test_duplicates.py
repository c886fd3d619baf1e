import cv2
import numpy as np
import pytest

from core.duplicates import Fingerprint, duplicate_sets
from core.images import read_image


def picture(pixels):
    return read_image(cv2.imencode(".png", pixels)[1].tobytes())


def sets_of(arrays):
    return duplicate_sets(np.array([Fingerprint()(picture(pixels)) for pixels in arrays]))


def spots(count, side=31, dtype=np.uint8, noise=0.004):
    """Alike but for the camera's noise."""
    rng, white = np.random.default_rng(0), np.iinfo(dtype).max
    y, x = np.indices((side, side)) - side // 2
    light = 0.03 + 0.8 * np.exp(-((x - 0.3) ** 2 + (y + 0.2) ** 2) / (side / 14) ** 2)
    return [(white * rng.normal(light, noise)).clip(0, white).astype(dtype) for _ in range(count)]


@pytest.mark.parametrize("options", [{}, {"side": 201}, {"dtype": np.uint16, "noise": 0.0002}])
def test_spots_that_look_alike_are_not_duplicates(options):
    assert len(set(sets_of(spots(100, **options)))) == 100


def test_a_thumbnail_in_another_encoding_is_a_duplicate():
    one, other = spots(2)
    copies = [one.astype(np.uint16) * 257, np.dstack([one] * 3)]
    first, *rest, last = sets_of([one, *copies, other])
    assert set(rest) == {first} != {last}
