import pytest
from django.conf import settings

from core.errors import GlintError
from tests.lab import client_for, finished, import_folder, run_experiment, run_jobs
from webapp import store
from webapp.datasets import purge
from webapp.datasets.models import CachedFeatures, Dataset, Item
from webapp.datasets.services import create_dataset, set_archived
from webapp.exports.services import start_export
from webapp.imports import services as imports
from webapp.jobs import services as jobs
from webapp.jobs.models import Chunk, Job
from webapp.labels.services import set_archived as archive_items
from webapp.references import referenced_files
from webapp.registry.services import add_version
from workers import runner


def on_disk(project):
    return {file.name for file in store.project_folder(project.pk).glob("*/*")}


def test_archiving_hides_a_dataset_and_is_undone_whole(lab, objects):
    client, base = client_for(lab.manager), f"/datasets/{objects.pk}"

    def listed():
        return [row[0] for row in client.get(lab.project.get_absolute_url()).context["datasets"]]

    assert client_for(lab.labeller).post(f"{base}/archive/").status_code == 403
    assert client.post(f"{base}/purge/", {"name": "Objects"}).status_code == 400
    client.post(f"{base}/archive/")
    assert listed() == []
    client.post(f"{base}/restore/")
    assert listed() == [objects] and objects.live_items.count() == 150


def test_a_purge_says_what_depends_and_leaves_only_what_others_use(lab, objects, object_files):
    other = create_dataset(lab.project, "Other", "objects")
    import_folder(other, objects_file := next(object_files.rglob("*.png")))
    experiment = run_experiment(objects, "cascade")
    fields = {"settings": {}, "snapshot": experiment.snapshot}
    version = add_version(lab.project.pk, "cascade", file=store.put(lab.project.pk, b"m"), **fields)
    waiting = start_export(objects, "table", None).job
    add_version(lab.project.pk, "cascade", job=waiting, **fields)
    scratch = store.scratch(imports.begin(objects, None).scratch_name)
    set_archived(objects, True)

    client, url = client_for(lab.manager), f"/datasets/{objects.pk}/purge/"
    page = client.get(url).text
    assert all(text in page for text in ("150 objects", "1 experiment", "v1 cascade", "1 unfini"))
    assert client_for(lab.labeller).post(url, {"name": "Objects"}).status_code == 403
    assert "Nothing was purged" in client.post(url, {"name": "Other"}).text
    assert "being purged" in client.post(url, {"name": "Objects"}, follow=True).text
    with pytest.raises(GlintError, match="has begun"):
        set_archived(objects, False)
    runner.work(Chunk.objects.exclude(job=waiting))

    assert list(Dataset.objects.all()) == [other] and not Chunk.objects.exists()
    kept = Item.objects.get()
    assert other.file_path(kept.file).read_bytes() == objects_file.read_bytes()
    assert on_disk(lab.project) == referenced_files(lab.project.pk)
    assert set(CachedFeatures.objects.values_list("image", flat=True)) == {kept.file}
    assert [each.number for each in lab.project.model_versions.all()] == [1, 0]
    assert version.path.exists() and not scratch.exists()
    assert not (settings.DATA_DIR / "scratch" / waiting.scratch_name).exists()


def test_a_cancelled_purge_that_is_retried_spares_a_restored_dataset(objects):
    set_archived(objects, True)
    job = purge.start_dataset_purge(objects, None)
    jobs.cancel(job)
    set_archived(objects, False)
    jobs.retry(job)
    run_jobs()
    assert "Only an archived" in Job.objects.get(pk=job.pk).error
    assert objects.items.count() == 150


def test_purging_archived_items_takes_only_those(lab, objects):
    experiment = run_experiment(objects, "cascade")
    export = start_export(objects, "folders", None)
    gone = dict(objects.items.values_list("pk", "file")[:3])
    archive_items(objects, list(gone), True)
    client, url = client_for(lab.manager), f"/datasets/{objects.pk}/purge-items/"
    confirmation = {"name": "Objects", "count": 3}
    assert list(client.get(url).context["dependents"].experiments) == [experiment]
    assert "Let it finish" in client.post(url, confirmation).text
    finished(export.job)
    assert "meanwhile" in client.post(url, confirmation | {"count": 2}).text
    client.post(url, confirmation)
    finished(objects.jobs.first())

    objects.refresh_from_db()
    assert objects.items.count() == objects.item_count == 147
    assert on_disk(lab.project) == referenced_files(lab.project.pk)
    assert on_disk(lab.project).isdisjoint(gone.values()) and not objects.exports.exists()
    assert not CachedFeatures.objects.filter(image__in=gone.values()).exists()
    assert client.get(experiment.get_absolute_url()).status_code == 200


def test_an_item_restored_during_a_purge_stays(objects):
    ids = list(objects.items.values_list("pk", flat=True)[:2])
    archive_items(objects, ids, True)
    job = purge.start_item_purge(objects, 2, None)
    runner.work(Chunk.objects.filter(pk=job.chunks.get().pk))
    archive_items(objects, ids[:1], False)
    finished(job)
    assert list(Item.objects.filter(pk__in=ids).values_list("pk", flat=True)) == ids[:1]
