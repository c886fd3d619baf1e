"""The 8-bit formats: JPEG, GIF, BMP and WebP."""

import importlib
import io
import re
import warnings

import numpy as np

from core import limits
from core.decoders.raw import Raw, check_size, split_alpha, stack_error
from core.errors import GlintError

# Only these plugins ever see a file; some of Pillow's others run outside programs.
PLUGINS = {b"\xff\xd8\xff": "Jpeg", b"GIF8": "Gif", b"BM": "Bmp", b"RIFF": "WebP"}
# The start of a scan of one to four components.
JPEG_SCAN = re.compile(rb"\xff\xda\x00[\x08\x0a\x0c\x0e][\x01-\x04]")
JPEG_END = b"\xff\xd9"
ORIENTATION_TAG = 274

warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.TiffImagePlugin")  # bad EXIF
warnings.filterwarnings("ignore", "Image size .* exceeds limit")  # Glint has its own.


def decode(data: bytes) -> Raw:
    name = next((name for start, name in PLUGINS.items() if data.startswith(start)), None)
    if name is None:
        raise GlintError("The file is not a PNG, JPEG, TIFF, BMP, GIF or WebP image.")
    plugin = importlib.import_module(f"PIL.{name}ImagePlugin")
    picture = getattr(plugin, f"{name}ImageFile")(io.BytesIO(data))
    check_size(*picture.size)
    if getattr(picture, "is_animated", False):
        raise stack_error("animation frames")
    if picture.info.get("progressive") and len(JPEG_SCAN.findall(data)) > limits.MAX_JPEG_SCANS:
        raise GlintError(f"The JPEG has more scans than the limit of {limits.MAX_JPEG_SCANS}.")
    orientation = exif_orientation(picture.info.get("exif"))
    if name == "Jpeg" and picture.mode in ("L", "RGB") and data.endswith(JPEG_END):
        import imagecodecs

        # The same pixels in 60% of the time, but it would fill in a file cut short.
        return Raw(imagecodecs.jpeg8_decode(data), orientation=orientation)
    mode = "L" if picture.mode in ("1", "L") else "RGB"
    mode += "A" if picture.has_transparency_data else ""
    return Raw(*split_alpha(np.array(picture.convert(mode))), orientation=orientation)


def exif_orientation(block: bytes | None) -> int:
    """1 to 8. Broken EXIF leaves a picture as it is stored, as viewers do."""
    if not block:
        return 1
    import PIL.Image

    exif = PIL.Image.Exif()
    try:
        exif.load(block)
        return int(exif.get(ORIENTATION_TAG, 1))
    except Exception:
        return 1
