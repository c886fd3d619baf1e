from django.contrib.auth.models import User
from django.db import models

from webapp import store
from webapp.datasets.models import Dataset, Item
from webapp.projects.access import Guarded


class Source(models.TextChoices):
    PERSON = "person", "labelled"
    QUEUE = "queue", "labelled in a model's queue"
    SETTLED = "settled", "settled by a manager"
    IMPORT = "import", "imported"
    MODEL = "model", "accepted from a model"


class Action(Guarded):
    """One person giving one label (or "" to withdraw theirs) to any number of items."""

    project_path = "dataset__project"

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="actions")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    label = models.CharField(max_length=12, blank=True)
    source = models.CharField(max_length=12, choices=Source)
    item_count = models.PositiveIntegerField()
    # The model whose predictions were accepted.
    version = models.ForeignKey(
        "registry.ModelVersion", models.SET_NULL, null=True, related_name="+"
    )
    # The sender's name for its request, so that one sent twice counts once.
    key = models.CharField(max_length=64, blank=True, db_index=True)
    created = models.DateTimeField(auto_now_add=True)
    undone = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.label} on {self.item_count} items"


class LabelEvent(models.Model):
    """Never changed or deleted, short of purging its item."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="events")
    action = models.ForeignKey(Action, models.CASCADE, related_name="events")

    def __str__(self) -> str:
        return f"action {self.action_id} on item {self.item_id}"


class Opinion(models.Model):
    """A person's own latest label on an item. It follows from the events, and outlasts a ruling."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="+", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="opinions", db_index=False)
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    label = models.CharField(max_length=12)

    class Meta:
        constraints = [models.UniqueConstraint("item", "author", name="one_opinion")]
        indexes = [
            models.Index(fields=["dataset", "author", "item"], name="opinion_author"),
            models.Index(fields=["dataset", "author", "label", "item"], name="opinion_label"),
        ]

    def __str__(self) -> str:
        return f"{self.label} on item {self.item_id}"


class Likeness(Guarded):
    """A few numbers per item, which lie close together for items that look alike."""

    project_path = "dataset__project"

    dataset = models.OneToOneField(Dataset, models.CASCADE, related_name="likeness")
    # The arrays "ids", ascending, and "points".
    file = store.StoredFileField()
    # Items with a higher id arrived later.
    last_item = models.PositiveBigIntegerField()

    def __str__(self) -> str:
        return f"likeness in dataset {self.dataset_id}"
