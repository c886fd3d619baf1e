from typing import Any

from django.db import IntegrityError, transaction

from core.errors import GlintError
from webapp.datasets.models import Dataset
from webapp.projects.models import Project
from webapp.registry.models import STARTER_NUMBER


def create_dataset(project: Project, name: str, kind: str, **options: Any) -> Dataset:
    """A new figure dataset is scored by the starter model, so it has verdicts before any label."""
    starter = project.model_versions.filter(number=STARTER_NUMBER, kind=kind).first()
    try:
        with transaction.atomic():
            return project.datasets.create(name=name, kind=kind, default_model=starter, **options)
    except IntegrityError:
        raise GlintError(f"This project already has a dataset named {name}.") from None
