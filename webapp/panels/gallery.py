"""A page of panels. Its cost doesn't grow with the dataset, even when few captions match."""

from typing import NamedTuple

from webapp.datasets.items import data_url
from webapp.datasets.models import Dataset, Thumbnail
from webapp.panels.models import Panel

PAGE_SIZE = 60
# A search reads at most so many captions for one page, and offers to go on from there.
SEARCH_REACH = 20_000


class Page(NamedTuple):
    cards: list[tuple[Panel, str]]
    # The next page starts with this figure.
    following: int | None
    searched_part: bool


def page_of_panels(dataset: Dataset, start: int, words: list[str]) -> Page:
    """Panels of the figures from id `start` on. A page never ends in the middle of a figure."""
    rows = dataset.panels.filter(item__gte=start).order_by("item_id", "position")
    limit = None
    if words:
        limit = rows.values_list("item", flat=True)[SEARCH_REACH:].first()
        rows = rows.filter(item__lt=limit) if limit else rows
    for word in words:
        rows = rows.filter(caption__icontains=word)
    rows = rows.filter(item__archived=False)
    following = None
    if last := rows.values_list("item", flat=True)[PAGE_SIZE - 1 :].first():
        following = rows.filter(item__gt=last).values_list("item", flat=True).first()
        rows = rows.filter(item__lte=last)
    panels = list(rows.select_related("item", "thumbnail"))
    whole = Thumbnail.objects.in_bulk({p.item_id for p in panels if not hasattr(p, "thumbnail")})
    pictures = (getattr(panel, "thumbnail", None) or whole[panel.item_id] for panel in panels)
    urls = (data_url(bytes(picture.data), picture.media_type) for picture in pictures)
    cards = list(zip(panels, urls, strict=True))
    return Page(cards, following or limit, bool(limit and not following))
