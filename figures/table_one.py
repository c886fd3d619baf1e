"""Table I of Zare and Müller: its twelve rows, and its five 70/30 splits."""

from typing import NamedTuple

from core.method import Changes
from core.splits import SplitSettings


class Row(NamedTuple):
    method: str
    settings: Changes
    # From 0 to 1, as the paper measured it on ImageCLEF 2015 with plain random splits.
    paper_accuracy: float


ROWS = [
    Row("glcm-svm", {}, 0.845),
    Row("glcm-knn", {}, 0.820),
    Row("lbp-svm", {}, 0.897),
    Row("lbp-knn", {}, 0.875),
    Row("bow-svm", {"vocabulary": 200}, 0.915),
    Row("bow-knn", {"vocabulary": 200}, 0.892),
    Row("bow-svm", {"vocabulary": 300}, 0.935),
    Row("bow-knn", {"vocabulary": 300}, 0.917),
    Row("bow-svm", {"vocabulary": 400}, 0.925),
    Row("bow-knn", {"vocabulary": 400}, 0.921),
    Row("bow-svm", {"vocabulary": 500}, 0.916),
    Row("bow-knn", {"vocabulary": 500}, 0.915),
]

SPLITS = SplitSettings.parse({"scheme": "holdout", "repeats": 5})
