"""The parts that come ready-fitted. They have seen synthetic figures only: see tools/."""

from functools import cache
from pathlib import Path

from safetensors.numpy import load_file

from core.method import State

FOLDER = Path(__file__).parent / "fitted"


@cache
def weights(name: str) -> State:
    """The arrays of one part. Those stored at half precision are widened, for speed."""
    arrays = load_file(FOLDER / f"{name}.safetensors")
    return {key: a.astype("float32") if a.dtype == "float16" else a for key, a in arrays.items()}
