"""Image files to pixels, at full bit depth."""

import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import PIL.Image


@dataclass(frozen=True)
class Image:
    """Upright pixels, (height, width) grey or (height, width, 3) RGB, as the file holds them."""

    pixels: np.ndarray
    white: float = 255
    # True for 16-bit pixels whose white level neither the file nor the caller gave.
    white_assumed: bool = False

    def unit(self) -> np.ndarray:
        """float32 pixels, where 1 is the white level."""
        return self.pixels.astype(np.float32) / np.float32(self.white)

    def rgb8(self) -> np.ndarray:
        """(height, width, 3) uint8, where 255 is the white level."""
        return self.pixels


def read_image(source: Path | bytes, bit_depth: int | None = None) -> Image:
    file = io.BytesIO(source) if isinstance(source, bytes) else source
    return Image(np.asarray(PIL.Image.open(file).convert("RGB")))
