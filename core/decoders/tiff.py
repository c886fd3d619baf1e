"""TIFF through tifffile, which alone reads planar, packed and 16-bit colour files correctly."""

import io
import itertools
import math
import re
from typing import Any

import numpy as np
import tifffile
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC

from core import limits
from core.decoders.raw import Raw, check_parts, check_size, stack_error
from core.errors import GlintError

COLOUR_SAMPLES = {
    PHOTOMETRIC.MINISBLACK: 1,
    PHOTOMETRIC.MINISWHITE: 1,
    PHOTOMETRIC.PALETTE: 1,
    PHOTOMETRIC.RGB: 3,
    PHOTOMETRIC.YCBCR: 3,
    PHOTOMETRIC.SEPARATED: 4,
}
ALPHAS = (EXTRASAMPLE.ASSOCALPHA, EXTRASAMPLE.UNASSALPHA)
# As OME, Micro-Manager and Bio-Formats (in ImageJ's Info) write it.
STATED_BITS = re.compile(r"""\b(?:SignificantBits|BitDepth|BitsPerPixel)["']? ?[=:] ?["']?(\d+)""")
PAGES_COUNTED = 1000


def decode(data: bytes) -> Raw:
    with tifffile.TiffFile(
        io.BytesIO(data), is_lsm=False, is_ndpi=False, is_scanimage=False
    ) as file:
        page = _only_page(file)
        _check_layout(page, len(data))
        planes, _, height, width, interleaved = page.shaped
        samples = page.asarray(squeeze=False, maxworkers=1)[:, 0]
        samples = np.moveaxis(samples, 0, 2).reshape(height, width, planes * interleaved)
        count = COLOUR_SAMPLES[page.photometric]
        extra = page.extrasamples[0] if page.extrasamples else EXTRASAMPLE.UNASSALPHA
        pixels, white = _colours(page, samples[..., :count] if count > 1 else samples[..., 0])
        return Raw(
            pixels,
            alpha=samples[..., count] if samples.shape[2] > count and extra in ALPHAS else None,
            orientation=int(page.tags.valueof("Orientation", 1)),
            white=white,
            significant_bits=_significant_bits(file, page),
            premultiplied=extra == EXTRASAMPLE.ASSOCALPHA,
        )


def encode(pixels: np.ndarray) -> bytes:
    file = io.BytesIO()
    tifffile.imwrite(file, pixels, photometric="rgb" if pixels.ndim == 3 else "minisblack")
    return file.getvalue()


def _only_page(file: tifffile.TiffFile) -> Any:
    """The one picture. Pages marked as smaller copies of it don't count."""
    pages = [page.aspage() for page in itertools.islice(file.pages, PAGES_COUNTED)]
    full = [page for page in pages if not page.is_reduced] or pages
    if len(full) > 1 or len(pages) == PAGES_COUNTED:
        more = " or more" if len(pages) == PAGES_COUNTED else ""
        raise stack_error(f"{len(full)}{more} pages (channels, slices or times)")
    page = full[0]
    # ImageJ, MetaMorph and tifffile can each store a whole stack behind one page.
    planes = [page.imagedepth]
    if file.is_imagej:
        planes.append((file.imagej_metadata or {}).get("images", 1) // page.samplesperpixel)
    if "UIC2tag" in page.tags:
        planes.append(page.tags["UIC2tag"].count)
    if shape := re.match(r'\{"shape": \[([\d, ]+)\]', page.description):
        planes.append(math.prod(map(int, shape[1].split(","))) // max(page.size, 1))
    if max(planes) > 1:
        raise stack_error(f"{max(planes)} planes")
    return page


def _check_layout(page: Any, file_size: int) -> None:
    check_size(page.imagewidth, page.imagelength)
    if page.is_tiled:
        check_size(page.tilewidth, page.tilelength * page.tiledepth)
    pieces = math.prod(page.chunked)
    check_parts(pieces)
    if page.photometric not in COLOUR_SAMPLES:
        name = getattr(page.photometric, "name", page.photometric)
        raise GlintError(f"Glint doesn't read TIFF's {name} colour space: save the image as RGB.")
    if page.compression not in tifffile.TIFF.DECOMPRESSORS:
        raise GlintError("Glint doesn't read this TIFF's compression: save it with LZW or ZIP.")
    spare = page.samplesperpixel - COLOUR_SAMPLES[page.photometric]
    is_alpha = page.extrasamples and page.extrasamples[0] in ALPHAS
    if spare > 1 or (spare == 1 and page.samplesperpixel == 2 and not is_alpha):
        raise stack_error(f"{page.samplesperpixel} channels")
    if page.nbytes > limits.MAX_IMAGE_BYTES:
        raise GlintError(
            f"The pixels take more than the limit of {limits.MAX_IMAGE_BYTES // limits.MB:,} MB."
        )
    # tifffile would fill missing strips with black.
    spans = list(zip(page.dataoffsets, page.databytecounts, strict=True))
    if spare < 0 or len(spans) < pieces or not all(0 < at < at + n <= file_size for at, n in spans):
        raise ValueError("samples are missing")


def _colours(page: Any, samples: np.ndarray) -> tuple[np.ndarray, int | None]:
    """Grey or RGB samples, and their white level where the format fixes it."""
    if page.photometric == PHOTOMETRIC.PALETTE:
        # Palettes have 16 bits, but writers fill them from 8: times 257, 256 or 1.
        palette = page.colormap.T >> (8 if page.colormap.max() > 255 else 0)
        grey = (palette == palette[:, :1]).all()
        indices = samples.view(np.uint8) if samples.dtype == bool else samples
        return (palette[:, 0] if grey else palette).astype(np.uint8)[indices], None
    if isinstance(page.bitspersample, tuple):  # RGB565, which tifffile scales to 8 bits
        return samples, None
    if page.photometric == PHOTOMETRIC.YCBCR and page.compression not in (
        COMPRESSION.JPEG,
        COMPRESSION.OJPEG,
    ):
        import PIL.Image

        picture = PIL.Image.frombytes("YCbCr", samples.shape[1::-1], samples.tobytes())
        return np.array(picture.convert("RGB")), None
    top = 1 if samples.dtype.kind == "f" else 2**page.bitspersample - 1
    if samples.dtype == bool:
        samples = samples.astype(np.uint8)
    if page.photometric in (PHOTOMETRIC.MINISWHITE, PHOTOMETRIC.SEPARATED):
        samples = top - samples
    if page.photometric == PHOTOMETRIC.SEPARATED:
        light = samples[..., :3] * (samples[..., 3:] / np.float32(top))
        samples = light if samples.dtype.kind == "f" else np.rint(light).astype(samples.dtype)
    return samples, top if page.bitspersample < 16 else None


def _significant_bits(file: tifffile.TiffFile, page: Any) -> int | None:
    info = (file.imagej_metadata or {}).get("Info", "") if file.is_imagej else ""
    for text in (page.description, page.tags.valueof("MicroManagerMetadata", ""), info):
        stated = STATED_BITS.search(str(text))
        # Bio-Formats gives the container's size as BitsPerPixel when it knows no better.
        if stated and not (stated[0].startswith("BitsPerPixel") and int(stated[1]) >= 16):
            return int(stated[1])
    # Some writers put the picture's own maximum here, and 65535 is the tag's default.
    top = np.max(page.tags.valueof("MaxSampleValue", 0))
    return next((bits for bits in range(10, 16) if top == 2**bits - 1), None)
