import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import click

from core.csv_out import write_csv
from core.errors import GlintError, Problem
from core.file_names import is_image
from core.folders import list_files
from core.images import read_image
from detection.find import DEFAULT_OBJECT_SIZE, find_objects
from detection.find_boxes import checked_size
from glint.commands import common
from glint.parallel import cores, spread
from glint.reading import describe_problems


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
    search = partial(_search, checked_size(object_size), bit_depth)
    fields = {name: path for name, path in list_files(paths).items() if is_image(name)}
    if not fields:
        raise GlintError(f"There are no images in {', '.join(map(str, paths))}.")
    outcomes = spread(search, list(fields.values()), cores())
    problems = []

    def rows() -> Iterator[list[str | int]]:
        shown = common.progress(outcomes, len(fields), "Finding objects")
        for name, outcome in zip(fields, shown, strict=True):
            if isinstance(outcome, str):
                problems.append(Problem(name, outcome))
            else:
                yield from ([name, *box] for box in outcome)

    write_csv(sys.stdout, ["file", "x0", "y0", "x1", "y1"], rows())
    if problems:
        raise GlintError("\n".join(describe_problems(problems)))


def _search(object_size: int, bit_depth: int | None, path: Path) -> list[list[int]] | str:
    """The boxes, or why there are none. They don't depend on the white level, so dim 16-bit
    fields need no bit depth here."""
    try:
        return find_objects(read_image(path, bit_depth), object_size).tolist()
    except GlintError as error:
        return str(error)
