from datetime import datetime, timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse
from django.utils import timezone

from webapp.projects.access import Guarded, Person
from webapp.projects.models import Project


class Status(models.TextChoices):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


class Lane(models.TextChoices):
    """Each lane has its own workers, so that a short job never waits behind training."""

    SHORT = "short"
    LONG = "long"


ACTIVE = (Status.WAITING, Status.RUNNING)


def beat_seconds() -> float:
    """How often workers and their chunks show that they are alive."""
    return min(2, settings.WORKER_TIMEOUT / 5)


def silence_limit() -> datetime:
    """Whoever has not been heard of since then is lost."""
    return timezone.now() - timedelta(seconds=settings.WORKER_TIMEOUT)


class Job(Guarded):
    """The truth about a piece of background work. Only workers.runner moves it forward."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    dataset = models.ForeignKey("datasets.Dataset", models.CASCADE, related_name="jobs")
    # The module of workers.kinds that does the work.
    kind = models.CharField(max_length=40)
    lane = models.CharField(max_length=10, choices=Lane)
    title = models.CharField(max_length=300)
    params = models.JSONField(default=dict)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    # The page that shows what the job made.
    result_url = models.CharField(max_length=200, blank=True)

    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    error = models.TextField(blank=True)
    stage = models.PositiveSmallIntegerField(default=0)
    stage_count = models.PositiveSmallIntegerField(default=1)
    stage_title = models.CharField(max_length=100, blank=True)
    stage_started = models.DateTimeField(null=True)
    chunk_count = models.PositiveIntegerField(default=0)
    chunks_done = models.PositiveIntegerField(default=0)
    created = models.DateTimeField(auto_now_add=True)
    finished = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.pk])

    @property
    def active(self) -> bool:
        return self.status in ACTIVE

    @property
    def progress(self) -> float:
        if self.status == Status.DONE:
            return 1
        return (self.stage + self.chunks_done / max(self.chunk_count, 1)) / self.stage_count

    @property
    def seconds_left(self) -> int | None:
        """In this stage, at its pace so far."""
        if self.status != Status.RUNNING or not self.chunks_done or not self.stage_started:
            return None
        pace = (timezone.now() - self.stage_started).total_seconds() / self.chunks_done
        return round(pace * (self.chunk_count - self.chunks_done))

    @property
    def lacks_worker(self) -> bool:
        if not self.active or Worker.alive().exists():
            return False
        # `glint ingest` works on its own job.
        return not self.chunks.filter(heartbeat__gte=silence_limit()).exists()

    @property
    def scratch_name(self) -> str:
        return f"job-{self.pk}"

    def error_for(self, user: Person) -> str:
        """The reason may name a file, and so its class folder."""
        if self.error and self.dataset.blinds(user):
            return "It failed. While this dataset is labelled blind, only managers see why."
        return self.error

    def log(self, *lines: str) -> None:
        LogLine.objects.bulk_create(LogLine(job=self, text=line) for line in lines)


class Chunk(models.Model):
    """A piece of a job's stage. The chunk without a payload plans the stage's other chunks."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="chunks")
    lane = models.CharField(max_length=10, choices=Lane)
    stage = models.PositiveSmallIntegerField()
    position = models.PositiveIntegerField(default=0)
    payload = models.JSONField(null=True)
    result = models.JSONField(null=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    # Changes with every attempt, so that a worker given up for lost can't save its result.
    claim = models.UUIDField(null=True)
    worker = models.CharField(max_length=300, blank=True)
    heartbeat = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["status", "lane", "position", "id"])]

    def __str__(self) -> str:
        return f"job {self.job_id}, stage {self.stage}, chunk {self.position}"


class LogLine(models.Model):
    job = models.ForeignKey(Job, models.CASCADE, related_name="log_lines")
    time = models.DateTimeField(auto_now_add=True)
    text = models.TextField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text


class Worker(models.Model):
    """A running `glint worker` or `glint serve`."""

    name = models.CharField(max_length=300, unique=True)
    # Chunks that it runs at once, in each lane.
    slots = models.PositiveSmallIntegerField()
    seen = models.DateTimeField()

    def __str__(self) -> str:
        return self.name

    @classmethod
    def alive(cls) -> models.QuerySet["Worker"]:
        return cls.objects.filter(seen__gte=silence_limit())
