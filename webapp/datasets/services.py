from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import IntegrityError, transaction

from core.errors import GlintError
from webapp.datasets.models import Dataset
from webapp.datasets.purge import purge_has_begun
from webapp.projects.models import Project
from webapp.registry.models import STARTER_NUMBER


def create_dataset(project: Project, name: str, kind: str, **options: Any) -> Dataset:
    """A new figure dataset is scored by the starter model, so it has verdicts before any label."""
    starter = project.model_versions.filter(number=STARTER_NUMBER, kind=kind).first()
    with _unique_name(project, name):
        return project.datasets.create(name=name, kind=kind, default_model=starter, **options)


def configure(dataset: Dataset, name: str, blind: bool) -> None:
    with _unique_name(dataset.project, name):
        Dataset.objects.filter(pk=dataset.pk).update(name=name, blind=blind)


@transaction.atomic
def set_archived(dataset: Dataset, archived: bool) -> None:
    """Hide a dataset, or bring it back. Nothing in it changes, and its running jobs finish."""
    dataset.lock()
    if not archived and purge_has_begun(dataset):
        raise GlintError("This dataset's purge has begun, so it can't be restored.")
    dataset.archived = archived
    dataset.save(update_fields=["archived"])


@contextmanager
def _unique_name(project: Project, name: str) -> Iterator[None]:
    try:
        with transaction.atomic():
            yield
    except IntegrityError:
        archived = project.datasets.filter(name=name, archived=True).exists()
        which = "an archived dataset" if archived else "a dataset"
        raise GlintError(f"This project already has {which} named {name}.") from None
