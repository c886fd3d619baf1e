"""Real processes meet real faults; nothing may be lost, doubled or stuck."""

import os
import subprocess
import urllib.error
import urllib.request
from contextlib import suppress

import psutil
import psycopg
import pytest

from core.folders import list_files
from detection.synthetic import write_objects
from glint.evaluation import Protocol, Row
from tests.lab import run_experiment
from tests.portal import GLINT, Portal
from tests.servers import Postgres, Redis, running, wait_for
from webapp.celery import WORK, app
from webapp.datasets.models import CachedFeatures
from webapp.datasets.services import create_dataset
from webapp.experiments.review import Review
from webapp.experiments.services import start_experiment
from webapp.imports import services as imports
from webapp.jobs import services
from webapp.jobs.models import Chunk, Job
from webapp.labels.models import LabelEvent
from webapp.registry.services import start_run, start_training

QUICK_SWEEP = {"GLINT_WORKER_TIMEOUT": "4"}


@pytest.fixture(scope="module")
def many_objects(tmp_path_factory):
    folder = tmp_path_factory.mktemp("many")
    write_objects(folder, slides=8, per_slide=75, seed=2)
    return folder


def ended(job):
    wait_for(lambda: not Job.objects.get(pk=job.pk).active)
    return Job.objects.get(pk=job.pk)


def done(job):
    job = ended(job)
    assert job.status == "done", job.error
    return job


def signal_all(processes, action):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            getattr(process, action)()


def kill_during(job, top, with_top):
    """Kill the processes under `top`, frozen first so that a chunk is surely under way."""
    under_way = job.chunks.filter(status="running").exclude(payload=None)
    while True:
        wait_for(lambda: under_way.exists() or not Job.objects.get(pk=job.pk).active)
        assert Job.objects.get(pk=job.pk).active, "the job ended before it could be hit"
        everyone = [*top.children(recursive=True), *[top] * with_top]
        signal_all(everyone, "suspend")
        if under_way.exists():
            break
        signal_all(everyone, "resume")
    signal_all(everyone, "kill")


@pytest.mark.parametrize("victim", ["child", "worker", "server"])
def test_kill_9_during_import_training_and_prediction(
    lab, lab_portal, many_objects, request, victim
):
    lab_portal.env |= QUICK_SWEEP

    def start():
        if victim != "worker":
            return psutil.Process(lab_portal.start().process.pid)
        worker = subprocess.Popen([*GLINT, "worker"], env=lab_portal.env)
        request.addfinalizer(lambda: worker.terminate() or worker.wait(30))
        return psutil.Process(worker.pid)

    top = start()

    def survive(job):
        nonlocal top
        kill_during(job, top, with_top=victim != "child")
        if victim != "child":
            top = start()
        assert done(job).log_lines.filter(text__contains="will run again").exists()

    dataset = create_dataset(lab.project, "Hit", "objects")
    upload = imports.begin(dataset, None)
    imports.add_paths(upload, list_files([many_objects]))
    survive(imports.start(upload))
    dataset.refresh_from_db()
    assert dataset.items.count() == dataset.item_count == LabelEvent.objects.count() == 600

    experiment = start_experiment(dataset, [Row("cascade")], Protocol(folds=2, repeats=1), None)
    review = Review(done(experiment.job).experiment.results.get(), 5)
    calm = done(start_training(review, None).job).version
    CachedFeatures.objects.all().delete()
    hit = start_training(review, None)
    survive(hit.job)
    hit.refresh_from_db()
    assert hit.file == calm.file

    run = start_run(hit, dataset, None)
    survive(run.job)
    expected = {row["file"]: row["score"] for row in hit.load().predict(many_objects)}
    assert run.predictions.count() == 600
    assert dict(run.predictions.values_list("item__name", "score")) == pytest.approx(expected)


def test_a_job_that_keeps_killing_its_worker_fails_and_says_so(objects, lab_portal):
    lab_portal.env |= QUICK_SWEEP
    slow = Row("cascade", {"transform": "four-step"})
    job = start_experiment(objects, [slow], Protocol(), None).job
    lab_portal.start("--workers", "1")
    server, seen = psutil.Process(lab_portal.process.pid), set()
    while Job.objects.get(pk=job.pk).active:
        running_now = job.chunks.filter(status="running", stage=1).exclude(payload=None)
        if claims := set(running_now.values_list("claim", flat=True)) - seen:
            seen |= claims
            signal_all(server.children(), "kill")
    assert "The worker died 3 times" in ended(job).error
    assert not Chunk.objects.filter(status__in=["running", "waiting"]).exists()


def test_many_jobs_and_doubled_messages_on_one_worker_process(objects, lab_portal):
    expected = run_experiment(objects, "cascade", folds=2).results.get().summary
    lab_portal.start("--workers", "1")
    jobs = [
        start_experiment(objects, [Row("cascade")], Protocol(folds=2, repeats=1, seed=k), None).job
        for k in range(5)
    ]
    for _ in range(20):
        app.send_task(WORK, ["long"], queue="long")
    assert done(jobs[0]).experiment.results.get().summary == expected
    assert all(done(job).log_lines.filter(text="Done.").count() == 1 for job in jobs)


def test_a_short_job_does_not_wait_behind_training(lab, objects, lab_portal, object_files):
    rows = [Row("cascade", {"transform": "four-step", "frequency": n}) for n in range(2, 22)]
    long = start_experiment(objects, rows, Protocol(repeats=20), None).job
    lab_portal.start("--workers", "1")
    wait_for(long.chunks.filter(status="running").exists)
    upload = imports.begin(create_dataset(lab.project, "Second", "objects"), None)
    imports.add_paths(upload, list_files([object_files]))
    done(imports.start(upload))
    assert Job.objects.get(pk=long.pk).status == "running"

    lab_portal.stop()
    assert not long.chunks.filter(status="running").exists()
    assert not long.chunks.filter(status="waiting", attempts__gt=0).exists()


def test_redis_restarts_empty(objects, lab_portal):
    with running(Redis) as redis:
        lab_portal.env["REDIS_URL"] = redis.url
        lab_portal.start()
        done(start_experiment(objects, [Row("cascade")], Protocol(folds=2, repeats=1), None).job)
        redis.stop()
        job = start_experiment(objects, [Row("cascade")], Protocol(folds=3, repeats=1), None).job
        redis.start()
        assert done(job).experiment.results.get().file
        lab_portal.stop()


def test_the_database_is_gone_for_a_while(tmp_path, many_objects):
    with running(Postgres) as postgres:

        def ask(query):
            with psycopg.connect(postgres.url) as connection:
                return connection.execute(query).fetchone()[0]

        def health():
            try:
                return urllib.request.urlopen(f"{portal.url}/healthz").status
            except urllib.error.HTTPError as error:
                return error.status

        portal = Portal(tmp_path, DATABASE_URL=postgres.url, **QUICK_SWEEP).start()
        try:
            options = ["--project", "P", "--dataset", "D", "--kind", "objects"]
            ingest = subprocess.Popen([*GLINT, "ingest", many_objects, *options], env=portal.env)
            wait_for(lambda: ask("SELECT count(*) FROM jobs_chunk WHERE payload IS NOT NULL"))
            postgres.stop()
            assert health() == 503
            wait_for(lambda: "can't be reached" in (tmp_path / "serve.log").read_text())
            postgres.start()
            wait_for(lambda: ask("SELECT status FROM jobs_job") == "done")
            assert ask("SELECT count(*) FROM datasets_item") == 600
            assert ask("SELECT count(*) FROM labels_labelevent") == 600
            assert (health(), ingest.wait(60)) == (200, 0)
        finally:
            portal.stop()


def test_a_full_disk_fails_plainly_and_a_retry_finishes(lab, lab_portal, many_objects):
    dataset = create_dataset(lab.project, "Tight", "objects")
    folder = dataset.file_path("00").parents[1]
    mount = ["mount", "-t", "tmpfs", "-o", "size=500k", "tmpfs", folder]
    if subprocess.run(mount, capture_output=True).returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("mounting a small disk needs root")
    try:
        lab_portal.start()
        upload = imports.begin(dataset, None)
        imports.add_paths(upload, list_files([many_objects]))
        job = ended(imports.start(upload))
        assert "disk is full" in job.error

        subprocess.run(["mount", "-o", "remount,size=50m", folder], check=True)
        services.retry(job)
        done(job)
        assert dataset.items.count() == LabelEvent.objects.count() == 600
        assert all(item.read_image().pixels.any() for item in dataset.items.all())
    finally:
        lab_portal.stop()
        subprocess.run(["umount", folder], check=True)
