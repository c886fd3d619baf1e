"""The model file: plain arrays and JSON in a safetensors container. Loading runs no code."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError, safe_open

from core.errors import GlintError
from core.method import State

FORMAT_VERSION = 1
MAX_MODEL_BYTES = 500 * 2**20


def encode(description: dict[str, Any], state: State) -> bytes:
    arrays = {name: np.require(array, requirements="C") for name, array in state.items()}
    header = json.dumps({"format": FORMAT_VERSION, **description}, allow_nan=False)
    return safetensors.numpy.save(arrays, {"glint": header})


def read(path: Path) -> tuple[dict[str, Any], State]:
    if path.stat().st_size > MAX_MODEL_BYTES:
        raise GlintError(f"A model file may have {MAX_MODEL_BYTES // 2**20} MB at most.")
    try:
        with safe_open(path, "numpy") as file:
            description = json.loads(file.metadata()["glint"])
            if description["format"] > FORMAT_VERSION:
                raise GlintError(
                    f"This model file has format {description['format']}, and this Glint reads "
                    f"up to format {FORMAT_VERSION}. Upgrade Glint."
                )
            return description, {name: file.get_tensor(name) for name in file.offset_keys()}
    except (SafetensorError, KeyError, TypeError, ValueError, RecursionError):
        raise GlintError("This is not a Glint model file, or it is damaged.") from None
