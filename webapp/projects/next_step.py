"""The most useful thing for someone to do next in a project."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.contrib.auth.models import User
from django.urls import reverse

from core.labels import POSITIVE_LABELS
from webapp.datasets.models import DISPUTED, Dataset
from webapp.experiments.models import Experiment
from webapp.jobs.models import Status
from webapp.projects.access import Role, role_of
from webapp.projects.models import Project
from webapp.registry.models import STARTER_NUMBER
from webapp.snapshots.models import LABEL_CODES

# Labels of each class from which a first experiment says something.
ENOUGH_TO_TEST = 10


class Step(NamedTuple):
    text: str
    button: str = ""
    url: str = ""


def next_step(project: Project, datasets: Sequence[Dataset], user: User) -> Step:
    return next(_steps(project, datasets, user))


def _steps(project: Project, datasets: Sequence[Dataset], user: User) -> Iterator[Step]:
    """Most pressing first."""
    role = role_of(user, project)
    visible = [dataset for dataset in datasets if not dataset.blinds(user)]
    experiments = Experiment.objects.filter(dataset__in=visible, archived=False)
    latest = experiments.filter(job__status=Status.DONE).first()
    if role == Role.MANAGER:
        yield from _setting_up(project, datasets)
        tried = set(experiments.order_by().values_list("dataset_id", flat=True).distinct())
        for dataset in datasets:
            if dataset.pk not in tried and _can_be_tested(dataset):
                text = f"{dataset} has enough labels to see how well a method does on it."
                yield Step(text, "Run an experiment", reverse("experiment-new", args=[dataset.pk]))
        if latest and not project.model_versions.exclude(number=STARTER_NUMBER).exists():
            text = f"Review “{latest}”, choose an operating point, and train a model there."
            yield Step(text, "Open the experiment", latest.get_absolute_url())
    if role >= Role.LABELLER:
        yield from _labelling(datasets, user)
    if role == Role.MANAGER and project.memberships.count() < 2:
        text = "A second labeller shows how far the labels can be trusted."
        yield Step(text, "Invite a colleague", reverse("members", args=[project.pk]))
    if latest:
        text = f"The latest experiment is “{latest}”."
        yield Step(text, "See its results", latest.get_absolute_url())
    for dataset in datasets:
        if dataset.item_count:
            text = f"Look through the {dataset.kind} of {dataset}."
            yield Step(text, "Open the gallery", dataset.get_absolute_url())
    yield Step("There are no images yet. A manager of this project imports them.")


def _setting_up(project: Project, datasets: Sequence[Dataset]) -> Iterator[Step]:
    if not datasets:
        text = "A dataset holds dark-field images or article figures. Begin with one."
        yield Step(text, "Create a dataset", reverse("dataset-new", args=[project.pk]))
    for dataset in datasets:
        if not dataset.item_count:
            url = reverse("imports", args=[dataset.pk])
            yield Step(f"{dataset} is still empty.", "Import files", url)
        if disputed := dataset.counts.get(DISPUTED):
            text = f"Labellers disagree on {_some(disputed, dataset)}."
            yield Step(text, "Settle disagreements", reverse("disagreements", args=[dataset.pk]))


def _labelling(datasets: Sequence[Dataset], user: User) -> Iterator[Step]:
    for dataset in datasets:
        if dataset.blinds(user) and dataset.item_count:
            text = f"{dataset} is labelled blind: you see only your own labels."
            yield Step(text, "Label", _unlabelled(dataset))
        elif left := dataset.counts.get(""):
            text = f"There is no label yet on {_some(left, dataset)}."
            yield Step(text, "Label", _unlabelled(dataset))


def _can_be_tested(dataset: Dataset) -> bool:
    positive = sum(dataset.counts.get(label, 0) for label in POSITIVE_LABELS)
    labelled = sum(dataset.counts.get(label, 0) for label in LABEL_CODES)
    return min(positive, labelled - positive) >= ENOUGH_TO_TEST


def _some(count: int, dataset: Dataset) -> str:
    return f"{count:,} of the {dataset.kind} in {dataset}"


def _unlabelled(dataset: Dataset) -> str:
    return f"{reverse('gallery', args=[dataset.pk])}?label=none"
