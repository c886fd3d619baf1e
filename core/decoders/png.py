"""PNG through libpng, which keeps 16-bit colour (Pillow doesn't) and is quick on thumbnails."""

import struct
import zlib

import numpy as np

from core.decoders.pillow import exif_orientation
from core.decoders.raw import Raw, check_parts, check_size, split_alpha, stack_error

SIGNATURE = b"\x89PNG\r\n\x1a\n"
CHUNK_HEAD = struct.Struct(">I4s")
HEADER_END = 33
PIXEL_CHUNKS = frozenset({b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND"})
# A private chunk. sBIT won't do: it calls for samples scaled to the full range.
WHITE_CHUNK = b"whIT"


def decode(data: bytes) -> Raw:
    import imagecodecs

    check_size(*struct.unpack_from(">II", data, 16))
    essential, notes = _separate_chunks(data)
    if (frames := int.from_bytes(notes.get(b"acTL", b"")[:4])) > 1:
        raise stack_error(f"{frames} animation frames")
    pixels, alpha = split_alpha(imagecodecs.png_decode(essential))
    if not notes:
        return Raw(pixels, alpha)
    return Raw(
        pixels,
        alpha,
        orientation=exif_orientation(notes.get(b"eXIf")),
        white=int.from_bytes(notes.get(WHITE_CHUNK, b"")[:2]) or None,
        significant_bits=max(notes.get(b"sBIT", b"")[: 3 if pixels.ndim == 3 else 1], default=None),
    )


def encode(pixels: np.ndarray, white: int | None) -> bytes:
    import imagecodecs

    data = bytes(imagecodecs.png_encode(pixels.copy(), level=1))  # It wants plain strides.
    if white is None:
        return data
    body = WHITE_CHUNK + white.to_bytes(2)
    chunk = (2).to_bytes(4) + body + zlib.crc32(body).to_bytes(4)
    return data[:HEADER_END] + chunk + data[HEADER_END:]


def _separate_chunks(data: bytes) -> tuple[bytes, dict[bytes, bytes]]:
    """The file with only its pixel chunks, so that libpng inflates no text, and the others."""
    view = memoryview(data)
    kept, notes = [view[:8]], {}
    start, kind, count = 8, b"", 0
    while kind != b"IEND":
        length, kind = CHUNK_HEAD.unpack_from(data, start)
        end = start + length + 12
        if kind in PIXEL_CHUNKS:
            kept.append(view[start:end])
        else:
            notes[kind] = data[start + 8 : end - 4]
        start, count = end, count + 1
        check_parts(count)
    return b"".join(kept) if notes else data, notes
