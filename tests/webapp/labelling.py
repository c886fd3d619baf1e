"""Quick, unlabelled datasets for the tests of labelling."""

from uuid import uuid4

from tests.lab import client_for
from webapp.datasets.models import Item, Thumbnail
from webapp.datasets.services import create_dataset


def bare_dataset(project, count=12, kind="objects", name="Bare"):
    """Items without image files, and their ids."""
    dataset = create_dataset(project, name, kind, synthetic=True)
    items = Item.objects.bulk_create(
        Item(dataset=dataset, identity=uuid4().hex, name=f"folder/{k}.png", width=9, height=9)
        for k in range(count)
    )
    Thumbnail.objects.bulk_create(
        Thumbnail(item=i, media_type="image/png", data=b"") for i in items
    )
    dataset.adjust_counts({"": count})
    return dataset, [item.pk for item in items]


def send(user, dataset, **change):
    url, body = f"/datasets/{dataset.pk}/items/change/", {"key": uuid4().hex} | change
    return client_for(user).post(url, body, "application/json", HTTP_ACCEPT="application/json")


def labels(dataset):
    return list(dataset.items.order_by("pk").values_list("label", flat=True))


def counts(dataset):
    dataset.refresh_from_db()
    return {label: count for label, count in dataset.counts.items() if count}


def shown(response):
    assert response.status_code == 200
    return [card.id for card in response.context["cards"]]
