from django.db import models
from django.urls import reverse

from webapp import store
from webapp.datasets.models import Dataset
from webapp.exports.formats import FORMATS
from webapp.jobs.models import Job
from webapp.projects.access import Guarded


class Export(Guarded):
    """A dataset written out in one format. It has no file until its job is done."""

    project_path = "dataset__project"

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="exports")
    job = models.OneToOneField(Job, models.CASCADE, related_name="export")
    format = models.CharField(max_length=40)
    file = store.StoredFileField()
    size = models.PositiveBigIntegerField(default=0)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.file_name

    def get_absolute_url(self) -> str:
        return reverse("export-file", args=[self.pk])

    @property
    def file_name(self) -> str:
        name = f"{self.dataset.name} {self.format} {self.job.created:%Y-%m-%d}"
        return name.replace("/", "-").lstrip(".") + FORMATS[self.format].suffix
