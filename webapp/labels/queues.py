"""What to look at next, where that is a ranking and not a sort of the items' table."""

from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from core.labels import verdict_label
from webapp.datasets.items import Card, cards
from webapp.datasets.models import Dataset, Item
from webapp.experiments.models import Result
from webapp.jobs.models import Status
from webapp.keyset import Page
from webapp.labels.current import OPINION_SOURCES
from webapp.labels.models import LabelEvent, Opinion, Source

STEP = 500


def ranked_page(
    ranking: np.ndarray, keep: Callable[[list[int]], Collection[int]], size: int, start: int
) -> Page:
    """The first `size` ids from place `start` on that `keep` lets through."""
    places: list[int] = []
    for offset in range(start, len(ranking), STEP):
        ids = ranking[offset : offset + STEP].tolist()
        kept = keep(ids)
        places += [offset + k for k, pk in enumerate(ids) if pk in kept]
        if len(places) > size:
            break
    after = str(places[size]) if places[size:] else ""
    return Page(ranking[places[:size]].tolist(), after, str(start or ""))


def latest_result(dataset: Dataset) -> Result | None:
    """The method that ranked best in the latest finished experiment."""
    experiment = dataset.experiments.filter(job__status=Status.DONE, archived=False).first()
    results = experiment.results.all() if experiment else []
    return max(results, key=lambda result: result.summary.get("auc") or 0, default=None)


class Contradicted(NamedTuple):
    """Items whose out-of-fold verdict went against their label, the surest verdict first."""

    ids: np.ndarray
    labels: np.ndarray
    positive: np.ndarray
    scores: np.ndarray


@lru_cache(maxsize=4)
def _contradicted(result_id: int, file: str) -> Contradicted:
    result = Result.objects.get(pk=result_id, file=file)
    frozen, held_out, point = result.experiment.frozen, result.held_out, result.own_point
    margins = held_out.per_item(held_out.margins(point), len(frozen.ids))
    scores = held_out.per_item(held_out.scores[held_out.curves[point]], len(frozen.ids))
    # An item that was never held out has a margin of NaN, and is in neither.
    wrong = np.flatnonzero(np.where(frozen.positive, margins < 0, margins >= 0))
    wrong = wrong[np.argsort(-np.abs(margins[wrong]), kind="stable")]
    return Contradicted(
        frozen.ids[wrong], frozen.labels[wrong], frozen.positive[wrong], scores[wrong]
    )


def mislabelled(result: Result, size: int, start: int) -> tuple[Page, list[Card]]:
    """Those that nobody has looked at since, with the out-of-fold verdict on their cards."""
    experiment, found = result.experiment, _contradicted(result.pk, result.file)

    def places_of(ids: Sequence[int]) -> dict[int, int]:
        places = np.flatnonzero(np.isin(found.ids, ids))
        return dict(zip(found.ids[places].tolist(), places.tolist(), strict=True))

    def still_open(ids: list[int]) -> set[int]:
        place = places_of(ids)
        rows = Item.objects.filter(pk__in=ids).values_list("pk", "label", "archived")
        same = {pk for pk, label, gone in rows if not gone and label == found.labels[place[pk]]}
        checks = LabelEvent.objects.filter(
            item_id__in=ids,
            action__created__gt=experiment.created,
            action__source__in=[*OPINION_SOURCES, Source.SETTLED],
            action__undone=None,
        )
        return same - set(checks.values_list("item_id", flat=True))

    page = ranked_page(found.ids, still_open, size, start)
    place = places_of(page.ids)
    return page, [
        card._replace(
            predicted=verdict_label(not found.positive[place[card.id]], experiment.dataset.kind),
            score=found.scores[place[card.id]],
            flags="",
        )
        for card in cards(experiment.dataset, page.ids)
    ]


def cards_with_opinions(dataset: Dataset, ids: Sequence[int]) -> list[Card]:
    """Cards that say who gave which label."""
    said: dict[int, list[str]] = {pk: [] for pk in ids}
    rows = Opinion.objects.filter(item_id__in=ids).values_list(
        "item_id", "author__username", "label"
    )
    for pk, name, label in sorted(rows):
        said[pk].append(f"{name}: {label}")
    return [card._replace(note="\n".join(said[card.id])) for card in cards(dataset, ids)]
