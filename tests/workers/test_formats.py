"""What any release stored must open in this one. tools/format_samples.py wrote the samples."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest
from django.core.management import call_command
from django.db.migrations.loader import MigrationLoader

from core import model_file
from glint import load_model
from tests.portal import Portal
from webapp.installation import backup, database

SAMPLES = Path(__file__).resolve().parents[1] / "samples"

# Opens the main pages, and scores the stored images again with the stored model.
READ_EVERYTHING = """
from django.test import Client
client = Client(headers={"host": "localhost"})
client.force_login(User.objects.get(), "django.contrib.auth.backends.ModelBackend")
for model in (Project, Dataset, Item, Experiment, ModelVersion, Run):
    assert client.get(model.objects.first().get_absolute_url()).status_code == 200, model
model = ModelVersion.objects.get(method="cascade").load()
from core.samples import Samples
for prediction in Prediction.objects.all():
    features = model.method.extractor(prediction.item.read_image())
    assert abs(model.verdicts(Samples([features], [""]))["score"][0] - prediction.score) < 1e-3
print(Item.objects.count(), LabelEvent.objects.count(), Prediction.objects.count())
"""


def assert_whole(portal):
    assert portal.run("manage", "migrate").returncode == 0
    assert "Every file matches" in portal.run("verify").stdout
    done = portal.run("manage", "shell", "--verbosity=0", "-c", READ_EVERYTHING)
    assert done.stdout == "40 41 40\n", done.stderr


@pytest.mark.parametrize("version", range(1, database.FORMAT_VERSION + 1))
def test_a_stored_database_opens(tmp_path, version):
    shutil.unpack_archive(SAMPLES / f"database-{version}.tar.gz", tmp_path / "data", filter="data")
    assert_whole(Portal(tmp_path, DATABASE_URL=""))


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("backup-*")), ids=lambda path: path.name)
def test_a_stored_backup_restores(portal, sample):
    assert portal.run("restore", sample).returncode == 0
    assert_whole(portal)


@pytest.mark.parametrize("version", range(1, model_file.FORMAT_VERSION + 1))
def test_a_stored_model_predicts(object_files, version):
    rows = load_model(SAMPLES / f"model-{version}.glint").predict(object_files)
    assert {row["label"] for row in rows} == {"hemozoin", "distractor"}


def test_a_change_to_the_tables_comes_with_a_migration_and_a_new_format(db):
    call_command("makemigrations", "--check", "--dry-run")
    name = f"backup-{backup.FORMAT_VERSION}-database-{database.FORMAT_VERSION}.zip"
    with zipfile.ZipFile(SAMPLES / name) as sample:
        sampled = set(map(tuple, json.loads(sample.read("manifest.json"))["migrations"]))
    found = MigrationLoader(None).disk_migrations.items()
    assert {
        key for key, migration in found if migration.__module__.startswith("webapp.")
    } <= sampled
