"""What the pages of experiments share."""

from typing import Any

from glint.evaluation import PAPER_SOURCE
from webapp.datasets.models import Dataset
from webapp.experiments.forms import NotesForm
from webapp.experiments.models import Experiment, Result
from webapp.experiments.review import Review
from webapp.experiments.since import labels_since
from webapp.projects.access import Role, fetch_in_sight
from webapp.requests import Request, whole_number


def open_dataset(request: Request, pk: int, role: Role = Role.VIEWER) -> Dataset:
    """Results give labels and predictions away, so each of these checks for a blind dataset."""
    return fetch_in_sight(Dataset, request.user, pk, role)


def open_experiment(request: Request, pk: int, role: Role = Role.VIEWER) -> Experiment:
    return fetch_in_sight(Experiment, request.user, pk, role)


def open_result(request: Request, pk: int, role: Role = Role.VIEWER) -> Result:
    result = fetch_in_sight(Result, request.user, pk, role)
    result.experiment.require_done()
    return result


def review_of(request: Request, result: Result) -> Review:
    return Review(result, whole_number(request.GET, "point", result.own_point))


def within(dataset: Dataset) -> dict[str, Any]:
    return {
        "project": dataset.project,
        "dataset": dataset,
        "section": "experiments",
        "paper_source": PAPER_SOURCE,
    }


def about(experiment: Experiment) -> dict[str, Any]:
    """The context of experiments/base.html."""
    results = list(experiment.results.only("experiment", "title"))
    return within(experiment.dataset) | {
        "experiment": experiment,
        "results": results,
        "several": len(results) > 1,
        "since": experiment.snapshot and labels_since(experiment.snapshot),
        "notes_form": NotesForm(initial={"name": experiment.name, "notes": experiment.notes}),
    }
