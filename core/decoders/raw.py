"""What a decoder hands over, and the checks that all decoders share."""

from typing import NamedTuple

import numpy as np

from core import limits
from core.errors import GlintError


class Raw(NamedTuple):
    """Grey or RGB samples as stored, and what the file says about them."""

    pixels: np.ndarray
    alpha: np.ndarray | None = None
    orientation: int = 1
    # Certain, where the format itself fixes it.
    white: int | None = None
    # The camera's depth according to metadata. The samples may be shifted up from it.
    significant_bits: int | None = None
    premultiplied: bool = False


def split_alpha(samples: np.ndarray) -> tuple[np.ndarray, np.ndarray | None]:
    """Colour and alpha of grey, grey-alpha, RGB or RGBA samples."""
    if samples.ndim == 2 or samples.shape[2] == 3:
        return samples, None
    return (samples[..., 0] if samples.shape[2] == 2 else samples[..., :3]), samples[..., -1]


def check_size(width: int, height: int) -> None:
    if width < 1 or height < 1:
        raise GlintError("The image has no pixels.")
    if width * height > limits.MAX_PIXELS:
        raise GlintError(
            f"The image has {width:,} × {height:,} pixels, over the limit of "
            f"{limits.MAX_PIXELS // 10**6} megapixels."
        )


def check_parts(count: int) -> None:
    if count > limits.MAX_IMAGE_PARTS:
        raise GlintError(
            f"The image is stored in more pieces than the limit of {limits.MAX_IMAGE_PARTS:,}."
        )


def stack_error(what: str) -> GlintError:
    return GlintError(
        f"The file is a stack of {what}, and Glint can't tell which to use: "
        "save each picture as one grey or RGB image."
    )
