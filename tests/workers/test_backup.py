import json
import threading
import zipfile

import pytest
from django.db import connection

from tests.lab import finished, run_experiment
from tests.portal import Portal
from tests.servers import Postgres, running
from webapp.experiments.review import Review
from webapp.installation.models import DatabaseFormat
from webapp.labels.services import set_label
from webapp.registry.services import start_run, start_training


def contents(file):
    """Every member but the manifest, with rows parsed: databases order JSON keys differently."""
    with zipfile.ZipFile(file) as archive:
        return {
            name: [json.loads(line) for line in archive.read(name).splitlines()]
            if name.startswith("tables/")
            else archive.read(name)
            for name in archive.namelist()
            if name != "manifest.json"
        }


def succeeds(portal, *arguments):
    done = portal.run(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def empty(tmp_path, name, url=""):
    return Portal(tmp_path / name, DATABASE_URL=url)


@pytest.fixture
def backup(objects, lab_portal, tmp_path):
    succeeds(lab_portal, "backup", tmp_path / "lab.zip")
    return tmp_path / "lab.zip"


def test_a_backup_travels_to_postgresql_and_back_unchanged(
    objects, figures, lab_portal, tmp_path, object_files
):
    review = Review(run_experiment(objects, "cascade").results.get(), 0)
    version = finished(start_training(review, None).job).version
    finished(start_run(version, objects, None).job)
    succeeds(lab_portal, "backup", tmp_path / "first.zip")
    with running(Postgres) as postgres:
        server = empty(tmp_path, "server", postgres.url)
        succeeds(server, "manage", "migrate")  # as after a first start
        succeeds(server, "restore", tmp_path / "first.zip")
        succeeds(server, "backup", tmp_path / "second.zip")
        added = succeeds(server, "ingest", object_files, "--project", "Lab", "--dataset", "More")
        assert "added: 150" in added
    laptop = empty(tmp_path, "laptop")
    succeeds(laptop, "restore", tmp_path / "second.zip")
    succeeds(laptop, "backup", tmp_path / "third.zip")
    first = contents(tmp_path / "first.zip")
    assert len(first["tables/datasets.item.jsonl"]) == 180
    assert contents(tmp_path / "third.zip") == first


def test_a_backup_made_during_labelling_is_of_one_moment(lab, objects, lab_portal, tmp_path):
    ids, over = list(objects.items.values_list("pk", flat=True)), threading.Event()

    def label():
        while not over.is_set():
            set_label(objects, ids[:3], "unsure", lab.labeller)
        connection.close()

    labeller = threading.Thread(target=label)
    labeller.start()
    try:
        succeeds(lab_portal, "backup", tmp_path / "busy.zip")
    finally:
        over.set()
        labeller.join()
    tables = contents(tmp_path / "busy.zip")
    actions, events = tables["tables/labels.action.jsonl"], tables["tables/labels.labelevent.jsonl"]
    assert len(events) > 150
    assert {row[0] for row in actions} == {row[2] for row in events}


def test_nothing_is_overwritten(backup, lab_portal):
    assert "exists" in lab_portal.run("backup", backup).stderr
    assert "already has users or data" in lab_portal.run("restore", backup).stderr


def test_a_damaged_backup_leaves_the_installation_empty(backup, tmp_path):
    with zipfile.ZipFile(backup) as whole, zipfile.ZipFile(tmp_path / "bad.zip", "w") as bad:
        for name in whole.namelist():
            bad.writestr(name, whole.read(name)[: -9 if "labelevent" in name else None])
    target = empty(tmp_path, "target")
    assert "damaged" in target.run("restore", tmp_path / "bad.zip").stderr
    succeeds(target, "restore", backup)


def test_newer_formats_are_refused_by_name(lab, lab_portal, tmp_path):
    with zipfile.ZipFile(tmp_path / "newer.zip", "w") as archive:
        archive.writestr("manifest.json", '{"format": 7}')
    assert "backup has format 7" in empty(tmp_path, "x").run("restore", archive.filename).stderr
    DatabaseFormat.objects.update(version=8)
    assert "database has format 8" in lab_portal.run("serve", "--port", "0").stderr


def test_verify_names_changed_and_missing_files(objects, lab_portal):
    assert "Every file matches" in succeeds(lab_portal, "verify", "--tidy")
    changed, missing = objects.items.all()[:2]
    objects.file_path(changed.file).write_bytes(b"other")
    objects.file_path(missing.file).unlink()
    done = lab_portal.run("verify")
    assert done.returncode == 1
    assert f"{changed.name}: changed" in done.stdout and f"{missing.name}: missing" in done.stdout
