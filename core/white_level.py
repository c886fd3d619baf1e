"""Which sample value is white. It is never a picture's own maximum: brightness is data."""

import numpy as np

from core.decoders.raw import Raw
from core.errors import GlintError

FULL = 65535
# Resampling can push floating-point pictures on a scale of 0 to 1 a little past it.
UNIT_PEAK = 1.5
# A dim picture counts as shifted up when chance would fit its values once in 2**this.
EVIDENCE_BITS = 16


def find_white(raw: Raw, bit_depth: int | None) -> tuple[np.ndarray, float, bool]:
    """uint8, uint16 or float32 pixels, their white level, and whether that is only assumed."""
    if bit_depth is not None and not 8 <= bit_depth <= 16:
        raise GlintError(f"The camera's bit depth must be from 8 to 16, not {bit_depth}.")
    if raw.pixels.dtype.char == "B":
        return raw.pixels, raw.white or 255, False
    stated = raw.significant_bits if raw.significant_bits in range(8, 17) else None
    if raw.pixels.dtype.kind == "f":
        return _unit_floats(raw.pixels, stated or bit_depth), 1, False
    pixels = _unsigned(raw.pixels)
    if raw.white or pixels.dtype == np.uint8:
        return pixels, raw.white or 255, False
    # Metadata that the pixels contradict has outlived some processing, and is passed over.
    for bits in (stated, bit_depth):
        if bits and (white := _white_for(pixels, bits)):
            return pixels, white, False
    if bit_depth:
        raise _too_bright(pixels.max(), bit_depth)
    return pixels, FULL, True


def _white_for(pixels: np.ndarray, bits: int) -> int | None:
    """White for a camera of this depth in 16-bit samples, or None if they can't be its."""
    top, shift = 2**bits - 1, 16 - bits
    if not shift:
        return FULL
    seen = np.zeros(FULL + 1, bool)
    seen[pixels] = True
    values = np.flatnonzero(seen[1:]) + 1
    fits_unshifted = not len(values) or values[-1] <= top
    if fits_unshifted and len(values) * shift < EVIDENCE_BITS:
        return top
    counts = values >> shift
    # A real sensor uses its lowest bit; without it, these are coarser values, not shifted ones.
    if (values == counts << shift).all() and (not fits_unshifted or (counts & 1).any()):
        return top << shift
    stretched = (
        counts << shift | counts >> (bits - shift),
        np.rint(counts * (FULL / top)),
        counts * FULL // top,
        (values >> 8) * 257,
    )
    if any((values == candidate).all() for candidate in stretched):
        return FULL
    return top if fits_unshifted else None


def _unsigned(pixels: np.ndarray) -> np.ndarray:
    if pixels.dtype in (np.uint8, np.uint16):
        return pixels
    if pixels.dtype.kind not in "iu" or pixels.min() < 0 or int(pixels.max()) > FULL:
        raise GlintError(
            f"The {pixels.dtype} pixels lie outside 0 to {FULL}, so black and white are unknown: "
            "save the image with 8 or 16 unsigned bits."
        )
    return pixels.astype(np.uint8 if pixels.itemsize == 1 else np.uint16)


def _unit_floats(pixels: np.ndarray, bits: int | None) -> np.ndarray:
    """Floating-point pixels run from 0 to 1, or else are the camera's counts."""
    if not np.isfinite(pixels).all():
        raise GlintError("Some pixels are not numbers (NaN or infinite).")
    peak, white = float(pixels.max()), 1
    if peak > UNIT_PEAK:
        if not bits:
            raise GlintError(
                f"The floating-point pixels reach {peak:g}, so white is unknown: "
                "scale them from 0 to 1, or give the camera's bit depth."
            )
        white = 2**bits - 1
        if peak > UNIT_PEAK * white:
            raise _too_bright(peak, bits)
    return np.clip(pixels, 0, np.float32(white)).astype(np.float32) / np.float32(white)


def _too_bright(peak: float, bits: int) -> GlintError:
    return GlintError(
        f"Pixels reach {peak:g}, which a {bits}-bit camera can't give: check the bit depth."
    )
