"""A fixed cast and small synthetic datasets, for tests that run the portal in this process."""

from types import SimpleNamespace

import pytest
from django.contrib.auth.models import User
from django.test import Client

from core.folders import list_files
from detection.synthetic import write_objects
from figures.demo import write_figures
from glint.evaluation import Protocol, Row
from webapp.datasets.services import create_dataset
from webapp.experiments.services import start_experiment
from webapp.imports import services as imports
from webapp.jobs.models import Chunk, Job
from webapp.projects.access import Role
from webapp.projects.services import create_project, set_role
from workers import runner

PASSWORD = "a long test phrase"


def run_jobs():
    """Do all waiting work with the real runner, as a worker would."""
    runner.work(Chunk.objects.all())


def finished(job):
    run_jobs()
    job = Job.objects.get(pk=job.pk)
    assert job.status == "done", job.error
    return job


def client_for(user):
    client = Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


def import_folder(dataset, *paths, author=None, as_fields=False):
    upload = imports.begin(dataset, author, as_fields)
    imports.add_paths(upload, list_files(paths))
    finished(imports.start(upload))
    upload.refresh_from_db()
    dataset.refresh_from_db()
    return upload


def run_experiment(dataset, *methods, **protocol):
    """`methods` are names or Rows."""
    rows = [Row(method) if isinstance(method, str) else method for method in methods]
    protocol = Protocol(**{"folds": 3, "repeats": 1} | protocol)
    experiment = start_experiment(dataset, rows, protocol, None)
    finished(experiment.job)
    return type(experiment).objects.get(pk=experiment.pk)


@pytest.fixture(scope="session")
def object_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("objects")
    write_objects(folder, slides=6, per_slide=25, seed=1)
    return folder


@pytest.fixture(scope="session")
def figure_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("figures")
    write_figures(folder, articles=10, per_article=3, seed=1)
    return folder


@pytest.fixture
def lab(transactional_db):
    """A project with a manager, two labellers and a viewer; an outsider manages another."""
    names = ("manager", "labeller", "teammate", "viewer", "outsider")
    lab = SimpleNamespace(**{n: User.objects.create_user(n, password=PASSWORD) for n in names})
    lab.project = create_project("Lab", lab.manager)
    lab.other_project = create_project("Elsewhere", lab.outsider)
    set_role(lab.project, lab.labeller, Role.LABELLER)
    set_role(lab.project, lab.teammate, Role.LABELLER)
    set_role(lab.project, lab.viewer, Role.VIEWER)
    return lab


@pytest.fixture
def objects(lab, object_files):
    """150 labelled objects on 6 slides."""
    dataset = create_dataset(lab.project, "Objects", "objects", synthetic=True)
    import_folder(dataset, object_files, author=lab.manager)
    return dataset


@pytest.fixture
def figures(lab, figure_files):
    """30 labelled figures of 10 articles, scored by the starter model."""
    dataset = create_dataset(lab.project, "Figures", "figures", synthetic=True)
    import_folder(dataset, figure_files, author=lab.manager)
    return dataset
