import sys
from functools import partial
from pathlib import Path

import click

from core.csv_out import write_csv
from core.folders import Entry
from core.images import Image
from detection.find import DEFAULT_OBJECT_SIZE, find_objects
from detection.find_boxes import checked_size
from glint.commands import common


@click.command()
@common.paths_argument
@click.option(
    "--object-size",
    default=DEFAULT_OBJECT_SIZE,
    show_default=True,
    help="An object's typical diameter, in pixels.",
)
@common.bit_depth_option
def find(paths: tuple[Path, ...], object_size: int, bit_depth: int | None) -> None:
    """Print a box for each bright object in dark-field fields, as CSV."""
    search = partial(_boxes, checked_size(object_size))
    collection = common.collect(paths, "objects", bit_depth)
    collection.needs_white_level = False
    fields = collection.each(search, "Finding objects", chunk_items=1)
    rows = ([entry.name, *box] for entry, boxes in fields for box in boxes)
    write_csv(sys.stdout, ["file", "x0", "y0", "x1", "y1"], rows)
    collection.raise_problems()


def _boxes(object_size: int, image: Image, entry: Entry) -> list[list[int]]:
    return find_objects(image, object_size).tolist()
