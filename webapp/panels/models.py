from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse

from webapp.datasets.models import Dataset, Group, Item
from webapp.jobs.models import Job
from webapp.projects.access import Guarded
from webapp.registry.models import ModelVersion


class Origin(models.TextChoices):
    """Where boxes came from. All but the splitter's count as truth."""

    SPLITTER = "splitter", "found by the splitter"
    PERSON = "person", "corrected or confirmed"
    IMPORT = "import", "imported with the figure"


class Article(models.Model):
    """What recognises an article when it arrives again. Its group holds what people see."""

    group = models.OneToOneField(Group, models.CASCADE, primary_key=True)
    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=220)
    # Joins a PDF that prints no DOI to its XML. Empty for a title too short to tell by.
    title_key = models.CharField(max_length=80, blank=True)
    # From the XML, by figure number, also for figures whose picture has yet to arrive.
    captions = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint("dataset", "key", name="one_article_per_key")]
        indexes = [models.Index(fields=["dataset", "title_key"], name="article_title")]

    def __str__(self) -> str:
        return self.key


class Split(models.Model):
    """The state of a figure's panels."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True)
    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="splits", db_index=False)
    origin = models.CharField(max_length=10, choices=Origin)
    # A digest of all that the panels follow from. They are out of date once it differs.
    basis = models.CharField(max_length=32)
    # Counts the saves, so that one computed from an older state is noticed.
    serial = models.PositiveIntegerField()

    class Meta:
        indexes = [models.Index(fields=["dataset", "origin", "item"], name="split_origin")]

    def __str__(self) -> str:
        return f"panels of item {self.item_id}"


class Panel(models.Model):
    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="panels", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="panels")
    # From 1, in reading order.
    position = models.PositiveSmallIntegerField()
    # x0, y0, x1, y1
    box = models.JSONField()
    letter = models.CharField(max_length=10, blank=True)
    caption = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("dataset", "item", "position", name="panel_order")]

    def __str__(self) -> str:
        return f"panel {self.position} of item {self.item_id}"


class PanelThumbnail(models.Model):
    """A panel that is its whole figure has none, and shows the figure's."""

    panel = models.OneToOneField(Panel, models.CASCADE, primary_key=True, related_name="thumbnail")
    media_type = models.CharField(max_length=20)
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"thumbnail of panel {self.panel_id}"


class Revision(Guarded):
    """A figure's boxes after one change. Never changed or deleted, short of purging the figure."""

    project_path = "item__dataset__project"

    item = models.ForeignKey(Item, models.CASCADE, related_name="panel_revisions")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    origin = models.CharField(max_length=10, choices=Origin)
    summary = models.CharField(max_length=60)
    boxes = models.JSONField()
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.summary


class Trial(Guarded):
    """An experiment that scores the splitter against true boxes."""

    project_path = "dataset__project"

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="panel_trials")
    job = models.OneToOneField(Job, models.CASCADE, related_name="panel_trial")
    version = models.ForeignKey(ModelVersion, models.SET_NULL, null=True, related_name="+")
    # A row of scores for each origin of truth, once the job is done.
    summary = models.JSONField(default=list)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Splitter experiment {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("panel-trial", args=[self.pk])


class Case(models.Model):
    """One figure of a trial, with the boxes as they were then."""

    trial = models.ForeignKey(Trial, models.CASCADE, related_name="cases", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="+")
    origin = models.CharField(max_length=10, choices=Origin)
    judged_single = models.BooleanField()
    found = models.JSONField()
    true = models.JSONField()
    imageclef = models.FloatField()
    iou = models.FloatField()

    class Meta:
        ordering = ["iou", "imageclef", "item_id"]
        indexes = [models.Index(fields=["trial", "iou", "imageclef", "item"], name="case_worst")]

    def __str__(self) -> str:
        return f"item {self.item_id} in trial {self.trial_id}"
