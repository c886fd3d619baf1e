"""Grow a dataset by copying its rows inside the database. Runs in `glint manage shell`."""

from django.db import connection, transaction
from django.db.models import Count, Max

from webapp.datasets.models import Dataset, Group, Item, Thumbnail
from webapp.labels.models import LabelEvent
from webapp.registry.models import Prediction


@transaction.atomic
def multiply(dataset_id, originals, copies):
    """Copy the first `originals` items, each time onto slides of their own, once per number in
    `copies`. The copies share the originals' files. The dataset must be the newest one."""
    dataset = Dataset.objects.get(pk=dataset_id)
    first = dataset.items.earliest("pk").pk
    slides = list(dataset.groups.exclude(name__contains=" copy ").order_by("pk"))
    chosen = f"BETWEEN {first} AND {first + originals - 1}"
    for copy in copies:
        made = Group.objects.bulk_create(
            Group(dataset=dataset, name=f"{slide.name} copy {copy}") for slide in slides
        )
        shift = Item.objects.aggregate(last=Max("pk"))["last"] + 1 - first
        _copy(
            Item,
            f"id {chosen}",
            id=f"id + {shift}",
            identity=f"identity || '-{copy}'",
            name=f"'{copy}/' || name",
            group_id=f"group_id + {made[0].pk - slides[0].pk}",
        )
        for model in (Thumbnail, LabelEvent, Prediction):
            _copy(model, f"item_id {chosen}", item_id=f"item_id + {shift}")
    dataset.counts = dict(dataset.live_items.values_list("label").annotate(n=Count("pk")))
    dataset.save(update_fields=["counts"])
    for run in dataset.runs.all():
        run.counts = dict(run.predictions.values_list("label").annotate(n=Count("pk")))
        run.save(update_fields=["counts"])


def _copy(model, condition, **changed):
    names = [field.column for field in model._meta.concrete_fields]
    columns = {
        name: changed.get(name, f'"{name}"') for name in names if name in changed or name != "id"
    }
    table, targets = model._meta.db_table, ", ".join(f'"{name}"' for name in columns)
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} ({targets}) "
            f"SELECT {', '.join(columns.values())} FROM {table} WHERE {condition}"
        )
