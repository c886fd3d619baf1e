"""A result slide by slide, or article by article."""

from collections.abc import Iterator

import numpy as np

from core.metrics import CELLS, RATES
from webapp.batches import batches
from webapp.datasets.models import Group
from webapp.experiments.review import Review

COLUMNS = ("items", "errors", *RATES, *CELLS)
# A page's columns: key, title and the order that puts the worst first.
SHOWN = [
    ("items", "Tested", "descending"),
    ("errors", "Errors", "descending"),
    ("fn", "Missed", "descending"),
    ("fp", "False positives", "descending"),
    *((name, name.capitalize(), "ascending") for name in RATES),
]


class ByGroup:
    """A row per slide or article. Counts are of items, as in the confusion matrix."""

    def __init__(self, review: Review, sort: str = "errors") -> None:
        self.word, table = review.dataset.group_word, review.digest["groups"]
        (self.owners, items), cells = table[:, :2].T.astype(int), table[:, 2:]
        self.columns = dict(zip(CELLS, cells.T, strict=True))
        self.columns |= {"items": items, "errors": cells[:, 1] + cells[:, 2]}
        with np.errstate(invalid="ignore"):
            for name, (hits, trials) in RATES.items():
                self.columns[name] = cells[:, hits].sum(1) / cells[:, trials].sum(1)
        # The worst come first: low rates, or high counts.
        key = self.columns[sort] if sort in RATES else -self.columns[sort]
        self.order = np.argsort(key, kind="stable")

    def __len__(self) -> int:
        return len(self.order)

    def rows(self, start: int = 0, stop: int | None = None) -> Iterator[dict]:
        """A rate is None where the group has no item of that class."""
        for batch in batches(self.order[start:stop].tolist()):
            owners = self.owners[batch].tolist()
            names = dict(Group.objects.filter(pk__in=owners).values_list("pk", "name"))
            for place, owner in zip(batch, owners, strict=True):
                values = {name: self.columns[name][place].item() for name in COLUMNS}
                name = names.get(owner, "(purged)") if owner else f"(no {self.word})"
                yield {"name": name} | {
                    column: None if np.isnan(value) else round(value, 4)
                    for column, value in values.items()
                }
