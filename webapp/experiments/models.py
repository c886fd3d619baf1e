from functools import cached_property

from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse

from core.errors import GlintError
from core.held_out import HeldOut
from core.metrics import Estimate
from glint import evaluation
from webapp import store
from webapp.datasets.models import Dataset
from webapp.jobs.models import Job, Status
from webapp.projects.access import Guarded
from webapp.snapshots.models import Frozen, Snapshot

WORTHWHILE_GAIN = 0.02


class Experiment(Guarded):
    """Methods and settings, scored on held-out parts of a snapshot."""

    project_path = "dataset__project"

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="experiments")
    snapshot = models.ForeignKey(Snapshot, models.CASCADE, null=True, related_name="experiments")
    job = models.OneToOneField(Job, models.CASCADE, related_name="experiment")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    # Set where a finished model was tested, and nothing was trained.
    version = models.ForeignKey(
        "registry.ModelVersion", models.CASCADE, null=True, related_name="tests"
    )
    name = models.CharField(max_length=200)
    notes = models.TextField(blank=True)
    # The fields of glint.evaluation.Protocol.
    settings = models.JSONField()
    test_on_model_labels = models.BooleanField(default=False)
    # Counts by reason, then label.
    left_out = models.JSONField(default=dict)
    # Test items: "all", those whose label came through a "queue" or from a "model", and those
    # that stand "alone", with no slide or article.
    tested = models.JSONField(default=dict)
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
    def design(self) -> str:
        """How the test items were chosen, in words."""
        if self.version:
            return f"Scored by {self.version}, with no new training"
        return self.protocol.describe().replace("group", self.dataset.group_word)

    @property
    def done(self) -> bool:
        return self.job.status == Status.DONE

    def require_done(self) -> None:
        if not self.done:
            raise GlintError(f"The experiment “{self}” has not finished.")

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
    # HeldOut.sweep at that point
    curve = models.JSONField(default=list)
    file = store.StoredFileField()
    # review.digest at every point, where there are too many items to work it out on request.
    digests = store.StoredFileField()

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


class LearningCurve(Guarded):
    """A result again, trained on ever more of each split's training part."""

    project_path = "result__experiment__dataset__project"

    result = models.OneToOneField(Result, models.CASCADE, related_name="learning_curve")
    job = models.OneToOneField(Job, models.CASCADE, related_name="learning_curve")
    # Per size: the mean number of training "items", "accuracy" with its interval, and "auc".
    sizes = models.JSONField(default=list)
    # What the second half of the labels added to accuracy, with its paired interval.
    gain = models.JSONField(null=True)

    def __str__(self) -> str:
        return f"Learning curve of {self.result}"

    def get_absolute_url(self) -> str:
        return reverse("result-learning", args=[self.result_id])

    @property
    def advice(self) -> str:
        if not self.gain:
            return "Half of these labels are too few to train on, so more would very likely help."
        gain = Estimate(*self.gain)
        if gain.low > 0:
            answer = "More labels would probably help."
        elif gain.high < WORTHWHILE_GAIN:
            answer = "The curve has levelled off: more labels of this kind would add little."
        else:
            answer = "It is too close to tell whether more labels would help."
        return f"{answer} The second half of the labels changed accuracy by {gain.in_points}."
