"""How many altered copies of real images are caught, and what is paired without any copying."""

import argparse
import io
from collections.abc import Callable
from pathlib import Path

import numpy as np
import PIL.Image

from core.duplicates import Fingerprint, duplicate_sets
from core.file_names import is_image
from core.folders import list_files
from core.images import Image, read_image

COPIES = 200


def altered(scale: float = 1, quality: int | None = None) -> Callable[[Image], Image]:
    def alter(image: Image) -> Image:
        picture, file = PIL.Image.fromarray(image.rgb8()), io.BytesIO()
        picture = picture.resize((round(picture.width * scale), round(picture.height * scale)))
        picture.save(file, "JPEG" if quality else "BMP", quality=quality)
        return read_image(file.getvalue())

    return alter


ALTERATIONS = {
    "figures": {"half size": altered(0.5), "JPEG 60": altered(1, 60), "both": altered(0.5, 60)},
    "spots": {"double size": altered(2), "JPEG 95": altered(1, 95)},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", default=Path("../shared/data"))
    data, fingerprint = parser.parse_args().data, Fingerprint()
    for name, alterations in ALTERATIONS.items():
        files = [path for path in list_files([data / name]).values() if is_image(path.name)]
        own = np.array([fingerprint(read_image(path)) for path in files])
        sets = duplicate_sets(own)
        repeated = np.flatnonzero(np.bincount(sets) > 1)
        print(f"{name}: {len(files)} images, {len(repeated)} sets")
        for number in repeated:
            print("  ", *(files[at].name for at in np.flatnonzero(sets == number)))
        chosen = np.random.default_rng(0).choice(len(files), COPIES, replace=False)
        for title, alter in alterations.items():
            copies = [fingerprint(alter(read_image(files[at]))) for at in chosen]
            sets = duplicate_sets(np.vstack([own, copies]))
            print(f"  {title}: {(sets[chosen] == sets[len(own) :]).sum()} of {COPIES} caught")


if __name__ == "__main__":
    main()
