from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db import transaction

from core.errors import GlintError
from glint.evaluation import Protocol, Row, table_one_protocol, table_one_rows
from glint.methods import kind_of
from webapp.datasets.models import Dataset
from webapp.experiments.models import Experiment, LearningCurve, Result
from webapp.jobs import services as jobs
from webapp.jobs.models import Lane
from webapp.snapshots.models import Snapshot

MAX_ROWS = 30


def start_experiment(
    dataset: Dataset,
    rows: Sequence[Row],
    protocol: Protocol,
    author: User | None,
    name: str = "",
    snapshot: Snapshot | None = None,
    test_on_model_labels: bool = False,
) -> Experiment:
    """Without a snapshot, the job takes one of the current labels."""
    if not 1 <= len(rows) <= MAX_ROWS:
        raise GlintError(f"An experiment takes 1 to {MAX_ROWS} methods.")
    if snapshot and snapshot.dataset_id != dataset.pk:
        raise GlintError("That snapshot is of another dataset.")
    for row in rows:
        check_kind(row.name, dataset)
    results = [
        Result(
            method=row.name,
            title=row.title,
            settings=row.method.settings.model_dump(),
            paper_accuracy=row.paper_accuracy,
        )
        for row in rows
    ]
    name = (name or ", ".join(dict.fromkeys(row.name for row in rows)))[:200]
    request = {
        "rows": [[result.method, result.settings] for result in results],
        "protocol": protocol.model_dump(),
        "snapshot": snapshot and snapshot.pk,
        "test_on_model_labels": test_on_model_labels,
    }
    with transaction.atomic():
        title = f"Experiment: {name}"
        job, new = jobs.submit("experiment", title, dataset, author, request, Lane.LONG)
        if not new:
            return job.experiment
        experiment = Experiment.objects.create(
            dataset=dataset,
            snapshot=snapshot,
            job=job,
            author=author,
            name=name,
            settings=protocol.model_dump(),
            test_on_model_labels=test_on_model_labels,
        )
        for result in results:
            result.experiment = experiment
        Result.objects.bulk_create(results)
        jobs.show_result_at(job, experiment.get_absolute_url())
    return experiment


def start_table_one(dataset: Dataset, by_article: bool, author: User | None) -> Experiment:
    """The figure paper's whole study, split by article or, as the paper did, at random."""
    protocol = table_one_protocol().changed({"by_group": by_article})
    name = f"Table I, split {'by article' if by_article else 'at random'}"
    return start_experiment(dataset, table_one_rows(), protocol, author, name)


@transaction.atomic
def start_learning_curve(result: Result, author: User | None) -> LearningCurve:
    experiment = result.experiment
    experiment.require_done()
    if experiment.version_id:
        raise GlintError("A test of a finished model trains nothing, so it has no learning curve.")
    experiment.dataset.lock()
    if known := LearningCurve.objects.filter(result=result).first():
        return known
    title, request = f"Learning curve: {result}", {"result": result.pk}
    job, _ = jobs.submit("learning_curve", title, experiment.dataset, author, request, Lane.LONG)
    curve = LearningCurve.objects.create(result=result, job=job)
    jobs.show_result_at(job, curve.get_absolute_url())
    return curve


def annotate(experiment: Experiment, name: str, notes: str) -> None:
    experiment.name, experiment.notes = name, notes
    experiment.save(update_fields=["name", "notes"])


def set_archived(experiment: Experiment, archived: bool) -> None:
    experiment.archived = archived
    experiment.save(update_fields=["archived"])


def check_kind(method: str, dataset: Dataset) -> None:
    if kind_of(method) != dataset.kind:
        raise GlintError(f"{method} is for {kind_of(method)}, and {dataset} holds {dataset.kind}.")
