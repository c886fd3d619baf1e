"""A page of panels. Its cost doesn't grow with the dataset, even when few captions match."""

from django.db.models import Q

from webapp.datasets.items import data_url
from webapp.datasets.models import Dataset, Thumbnail
from webapp.keyset import Order, Page
from webapp.panels.models import Panel

PAGE_SIZE = 60
BY_FIGURE = Order("By figure", tie="item_id")


def page_of_panels(
    dataset: Dataset, words: list[str], after: str = "", before: str = ""
) -> tuple[Page, list[tuple[Panel, str]]]:
    """Panels with their pictures. A page never ends in the middle of a figure."""
    rows = dataset.panels.filter(item__archived=False)
    sought = Q(*(Q(caption__icontains=word) for word in words))
    page = BY_FIGURE.page(rows, PAGE_SIZE, after, before, sought)
    if page.after and not rows.filter(item__gt=page.after).exists():
        page = page._replace(after="")
    shown = rows.filter(sought, item__in=page.ids).order_by("item_id", "position")
    panels = list(shown.select_related("item", "thumbnail"))
    whole = Thumbnail.objects.in_bulk({p.item_id for p in panels if not hasattr(p, "thumbnail")})
    pictures = (getattr(panel, "thumbnail", None) or whole[panel.item_id] for panel in panels)
    urls = (data_url(bytes(picture.data), picture.media_type) for picture in pictures)
    return page, list(zip(panels, urls, strict=True))
