from collections.abc import Mapping
from pathlib import Path

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import models
from django.db.models import Q
from django.urls import reverse

from core.images import Image, read_image
from core.labels import LABELS
from webapp import store
from webapp.projects.access import Guarded, Person, Role, role_of
from webapp.projects.models import Project

# The current label of an item whose labellers differ.
DISPUTED = "disputed"


class Dataset(Guarded):
    """Save it with `update_fields`: `counts` changes under any copy that you hold."""

    class Kind(models.TextChoices):
        OBJECTS = "objects", "Dark-field microscopy"
        FIGURES = "figures", "Article figures"

    project = models.ForeignKey(Project, models.CASCADE, related_name="datasets")
    name = models.CharField(max_length=100)
    kind = models.CharField(max_length=10, choices=Kind)
    synthetic = models.BooleanField(default=False)
    bit_depth = models.PositiveSmallIntegerField(null=True, blank=True)
    object_size = models.PositiveSmallIntegerField(null=True, blank=True)
    # Labellers see neither each other's labels nor predictions.
    blind = models.BooleanField(default=False)
    default_model = models.ForeignKey(
        "registry.ModelVersion", models.SET_NULL, null=True, blank=True, related_name="default_for"
    )
    # Items that are not archived, by current label ("" for none). Counting a million is slow.
    counts = models.JSONField(default=dict)
    archived = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint("project", "name", name="one_dataset_per_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("gallery", args=[self.pk])

    @property
    def labels(self) -> tuple[str, ...]:
        return LABELS[self.kind]

    @property
    def group_word(self) -> str:
        return "slide" if self.kind == self.Kind.OBJECTS else "article"

    @property
    def item_count(self) -> int:
        return sum(self.counts.values())

    @property
    def live_items(self) -> models.QuerySet["Item"]:
        return Item.objects.filter(dataset=self, archived=False)

    def blinds(self, user: Person) -> bool:
        """Whether to hide other people's labels, and all predictions, from this user."""
        return self.blind and role_of(user, self.project) < Role.MANAGER

    def require_sight(self, user: Person) -> None:
        """For what can't be shown without giving labels or predictions away."""
        if self.blinds(user):
            raise PermissionDenied("While this dataset is labelled blind, only managers see this.")

    def lock(self) -> None:
        """Every transaction that adds or changes items starts here, so they never interleave."""
        rows = Dataset.objects.select_for_update(no_key=True).filter(pk=self.pk)
        self.counts = rows.values_list("counts", flat=True).get()

    def adjust_counts(self, changes: Mapping[str, int]) -> None:
        """Call it after `lock`."""
        if any(changes.values()):
            for label, change in changes.items():
                self.counts[label] = self.counts.get(label, 0) + change
            self.save(update_fields=["counts"])

    def file_path(self, sha: str) -> Path:
        return store.path(self.project_id, sha)

    def read_image(self, sha: str) -> Image:
        return read_image(self.file_path(sha), self.bit_depth)


class Group(Guarded):
    """The slide or article that items came from."""

    project_path = "dataset__project"

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="groups")
    name = models.CharField(max_length=300)
    # Slides
    patient = models.CharField(max_length=300, blank=True)
    status = models.CharField(
        max_length=10, blank=True, choices=[("positive", "positive"), ("negative", "negative")]
    )
    red_cells = models.PositiveBigIntegerField(null=True, blank=True)
    volume_ul = models.FloatField(null=True, blank=True)
    # Articles
    title = models.TextField(blank=True)
    doi = models.TextField(blank=True)
    licence = models.TextField(blank=True)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint("dataset", "name", name="one_group_per_name")]

    def __str__(self) -> str:
        return self.name


class Original(Guarded):
    """An imported file that items are taken from: a whole field, a PDF or an article's XML."""

    project_path = "dataset__project"

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="originals")
    group = models.ForeignKey(Group, models.CASCADE, null=True, related_name="originals")
    identity = models.CharField(max_length=64)
    name = models.TextField()
    file = store.StoredFileField()
    width = models.PositiveIntegerField(null=True)
    height = models.PositiveIntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("dataset", "identity", name="one_original")]

    def __str__(self) -> str:
        return self.name


LIVE = Q(archived=False)


def _gallery_index(name: str, *fields: str, where: Q = LIVE) -> models.Index:
    return models.Index(fields=["dataset", *fields, "id"], condition=where, name=f"item_{name}")


class Item(Guarded):
    """An object or a figure: what gets a label."""

    project_path = "dataset__project"

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="items", db_index=False)
    group = models.ForeignKey(Group, models.CASCADE, null=True, related_name="items")
    original = models.ForeignKey(Original, models.CASCADE, null=True, related_name="items")
    # What makes two imports the same item; see datasets.items.identity.
    identity = models.CharField(max_length=64)
    name = models.TextField()
    file = store.StoredFileField()
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    fingerprint = models.BinaryField()
    # x0, y0, x1, y1 in its field
    box = models.JSONField(null=True)
    caption = models.TextField(blank=True)
    number = models.CharField(max_length=100, blank=True)
    page = models.PositiveIntegerField(null=True)
    archived = models.BooleanField(default=False)

    # These follow from the label events; labels.services keeps them current.
    label = models.CharField(max_length=12, blank=True)
    label_source = models.CharField(max_length=12, blank=True)
    # The last person to give an opinion on it, and whether someone else has given one too.
    labeller = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    cross_checked = models.BooleanField(default=False)

    # The latest prediction, copied here so that galleries filter and sort on one table.
    predicted = models.CharField(max_length=12, blank=True)
    score = models.FloatField(null=True)
    uncertainty = models.FloatField(null=True)
    flags = models.CharField(max_length=100, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("dataset", "identity", name="one_item")]
        # SQLite without statistics picks well only among indexes that fit a query exactly.
        indexes = [
            _gallery_index("order"),
            _gallery_index("label", "label"),
            _gallery_index("labeller", "labeller"),
            _gallery_index("group", "group"),
            _gallery_index("flags", "flags"),
            _gallery_index("predicted", "predicted"),
            _gallery_index("score", "score"),
            _gallery_index("label_score", "label", "score"),
            _gallery_index("predicted_score", "predicted", "score"),
            _gallery_index("label_predicted_score", "label", "predicted", "score"),
            _gallery_index("uncertainty", "uncertainty"),
            _gallery_index("label_uncertainty", "label", "uncertainty"),
            _gallery_index("accepted", where=LIVE & Q(label_source="model")),
            _gallery_index("cross_checked", where=LIVE & Q(cross_checked=True)),
            _gallery_index("archived", where=Q(archived=True)),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("item", args=[self.pk])

    def read_image(self) -> Image:
        return self.dataset.read_image(self.file)


class Thumbnail(models.Model):
    """A display copy. Galleries embed these, which spares a request per picture."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True)
    media_type = models.CharField(max_length=20)
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"thumbnail of item {self.item_id}"


class CachedFeatures(models.Model):
    """One extractor's array for one image. Safe to delete; backups leave it out."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    extractor = models.CharField(max_length=16)
    image = models.CharField(max_length=64)
    dtype = models.CharField(max_length=10)
    shape = models.CharField(max_length=40)
    data = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint("project", "extractor", "image", name="one_cached_array")
        ]

    def __str__(self) -> str:
        return f"{self.extractor} of {self.image}"
