import threading
import time
from datetime import timedelta

import numpy as np
import PIL.Image
import pytest
from django.db import connection, transaction
from django.utils import timezone

from glint import study
from glint.evaluation import Protocol, Row
from glint.reading import Collection
from tests.lab import client_for, finished, import_folder, run_experiment, run_jobs
from webapp.datasets.models import CachedFeatures, Dataset
from webapp.experiments.services import start_experiment
from webapp.jobs import services
from webapp.jobs.models import Chunk, Job
from webapp.labels.services import set_label
from workers import runner
from workers.kinds import experiment as experiment_kind
from workers.stage import Stage
from workers.sweeper import sweep

QUICK = Protocol(folds=3, repeats=1)


def start(dataset):
    return start_experiment(dataset, [Row("cascade")], QUICK, None)


def work_until(job, stage):
    runner.work(Chunk.objects.filter(stage__lt=stage))
    job.refresh_from_db()
    assert job.stage == stage


def test_the_portal_and_the_command_line_give_the_same_figures(objects, object_files):
    summary = run_experiment(objects, "cascade").results.get().summary
    expected = study.evaluate([Row("cascade")], Collection([object_files], "objects"), QUICK)
    assert summary == expected.results[0]


def test_other_sensitivities_recompute_no_features(objects):
    run_experiment(objects, "cascade")
    for item in objects.items.all():
        objects.file_path(item.file).unlink()
    cached = CachedFeatures.objects.count()
    assert run_experiment(objects, Row("cascade", {"sensitivity": 0.8})).done
    assert CachedFeatures.objects.count() == cached == 150


def test_a_double_clicked_run_starts_one_experiment(objects):
    started = []

    def click():
        started.append(start(Dataset.objects.get(pk=objects.pk)).pk)
        connection.close()

    clicks = [threading.Thread(target=click) for _ in range(4)]
    for thread in clicks:
        thread.start()
    for thread in clicks:
        thread.join()
    assert started == [objects.experiments.get().pk] * 4


def test_a_cancelled_job_stops_and_a_retry_finishes_it(lab, objects):
    job, manager = start(objects).job, client_for(lab.manager)
    work_until(job, 3)
    assert client_for(lab.labeller).post(f"/jobs/{job.pk}/cancel/").status_code == 403
    manager.post(f"/jobs/{job.pk}/cancel/")
    run_jobs()
    assert Job.objects.get(pk=job.pk).status == "cancelled"
    manager.post(f"/jobs/{job.pk}/retry/")
    assert finished(job).experiment.results.get().summary["auc"] > 0.6


def test_cancelling_interrupts_a_chunk_in_the_middle(objects, monkeypatch, settings):
    settings.WORKER_TIMEOUT = 0.5
    steps = []

    def endless(job, payload):
        services.cancel(job)
        if connection.vendor == "postgresql":  # on SQLite it would hold up the heartbeat
            transaction.atomic().__enter__()
        for step in range(3000):
            steps.append(step)
            time.sleep(0.01)

    monkeypatch.setattr(experiment_kind, "STAGES", [Stage("Waiting", endless)])
    start(objects)
    run_jobs()
    assert len(steps) < 3000
    assert not connection.in_atomic_block
    assert objects.jobs.first().status == "cancelled"


def test_a_beat_that_waits_for_a_slow_save_interrupts_nothing(objects, monkeypatch, settings):
    settings.WORKER_TIMEOUT = 0.1
    committed = []

    def after_commit():
        time.sleep(0.1)
        committed.append(True)

    def save():
        time.sleep(0.1)
        transaction.on_commit(after_commit)

    monkeypatch.setattr(experiment_kind, "STAGES", [Stage("Slow save", lambda *_: save)] * 3)
    finished(start(objects).job)
    assert len(committed) == 3


def test_a_worker_given_up_for_lost_cannot_save_as_well(objects, monkeypatch):
    saved = []

    def slow_once(job, payload):
        attempt = job.chunks.get().attempts
        if attempt == 1:
            job.chunks.update(heartbeat=timezone.now() - timedelta(hours=1))
            sweep()
        return lambda: saved.append(attempt)

    monkeypatch.setattr(experiment_kind, "STAGES", [Stage("Slow", slow_once)])
    finished(start(objects).job)
    assert saved == [2]


def test_a_crash_is_reported_without_its_insides(objects, monkeypatch):
    monkeypatch.setattr(experiment_kind, "STAGES", [Stage("Crash", lambda *_: {}["secret"])])
    job = start(objects).job
    run_jobs()
    job.refresh_from_db()
    assert job.status == "failed"
    assert "KeyError" in job.error and "secret" not in job.error


def test_an_unfair_split_fails_with_the_reason_before_any_features(lab, objects):
    slide = objects.groups.first()
    others = objects.items.exclude(group=slide).values_list("pk", flat=True)
    set_label(objects, list(others), "distractor", lab.labeller)
    set_label(objects, list(slide.items.values_list("pk", flat=True)), "hemozoin", lab.labeller)
    experiment = start(objects)
    run_jobs()
    page = client_for(lab.viewer).get(experiment.get_absolute_url()).text
    assert "All positive items come from one slide" in page
    assert not CachedFeatures.objects.exists()


def test_a_greyscale_object_is_refused_by_name(objects, tmp_path):
    (tmp_path / "hemozoin").mkdir()
    grey = np.random.default_rng(0).integers(0, 256, (31, 31), np.uint8)
    PIL.Image.fromarray(grey).save(tmp_path / "hemozoin" / "grey.png")
    import_folder(objects, tmp_path)
    job = start(objects).job
    run_jobs()
    job.refresh_from_db()
    assert job.error.startswith("hemozoin/grey.png: ") and "greyscale" in job.error.lower()


@pytest.mark.parametrize("stage", [1, 3])
def test_relabelling_and_archiving_under_a_job_change_nothing(lab, objects, stage):
    expected = run_experiment(objects, "cascade").results.get().summary
    job = start(objects).job
    work_until(job, stage)
    set_label(objects, list(objects.items.values_list("pk", flat=True)), "unsure", lab.labeller)
    Dataset.objects.update(archived=True)
    assert finished(job).experiment.results.get().summary == expected


def test_a_job_without_a_worker_says_so(lab, objects):
    assert (
        "No worker is running" in client_for(lab.viewer).get(f"/jobs/{start(objects).job_id}/").text
    )


def test_time_left_follows_the_pace_of_the_stage():
    started = timezone.now() - timedelta(seconds=30)
    job = Job(status="running", stage_started=started, chunk_count=8, chunks_done=2)
    assert (job.seconds_left, job.progress) == (90, 0.25)
