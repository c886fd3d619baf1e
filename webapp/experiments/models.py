from functools import cached_property

from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse

from core.held_out import HeldOut
from glint import evaluation
from webapp import store
from webapp.datasets.models import Dataset
from webapp.jobs.models import Job, Status
from webapp.projects.access import Guarded
from webapp.snapshots.models import Frozen, Snapshot


class Experiment(Guarded):
    """Methods and settings, scored on held-out parts of a snapshot."""

    project_path = "dataset__project"

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="experiments")
    snapshot = models.ForeignKey(Snapshot, models.CASCADE, null=True, related_name="experiments")
    job = models.OneToOneField(Job, models.CASCADE, related_name="experiment")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    name = models.CharField(max_length=200)
    notes = models.TextField(blank=True)
    # The fields of glint.evaluation.Protocol.
    settings = models.JSONField()
    test_on_model_labels = models.BooleanField(default=False)
    # Counts by reason, then label.
    left_out = models.JSONField(default=dict)
    archived = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("experiment", args=[self.pk])

    @property
    def protocol(self) -> evaluation.Protocol:
        return evaluation.Protocol.parse(self.settings)

    @property
    def done(self) -> bool:
        return self.job.status == Status.DONE

    @property
    def frozen(self) -> Frozen:
        assert self.snapshot, "The job's first stage takes the snapshot."
        return self.snapshot.frozen


class Result(Guarded):
    """One method with its settings in an experiment. The job fills in how it did."""

    project_path = "experiment__dataset__project"

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="results")
    method = models.CharField(max_length=40)
    title = models.CharField(max_length=500)
    # Complete, so that a later change of a default can't change their meaning.
    settings = models.JSONField()
    paper_accuracy = models.FloatField(null=True)

    # glint.evaluation.summarise
    summary = models.JSONField(default=dict)
    # Per operating point: its curve's title, the settings that select it, and its verdict counts.
    points = models.JSONField(default=list)
    own_point = models.PositiveSmallIntegerField(default=0)
    file = store.StoredFileField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return f"{reverse('experiment', args=[self.experiment_id])}?result={self.pk}"

    @property
    def row(self) -> evaluation.Row:
        return evaluation.Row(self.method, self.settings, self.paper_accuracy)

    @cached_property
    def held_out(self) -> HeldOut:
        return HeldOut(**store.read_arrays(self.experiment.dataset.file_path(self.file)))
