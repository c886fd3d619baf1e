from collections.abc import Sequence

from django import template
from django.http import HttpRequest

from webapp.datasets.items import Card
from webapp.datasets.models import Dataset
from webapp.labels.sight import visible_cards
from webapp.requests import Request

register = template.Library()


@register.simple_tag
def seen(request: Request | str, dataset: Dataset, cards: Sequence[Card]) -> Sequence[Card]:
    """Every grid passes through here, so no page can forget blind mode. A report has no request."""
    return (
        visible_cards(dataset, request.user, cards) if isinstance(request, HttpRequest) else cards
    )
