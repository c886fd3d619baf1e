"""A slide is a datasets.Group, a field an Original, and an object an Item with a box."""

from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse

from detection.slide_counts import SlideSettings
from webapp.datasets.models import Dataset, Group, Item, Original
from webapp.jobs.models import Job
from webapp.projects.access import Guarded
from webapp.registry.models import ModelVersion


class FieldPreview(models.Model):
    """A small display copy, so that a slide's page decodes no field."""

    field = models.OneToOneField(Original, models.CASCADE, primary_key=True, related_name="preview")
    media_type = models.CharField(max_length=20)
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"preview of field {self.field_id}"


class KeptObject(models.Model):
    """An object that a person added, or that is labelled and no longer found."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="kept")
    added_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    # Slide results count only what the finder finds, as it treats all slides alike.
    found = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"kept item {self.item_id}"


class Report(Guarded):
    """A model's result for every slide of a dataset. Later edits don't change it."""

    project_path = "dataset__project"

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="slide_reports")
    version = models.ForeignKey(ModelVersion, models.SET_NULL, null=True, related_name="+")
    model_name = models.CharField(max_length=100)
    job = models.OneToOneField(Job, models.CASCADE, related_name="slide_report")
    # The fields of SlideSettings.
    settings = models.JSONField()
    # The model was trained on synthetic data.
    synthetic = models.BooleanField()
    sensitivity = models.FloatField()
    # The number of labelled positives that the sensitivity is worth.
    positives = models.PositiveIntegerField()
    # False where the model has no held-out figures, and its desired sensitivity stands in.
    measured = models.BooleanField()
    negative_slides = models.PositiveIntegerField(default=0)
    # Slides by result.
    counts = models.JSONField(default=dict)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Slide results of {self.model_name}"

    def get_absolute_url(self) -> str:
        return reverse("slide-report", args=[self.pk])

    @property
    def slide_settings(self) -> SlideSettings:
        return SlideSettings.parse(self.settings)


class Verdict(models.Model):
    report = models.ForeignKey(Report, models.CASCADE, related_name="verdicts")
    slide = models.ForeignKey(Group, models.SET_NULL, null=True, related_name="verdicts")
    # SlideResult.row(), with the slide's known status and patient at the time.
    row = models.JSONField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.row['slide']}: {self.row['result']}"
