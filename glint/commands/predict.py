from pathlib import Path

import click

from glint.commands import common
from glint.model import load_model


@click.command()
@click.argument("model")
@common.paths_argument
@common.bit_depth_option
def predict(model: str, paths: tuple[Path, ...], bit_depth: int | None) -> None:
    """Print a verdict for each image, as CSV. MODEL is a file, or `starter`."""
    loaded = load_model(model)
    collection = common.collect(paths, loaded.kind, bit_depth)
    common.warn_if_synthetic(loaded.card)
    common.warn_about_tables(collection)
    common.print_rows(loaded.predict_collection(collection))
    collection.raise_problems()
