"""Arguments and output that the commands share."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np

from core.csv_out import write_csv
from core.errors import GlintError
from core.labels import Kind
from glint.parallel import cores
from glint.reading import Collection, describe_problems


def _parse_pairs(ctx: click.Context, param: click.Parameter, pairs: Sequence[str]) -> dict:
    for pair in pairs:
        if "=" not in pair:
            raise GlintError(f"--set takes name=value, not {pair!r}.")
    parts = (pair.partition("=") for pair in pairs)
    return {name.strip().replace("-", "_").lower(): value.strip() for name, _, value in parts}


paths_argument = click.argument(
    "paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path)
)
folder_argument = click.argument(
    "folder", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
set_option = click.option(
    "--set",
    "settings",
    multiple=True,
    callback=_parse_pairs,
    metavar="NAME=VALUE",
    help="Change a setting. `glint methods` lists them.",
)
bit_depth_option = click.option(
    "--bit-depth",
    type=click.IntRange(8, 16),
    help="The camera's bits per channel, for 16-bit files that don't state it.",
)


def progress(steps: Iterable[Any], total: int, title: str) -> Iterable[Any]:
    if not sys.stderr.isatty():
        return steps
    from tqdm import tqdm

    shape = "{desc}: {percentage:3.0f}% |{bar}| {remaining} left"
    return tqdm(steps, title, total, leave=False, bar_format=shape)


def collect(paths: Sequence[Path], kind: Kind, bit_depth: int | None) -> Collection:
    return Collection(paths, kind, bit_depth, cores(), progress)


def warn_about_tables(collection: Collection) -> None:
    for line in describe_problems(collection.table_problems):
        click.echo(f"note: {line}", err=True)


def warn_if_synthetic(card: Mapping[str, Any]) -> None:
    if card.get("synthetic"):
        click.echo("note: This model was trained on synthetic data.", err=True)


def print_rows(rows: Sequence[dict[str, Any]]) -> None:
    write_csv(sys.stdout, list(rows[0]), (list(row.values()) for row in rows), np.float32)
