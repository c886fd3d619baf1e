"""The demo project: synthetic data of each kind, with an experiment on each."""

from django.db import transaction

from webapp.datasets.models import Dataset
from webapp.datasets.services import create_dataset
from webapp.jobs.services import submit
from webapp.projects.services import create_project

DESCRIPTION = "Synthetic data, drawn by Glint. Results on it say nothing about real samples."


@transaction.atomic
def add_demo() -> None:
    """Workers draw the data, so the portal is ready at once."""
    if Dataset.objects.filter(synthetic=True).exists():
        return
    project = create_project("Demo", None, DESCRIPTION)
    for name, kind in (("Synthetic objects", "objects"), ("Synthetic figures", "figures")):
        dataset = create_dataset(project, name, kind, synthetic=True)
        submit("demo", f"Draw {name.lower()}", dataset, None, {})
