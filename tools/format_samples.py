"""Write today's database, backup and model file to tests/samples/: python -m tools.format_samples

Run it when a format version is raised. Samples of released formats are never written again.
"""

import os
import tarfile
import tempfile
from pathlib import Path

SAMPLES = Path(__file__).resolve().parents[1] / "tests" / "samples"


def fill(folder: Path) -> bytes:
    """A tiny synthetic lab with a row of every usual kind. Returns its model's file."""
    from django.contrib.auth.models import User

    from core.folders import list_files
    from detection.synthetic import write_objects
    from glint.evaluation import Protocol, Row
    from webapp.datasets.models import CachedFeatures
    from webapp.datasets.services import create_dataset
    from webapp.experiments.review import Review
    from webapp.experiments.services import start_experiment
    from webapp.imports import services as imports
    from webapp.jobs.models import Chunk
    from webapp.labels.services import set_label
    from webapp.projects.models import Project
    from webapp.registry.services import start_run, start_training
    from workers.runner import work

    user = User.objects.create_superuser("sample")
    dataset = create_dataset(Project.objects.create(name="Sample"), "Objects", "objects")
    write_objects(folder, slides=4, per_slide=10, seed=0)
    upload = imports.begin(dataset, user)
    imports.add_paths(upload, list_files([folder]))
    imports.start(upload)
    work(Chunk.objects.all())
    set_label(dataset, [dataset.items.earliest("name").pk], "unsure", user)
    job = start_experiment(dataset, [Row("cascade")], Protocol(folds=2, repeats=1), user).job
    work(Chunk.objects.all())
    job.refresh_from_db()
    result = job.experiment.results.get()
    version = start_training(Review(result, result.own_point), user)
    work(Chunk.objects.all())
    version.refresh_from_db()
    start_run(version, dataset, user)
    work(Chunk.objects.all())
    CachedFeatures.objects.all().delete()
    return version.path.read_bytes()


def main(scratch: Path) -> None:
    data = scratch / "data"
    os.environ.update(
        GLINT_DATA_DIR=str(data), DATABASE_URL="", DJANGO_SETTINGS_MODULE="webapp.settings"
    )
    from workers.commands import start_django

    start_django()
    from django.db import connection

    from core import model_file
    from webapp.installation import backup, database

    model = fill(scratch / "images")
    connection.cursor().execute("VACUUM")
    connection.close()
    if not (target := SAMPLES / f"model-{model_file.FORMAT_VERSION}.glint").exists():
        target.write_bytes(model)
    if not (target := SAMPLES / f"database-{database.FORMAT_VERSION}.tar.gz").exists():
        with tarfile.open(target, "w:gz") as archive:
            for name in ("glint.sqlite3", "files"):
                archive.add(data / name, name)
    name = f"backup-{backup.FORMAT_VERSION}-database-{database.FORMAT_VERSION}.zip"
    if not (SAMPLES / name).exists():
        backup.write_backup(SAMPLES / name)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
