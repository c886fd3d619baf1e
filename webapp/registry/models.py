from functools import lru_cache
from pathlib import Path

from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse

from core.errors import GlintError
from glint.model import Model, load_model
from webapp import store
from webapp.datasets.models import Dataset, Item
from webapp.experiments.models import Result
from webapp.jobs.models import Job
from webapp.projects.access import Guarded
from webapp.projects.models import Project
from webapp.snapshots.models import Snapshot

STARTER_NUMBER = 0


class ModelVersion(Guarded):
    """A trained method. It has no file until its job is done, and then never changes."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="model_versions")
    number = models.PositiveIntegerField()
    kind = models.CharField(max_length=10, choices=Dataset.Kind)
    method = models.CharField(max_length=40)
    settings = models.JSONField()
    # The card in the model's file.
    card = models.JSONField(default=dict)
    file = store.StoredFileField()
    snapshot = models.ForeignKey(Snapshot, models.SET_NULL, null=True, related_name="versions")
    result = models.ForeignKey(Result, models.SET_NULL, null=True, related_name="versions")
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="version")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    # The name of the file, if it was uploaded. Its card is then its maker's word alone.
    uploaded_as = models.CharField(max_length=255, blank=True)
    archived = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint("project", "number", name="one_version_per_number")]

    def __str__(self) -> str:
        """What goes beside its results, wherever they show."""
        return f"{self.name} (trained on synthetic data)" if self.synthetic else self.name

    def get_absolute_url(self) -> str:
        return reverse("model", args=[self.pk])

    @property
    def name(self) -> str:
        return "starter" if self.is_starter else f"v{self.number} {self.method}"

    @property
    def is_starter(self) -> bool:
        return self.number == STARTER_NUMBER

    @property
    def synthetic(self) -> bool:
        return bool(self.card.get("synthetic"))

    @property
    def path(self) -> Path:
        if not self.file:
            raise GlintError(f"{self} has not finished training.")
        return store.path(self.project_id, self.file)

    @property
    def remembers_training(self) -> bool:
        return len(self.load().seen) > 0

    def load(self) -> Model:
        return _load(self.path)


@lru_cache(maxsize=4)
def _load(path: Path) -> Model:
    return load_model(path)


class Promotion(Guarded):
    """A version became a dataset's default model."""

    project_path = "dataset__project"

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="promotions")
    version = models.ForeignKey(ModelVersion, models.CASCADE, related_name="promotions")
    previous = models.ForeignKey(ModelVersion, models.SET_NULL, null=True, related_name="+")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    undone = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.version} for {self.dataset}"


class Run(Guarded):
    """A model version's predictions on a dataset."""

    project_path = "dataset__project"

    version = models.ForeignKey(ModelVersion, models.CASCADE, related_name="runs")
    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="runs")
    job = models.OneToOneField(Job, models.CASCADE, related_name="run")
    # Predictions by label.
    counts = models.JSONField(default=dict)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.version} on {self.dataset}"

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.pk])


class Prediction(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="predictions", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="predictions")
    label = models.CharField(max_length=12)
    score = models.FloatField()
    flags = models.CharField(max_length=100, blank=True)
    # The method's own columns.
    details = models.JSONField(default=dict)

    class Meta:
        indexes = [models.Index(fields=["run", "label", "score", "item"])]

    def __str__(self) -> str:
        return f"{self.label} for item {self.item_id}"
