"""The table of methods. Each module loads only when its method is used."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any, NamedTuple

from core.errors import GlintError
from core.labels import Kind
from core.method import Method


class Listed(NamedTuple):
    kind: Kind
    target: str
    description: str


# The first method of a kind is its default.
METHODS = {
    "polar-svm": Listed("objects", "detection.polar_svm:PolarSvm", "Shape, size and colour"),
    "cascade": Listed("objects", "detection.cascade:Cascade", "The paper's two stages"),
    "layout": Listed("figures", "figures.layout:Layout", "Gutters, seams, letters and caption"),
    "bow-svm": Listed("figures", "figures.bow:BowSvm", "The paper's bag of words, SVM"),
    "bow-knn": Listed("figures", "figures.bow:BowKnn", "Bag of words, nearest neighbours"),
    "lbp-svm": Listed("figures", "figures.texture:LbpSvm", "Local binary patterns, SVM"),
    "lbp-knn": Listed("figures", "figures.texture:LbpKnn", "Binary patterns, nearest neighbours"),
    "glcm-svm": Listed("figures", "figures.texture:GlcmSvm", "Grey-level co-occurrence, SVM"),
    "glcm-knn": Listed("figures", "figures.texture:GlcmKnn", "Co-occurrence, nearest neighbours"),
}


def methods_for(kind: str) -> list[str]:
    return [name for name, listed in METHODS.items() if listed.kind == kind]


def _listed(name: str) -> Listed:
    if name not in METHODS:
        raise GlintError(f"There is no method {name!r}. Methods: {', '.join(METHODS)}.")
    return METHODS[name]


def kind_of(name: str) -> Kind:
    return _listed(name).kind


def method_type(name: str) -> type[Method]:
    return resolve_name(_listed(name).target)


def make_method(name: str, settings: Mapping[str, Any]) -> Method:
    """An unfitted method, with defaults for the settings that are not given."""
    cls = method_type(name)
    return cls(cls.settings_type.parse(settings))
