"""What the scripts that fit shipped parts have in common."""

from collections.abc import Mapping

import numpy as np
import safetensors.numpy

from core.images import Image
from figures.layout.sheet import Sheet
from figures.layout.weights import FOLDER
from tools.synthetic.page import Figure


def on_sheet(figure: Figure) -> tuple[Sheet, np.ndarray, np.ndarray]:
    """The figure's sheet, with its panels and letters in the sheet's pixels."""
    sheet = Sheet(Image(figure.grey))
    zoom = np.tile(np.divide(sheet.grey.shape, figure.grey.shape)[::-1], 2)
    return sheet, figure.panels * zoom, figure.letters * np.append(zoom, 1)


def save(name: str, arrays: Mapping[str, np.ndarray]) -> None:
    contiguous = {key: np.ascontiguousarray(array) for key, array in arrays.items()}
    (FOLDER / f"{name}.safetensors").write_bytes(safetensors.numpy.save(contiguous))
