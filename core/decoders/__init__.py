"""A decoder per kind of image file. Each loads its library on first use."""

import logging

from core.decoders import pillow, png
from core.decoders.raw import Raw
from core.errors import GlintError

TIFF_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")

# Their remarks on odd metadata would otherwise land on the user's terminal.
for _library in ("tifffile", "imagecodecs"):
    logging.getLogger(_library).setLevel(logging.CRITICAL)


def decode(data: bytes) -> Raw:
    """Decode by content, since a file's suffix may be wrong."""
    if not data:
        raise GlintError("The file is empty.")
    try:
        if data.startswith(png.SIGNATURE):
            return png.decode(data)
        if data.startswith(TIFF_SIGNATURES):
            from core.decoders import tiff

            return tiff.decode(data)
        return pillow.decode(data)
    except GlintError:
        raise
    except MemoryError:
        raise GlintError("There is not enough memory to read the image.") from None
    except Exception as error:  # On damaged files, the libraries raise errors of every type.
        raise GlintError("The image is damaged or cut short.") from error
