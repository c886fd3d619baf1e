"""What the gallery and the queues hand to their templates."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlencode

from django.contrib.auth.models import User

from core.errors import GlintError
from core.labels import NEGATIVE_LABEL, POSITIVE_LABEL
from webapp.datasets.items import Card
from webapp.datasets.models import DISPUTED
from webapp.keyset import Page
from webapp.labels.filters import ANY_FLAG, BLIND_SORTS, NO_LABEL, SORTS, ItemFilter
from webapp.requests import Request, whole_number

PAGE_SIZES = (50, 100, 200)
USUAL_SIZE = 100
# For a list in the order of a ranking, which no filter describes.
RANKED = {"ranked": True, "page_only": True, "queue": True}


def page_size(request: Request) -> int:
    size = whole_number(request.GET, "size", USUAL_SIZE)
    if not 0 < size <= max(PAGE_SIZES):
        raise GlintError(f"A page holds 1 to {max(PAGE_SIZES)} items.")
    return size


def requested_page(request: Request, chosen: ItemFilter) -> Page:
    after, before = request.GET.get("after", ""), request.GET.get("before", "")
    return chosen.page(page_size(request), after, before, quick=True)


def context(
    request: Request, chosen: ItemFilter, page: Page, cards: Sequence[Card]
) -> dict[str, Any]:
    whole = not (page.after or page.before)
    return {
        "project": chosen.dataset.project,
        "dataset": chosen.dataset,
        "filter": chosen,
        "matching": urlencode(chosen.params),
        "count": len(page.ids) if whole else chosen.known_count,
        "queue": chosen.model_driven,
        "page": page,
        "size": page_size(request),
        "sizes": PAGE_SIZES,
        "cards": cards,
        "can_accept": not chosen.blind and any(card.predicted for card in cards),
    }


def menus(chosen: ItemFilter, cards: Sequence[Card]) -> dict[str, Any]:
    """The choices of the gallery's filters."""
    dataset = chosen.dataset
    labels = [
        "",
        *dataset.labels,
        *[DISPUTED] * (not chosen.blind and bool(dataset.counts.get(DISPUTED))),
    ]
    sorts = {name: SORTS[name].title for name in (BLIND_SORTS if chosen.blind else SORTS)}
    found = {
        "chips": [(label, label or NO_LABEL, dataset.counts.get(label, 0)) for label in labels],
        "sorts": sorts | {"group": dataset.group_word.capitalize()},
        "narrowed": chosen.params.keys() - {"label", "sort", "q"},
    }
    if chosen.blind:
        return found
    members = User.objects.filter(memberships__project=dataset.project_id)
    people = dict(members.values_list("pk", "username")) | {chosen.user.pk: chosen.user.username}
    flags = {card.flags for card in cards} | {chosen.criteria.flag}
    return found | {
        "people": sorted(people.items(), key=lambda person: person[1].casefold()),
        "verdicts": [POSITIVE_LABEL[dataset.kind], NEGATIVE_LABEL[dataset.kind]],
        "flags": sorted(flags - {"", ANY_FLAG}),
    }
