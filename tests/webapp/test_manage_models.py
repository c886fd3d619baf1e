import json
import shutil

import cv2
import pytest
import safetensors.numpy
from django.core.files.uploadedfile import SimpleUploadedFile

from core import model_file
from detection.synthetic import write_objects
from glint.model import STARTER, model_path
from tests.lab import client_for, finished, import_folder, run_experiment, run_jobs
from webapp.datasets.services import create_dataset
from webapp.experiments.models import Experiment
from webapp.experiments.review import Review
from webapp.registry import paging
from webapp.registry.models import ModelVersion, Promotion
from webapp.registry.services import start_run, start_test, start_training


@pytest.fixture
def version(lab, objects):
    result = run_experiment(objects, "cascade").results.get()
    version = start_training(Review(result, result.own_point), lab.manager)
    finished(version.job)
    return ModelVersion.objects.get(pk=version.pk)


def upload(client, project, data):
    file = SimpleUploadedFile("theirs.glint", data)
    return client.post(f"/projects/{project.pk}/models/upload/", {"file": file}, follow=True)


def starter_with(card):
    description, state = model_file.read(model_path(STARTER))
    return safetensors.numpy.save(state, {"glint": json.dumps(description | {"card": card})})


def test_a_promoted_version_scores_new_imports_until_it_is_rolled_back(lab, version, object_files):
    dataset, manager = create_dataset(lab.project, "New", "objects"), client_for(lab.manager)
    for _ in range(2):
        manager.post(f"/models/{version.pk}/promote/", {"dataset": dataset.pk})
    import_folder(dataset, object_files)
    assert not dataset.items.filter(score=None).exists()
    assert "trained on synthetic data" in manager.get(dataset.runs.get().get_absolute_url()).text
    assert "is the default model of New" in manager.post(f"/models/{version.pk}/archive/").text
    assert "Roll back to no model" in manager.get(f"/projects/{lab.project.pk}/models/").text

    url = f"/promotions/{Promotion.objects.get().pk}/roll-back/"
    assert client_for(lab.labeller).post(url).status_code == 403
    assert [manager.post(url).status_code for _ in range(2)] == [302, 400]
    dataset.refresh_from_db()
    assert dataset.default_model is None

    run = f"/models/{version.pk}/run/", {"dataset": dataset.pk}
    manager.post(f"/models/{version.pk}/archive/")
    assert "is archived" in manager.post(*run).text
    manager.post(f"/models/{version.pk}/archive/", {"restore": ""})
    assert manager.post(*run).status_code == 302


def test_a_test_leaves_out_training_images_their_copies_and_their_slides(
    lab, objects, version, tmp_path
):
    # Only the file goes to the other project, so only its fingerprints can tell.
    outsider = client_for(lab.outsider)
    copy = upload(outsider, lab.other_project, version.path.read_bytes()).context["version"]
    write_objects(tmp_path, slides=4, per_slide=20, seed=9)
    dataset = create_dataset(lab.other_project, "Theirs", "objects")
    import_folder(dataset, tmp_path)
    slides, (same, brighter) = list(dataset.groups.all()), objects.items.order_by("pk")[:2]
    extra = tmp_path / "extra"
    extra.mkdir()
    shutil.copy(objects.file_path(same.file), extra / "same.png")
    picture = cv2.imread(str(objects.file_path(brighter.file)))
    cv2.imwrite(str(extra / "near.png"), cv2.convertScaleAbs(picture, alpha=1.03))
    (extra / "labels.csv").write_text(
        f"file,label,slide\nsame.png,hemozoin,{slides[0]}\nnear.png,hemozoin,{slides[1]}\n"
    )
    import_folder(dataset, extra)

    url = outsider.post(f"/models/{copy.pk}/test/", {"dataset": dataset.pk}).url
    finished(Experiment.objects.get(version=copy).job)
    test = Experiment.objects.get(version=copy)
    result = test.results.get()
    assert [sum(counts.values()) for _, counts in sorted(test.left_out.items())] == [40, 2]
    fresh = dataset.items.filter(group__in=slides[2:])
    assert set(test.frozen.ids[result.held_out.items]) == {item.pk for item in fresh}

    finished(start_run(copy, dataset, None).job)
    right = [(i.label == "distractor") == (i.predicted == "distractor") for i in fresh.all()]
    assert result.summary["accuracy"] == pytest.approx(sum(right) / 40)
    page = outsider.get(url).text
    assert "trained on synthetic data" in page and "Train a model" not in page
    assert outsider.post(f"/results/{result.pk}/train/").status_code == 400
    assert "Theirs" in outsider.get(copy.get_absolute_url()).text


def test_slides_of_the_same_name_are_left_out_unless_they_are_unrelated(lab, version, tmp_path):
    write_objects(tmp_path, slides=3, per_slide=20, seed=9)
    dataset = create_dataset(lab.project, "More", "objects")
    import_folder(dataset, tmp_path)
    for own, trained in zip(dataset.groups.all(), version.snapshot.dataset.groups.all()[:3]):  # noqa: B905
        own.name = trained.name
        own.save()

    refused, allowed = (start_test(version, dataset, None, match) for match in (True, False))
    run_jobs()
    assert "same slide as training items: 60" in Experiment.objects.get(pk=refused.pk).job.error
    assert Experiment.objects.get(pk=allowed.pk).tested["all"] == 60


def test_an_uploaded_card_is_shown_as_text_or_refused(lab, monkeypatch):
    manager = client_for(lab.manager)
    odd = {"notes": ["<script>x</script>"], "items": {"a": [1.5, None]}, "chosen": {"items": "k"}}
    for _ in range(2):
        page = upload(manager, lab.project, starter_with(odd)).text
    assert "&lt;script&gt;x" in page and "a: 1.5, None" in page

    faulty = [
        {"held_out": {"accuracy": [[], {}, 1]}},
        {"notes": 3},
        {"imaging": [[1], [2]]},
        {"x": float("nan")},
        {"x": "\0"},
        {"x": "\ud800"},
        {"x": "long" * 30_000},
        {"x": json.loads("[" * 50 + "]" * 50)},
    ]
    for data in [*map(starter_with, faulty), b"", b"not a model", starter_with({})[:-9]]:
        assert upload(manager, lab.project, data).status_code == 400
    monkeypatch.setattr(model_file, "MAX_MODEL_BYTES", 10)
    assert "MB at most" in upload(manager, lab.project, b"eleven bytes").text
    assert lab.project.model_versions.count() == 2


def test_the_starter_is_listed_with_its_card(lab):
    viewer, starter = client_for(lab.viewer), lab.project.model_versions.get()
    assert starter.get_absolute_url() in viewer.get(f"/projects/{lab.project.pk}/models/").text
    assert f"{starter.card['positives']:,} positive" in viewer.get(starter.get_absolute_url()).text


def test_a_runs_pages_hold_each_prediction_once_both_ways(lab, objects, version, monkeypatch):
    monkeypatch.setattr(paging, "PAGE_SIZE", 20)
    run = start_run(version, objects, None)
    finished(run.job)
    rows = run.predictions.filter(label="distractor")
    rows.filter(pk__in=list(rows.values_list("pk", flat=True)[:30])).update(score=0)
    viewer = client_for(lab.viewer)

    def page(query=""):
        return viewer.get(f"/runs/{run.pk}/?label=distractor&{query}").context["page"]

    pages = [page()]
    while pages[-1].has_next:
        pages.append(page(f"after={pages[-1].rows[-1].pk}"))
    assert [row for each in pages for row in each.rows] == list(rows.order_by("score", "item_id"))
    assert page(f"before={pages[1].rows[0].pk}") == pages[0]

    objects.blind = True
    objects.save(update_fields=["blind"])
    for url in (f"/runs/{run.pk}/", f"/runs/{run.pk}/csv/", f"/models/{version.pk}/file/"):
        assert viewer.get(url).status_code == 403
    assert not viewer.get(version.get_absolute_url()).context["runs"]
