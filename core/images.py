"""Image files to pixels, at full bit depth, and back."""

import io
import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from core import limits
from core.decoders import decode, png
from core.errors import GlintError
from core.white_level import find_white

IMAGE_SUFFIXES = frozenset(
    {".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".tif", ".tiff", ".bmp", ".gif", ".webp"}
)

AMBIGUOUS_PEAK = 16383
BIT_DEPTH_QUESTION = (
    f"These 16-bit images don't say how many bits the camera used, and none passes "
    f"{AMBIGUOUS_PEAK}: give the camera's bit depth (--bit-depth 10, 12, 14 or 16)."
)
# Display copies up to this size are lossless, because they are shown magnified.
TINY_SIDE = 160


@dataclass(frozen=True)
class Image:
    """Upright pixels, (height, width) grey or (height, width, 3) RGB: uint8, uint16 or float32."""

    pixels: np.ndarray
    white: float = 255
    # True for 16-bit pixels whose white level neither the file nor the caller gave.
    white_assumed: bool = False

    def unit(self) -> np.ndarray:
        """float32 pixels, where 1 is the white level."""
        return np.divide(self.pixels, np.float32(self.white), dtype=np.float32)

    def rgb8(self) -> np.ndarray:
        """(height, width, 3) uint8, where 255 is the white level."""
        pixels = _eight_bit(self.pixels, self.white)
        return pixels if pixels.ndim == 3 else np.stack([pixels] * 3, axis=2)


def read_image(source: Path | bytes, bit_depth: int | None = None) -> Image:
    """Read one picture, whatever its file is called. Messages leave the name to the caller.

    `bit_depth` is the camera's, and counts only for deep files that don't state their own.
    """
    raw = decode(source if isinstance(source, bytes) else _read_file(source))
    pixels, white, assumed = find_white(raw, bit_depth)
    if raw.alpha is not None:
        pixels = _lay_on_white(pixels, white, raw.alpha, raw.premultiplied)
    return Image(np.ascontiguousarray(_upright(pixels, raw.orientation)), white, assumed)


def encode_image(image: Image) -> bytes:
    """A lossless file that keeps the white level: PNG, or TIFF for floating-point pixels."""
    if image.pixels.dtype.kind == "f":
        from core.decoders import tiff

        return tiff.encode(image.unit())
    implied = image.white_assumed or (image.pixels.dtype == np.uint8 and image.white == 255)
    return png.encode(image.pixels, None if implied else int(image.white))


def preview(image: Image, longest_side: int, stretch: bool = False) -> tuple[bytes, str]:
    """An 8-bit copy for display only, never enlarged, and its media type.

    `stretch` brightens a dim picture by one factor for all channels, which keeps its hues.
    """
    import cv2
    import PIL.Image

    pixels, white = image.pixels, image.white
    height, width = pixels.shape[:2]
    scale = longest_side / max(height, width)
    if scale < 1:
        size = max(1, round(width * scale)), max(1, round(height * scale))
        pixels = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    if stretch:
        # A percentile, so that a hot pixel doesn't keep the picture dark.
        white = float(np.percentile(pixels, 99.9)) or float(pixels.max()) or white
    shown = _eight_bit(pixels, white)
    if max(shown.shape[:2]) <= TINY_SIDE:
        return png.encode(shown, None), "image/png"
    file = io.BytesIO()
    PIL.Image.fromarray(shown).save(file, "JPEG", quality=88, subsampling=0)
    return file.getvalue(), "image/jpeg"


def _read_file(path: Path) -> bytes:
    try:
        with path.open("rb", buffering=0) as file:
            if os.fstat(file.fileno()).st_size <= limits.MAX_IMAGE_BYTES:
                return file.readall()
    except OSError as error:
        raise GlintError(f"The file can't be opened: {error.strerror}.") from None
    limit = limits.MAX_IMAGE_BYTES // limits.MB
    raise GlintError(f"The file is larger than the limit of {limit:,} MB.")


def _eight_bit(pixels: np.ndarray, white: float) -> np.ndarray:
    if pixels.dtype == np.uint8 and white == 255:
        return pixels
    if pixels.dtype.kind == "u" and pixels.size > 2**16:
        return _eight_bit(np.arange(2**16, dtype=np.float32), white)[pixels]
    return np.rint(np.clip(Image(pixels, white).unit(), 0, 1) * 255).astype(np.uint8)


def _lay_on_white(
    pixels: np.ndarray, white: float, alpha: np.ndarray, premultiplied: bool
) -> np.ndarray:
    opaque = 1 if alpha.dtype.kind == "f" else np.iinfo(alpha.dtype).max
    if alpha.min() >= opaque:
        return pixels
    result = np.empty_like(pixels)
    # In bands, so that a large figure needs no floating-point copy of itself.
    for top in range(0, len(pixels), 256):
        rows = slice(top, top + 256)
        cover = np.clip(np.nan_to_num(Image(alpha[rows], opaque).unit()), 0, 1)
        cover = cover[..., None] if pixels.ndim == 3 else cover
        front = pixels[rows] if premultiplied else pixels[rows] * cover
        band = np.minimum(front + (1 - cover) * white, white)
        result[rows] = band if pixels.dtype.kind == "f" else np.rint(band)
    return result


def _upright(pixels: np.ndarray, orientation: int) -> np.ndarray:
    """Apply an EXIF or TIFF orientation, 1 to 8."""
    if orientation in (5, 6, 7, 8):
        pixels = pixels.swapaxes(0, 1)
    if orientation in (2, 3, 6, 7):
        pixels = pixels[:, ::-1]
    if orientation in (3, 4, 7, 8):
        pixels = pixels[::-1]
    return pixels
