"""A worker's peak memory and CPU time while it imports ever larger slides.

The fields are synthetic: five megapixels of 12-bit colour in 16-bit TIFF files.
"""

import argparse
import os
import resource
import tempfile
import time
from pathlib import Path

from glint.parallel import limit_threads

SHAPE = (1944, 2592)
OBJECTS = 400


def write_field(path: Path) -> None:
    import numpy as np
    import tifffile

    from detection.synthetic import Optics, make_field, pick_labels

    rng = np.random.default_rng(0)
    part = SHAPE[0] // 4, SHAPE[1] // 4
    image, _, _ = make_field(rng, Optics.random(rng), pick_labels(rng, OBJECTS // 16, 0.1), part)
    tifffile.imwrite(path, np.tile(image.pixels.astype(np.uint16) * 16 + 1, (4, 4, 1)))


def measure(folder: Path, sizes: list[int]) -> None:
    import django
    from django.core.management import call_command

    django.setup()
    call_command("migrate", verbosity=0)
    from webapp.datasets.services import create_dataset
    from webapp.imports import services as imports
    from webapp.jobs.models import Chunk
    from webapp.projects.services import create_project
    from workers import runner

    write_field(field := folder / "field.tif")
    project = create_project("Benchmark", None)
    print("fields  objects  CPU s per field  peak MB so far")
    for size in sizes:
        dataset = create_dataset(project, f"{size} fields", "objects", bit_depth=12)
        upload = imports.begin(dataset, None, as_fields=True)
        imports.add_paths(upload, {f"slide/{number}.tif": field for number in range(size)})
        imports.start(upload)
        start = time.process_time()
        runner.work(Chunk.objects.all())
        each = (time.process_time() - start) / size
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
        print(
            f"{dataset.originals.count():6}  {dataset.items.count():7}  {each:15.2f}  {peak:14.0f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fields", nargs="*", type=int, default=[4, 16, 64], help="30 MB each")
    sizes = parser.parse_args().fields
    limit_threads()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(DJANGO_SETTINGS_MODULE="webapp.settings", GLINT_DATA_DIR=folder)
        os.environ.update(DATABASE_URL="", REDIS_URL="")
        measure(Path(folder), sizes)


if __name__ == "__main__":
    main()
