"""Glint as a library: `glint.load_model("starter").predict("my-figures/")`."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from glint.model import Model, load_model

__all__ = ["Model", "load_model"]


def __getattr__(name: str) -> Any:
    # Imported late, so that the command line can limit threads before NumPy loads.
    if name not in __all__:
        raise AttributeError(name)
    from glint import model

    return getattr(model, name)
