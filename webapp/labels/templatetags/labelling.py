from collections.abc import Sequence
from typing import Any

from django import template
from django.http import HttpRequest
from django.urls import reverse

from webapp.datasets.items import Card
from webapp.datasets.models import Dataset
from webapp.labels.sight import visible_cards
from webapp.requests import Request

register = template.Library()


@register.simple_tag
def seen(request: Request | str, dataset: Dataset, cards: Sequence[Card]) -> list[dict[str, Any]]:
    """Every grid passes through here, so no page can forget blind mode. A report has no request."""
    if isinstance(request, HttpRequest):
        cards = visible_cards(dataset, request.user, cards)
    # Templates read dictionaries and strings fastest, and reversing a URL per card is slow.
    url = reverse("item", args=[0]).replace("/0/", "/{}/")
    return [card._asdict() | {"id": str(card.id), "url": url.format(card.id)} for card in cards]
