import sys
from pathlib import Path

import click
import numpy as np

from core.csv_out import write_csv
from glint.commands import common
from glint.methods import kind_of, make_method, method_type


@click.command()
@click.argument("method")
@common.paths_argument
@common.set_option
@common.bit_depth_option
def features(method: str, paths: tuple[Path, ...], settings: dict, bit_depth: int | None) -> None:
    """Print METHOD's features of each image, as CSV."""
    made = make_method(method, method_type(method).table_changes | settings)
    collection = common.collect(paths, kind_of(method), bit_depth)
    (samples,) = collection.features([made.extractor]).values()
    names, table = made.feature_table(samples.features)
    rows = zip(collection.entries, table.astype(np.float32, copy=False), strict=True)
    write_csv(sys.stdout, ["file", *names], ([entry.name, *values] for entry, values in rows))
    collection.raise_problems()
