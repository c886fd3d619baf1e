from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse

from webapp.datasets.models import Dataset
from webapp.jobs.models import Job
from webapp.projects.access import Guarded


class Import(Guarded):
    """Files that arrived together, and the report on them. It has no job while they upload."""

    project_path = "dataset__project"

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="imports")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    job = models.OneToOneField(Job, models.CASCADE, null=True, related_name="upload")
    # The images are whole microscope fields, not thumbnails.
    as_fields = models.BooleanField(default=False)
    # Numbers of things by what became of them, such as {"items added": 3}.
    tally = models.JSONField(default=dict)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Import {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("import", args=[self.pk])

    @property
    def scratch_name(self) -> str:
        return f"import-{self.pk}"

    @property
    def summary(self) -> str:
        parts = [f"{what.capitalize()}: {count:,}" for what, count in self.tally.items() if count]
        return ". ".join(parts) or "Nothing was added"


class ImportProblem(models.Model):
    upload = models.ForeignKey(Import, models.CASCADE, related_name="problems")
    file = models.TextField()
    message = models.TextField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.file}: {self.message}"
