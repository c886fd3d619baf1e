import csv
import io

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from tests.api import Api
from tests.lab import run_experiment, run_jobs
from webapp.api.routes import projects
from webapp.datasets.services import configure, create_dataset
from webapp.labels import changes


@pytest.fixture
def api(lab):
    return Api(lab.manager)


def test_the_schema_is_public_and_names_each_route_once(db):
    schema = Client().get("/api/openapi.json").json()
    routes = [route for path in schema["paths"].values() for route in path.values()]
    assert len({route["operationId"] for route in routes}) == len(routes) > 40
    assert all(route["security"] for route in routes)


def test_failures_are_json_with_one_line(lab, api, monkeypatch):
    assert "no such route" in api.get("/projects/", 404)
    assert "GET" in api.put("/me", 405)
    assert api.post("/projects", 400) == "name: Field required."
    assert api.post("/projects", 400, name="a", nmae="b").startswith("nmae: ")
    assert api.get("/projects", 400, size=0).startswith("size: ")
    assert "parse" in api.client.post("/api/projects", "{", "application/json").json()["detail"]
    monkeypatch.setattr(projects, "create_project", lambda *_: 1 / 0)
    assert "division" not in api.post("/projects", 500, name="a")


def test_files_of_one_name_need_their_folders(lab, api, object_files):
    dataset = create_dataset(lab.project, "New", "objects")
    path, pictures = f"/datasets/{dataset.pk}/upload", sorted(object_files.glob("*.png"))[:2]

    def files():
        return [SimpleUploadedFile("a.png", picture.read_bytes()) for picture in pictures]

    assert "one name" in api.upload(path, 400, files=files())
    assert "1 names" in api.upload(path, 400, files=files(), names=["a.png"])
    assert not dataset.imports.exists()
    api.upload(path, files=files(), names=["hemozoin/a.png", "distractor/a.png"])
    run_jobs()
    assert api.get(f"/datasets/{dataset.pk}")["counts"] == {"hemozoin": 1, "distractor": 1}


def test_a_later_batch_may_repeat_a_file_but_not_replace_it(lab, api, object_files):
    dataset = create_dataset(lab.project, "New", "objects")
    one, another = sorted(object_files.glob("*.png"))[:2]

    def outcome(*pictures):
        path = f"/imports/{api.post(f'/datasets/{dataset.pk}/imports')['id']}"
        for picture in pictures:
            api.upload(f"{path}/files", files=SimpleUploadedFile("a.png", picture.read_bytes()))
        api.post(f"{path}/start")
        run_jobs()
        return api.get(path)["job"]

    assert "Two different files" in outcome(one, another)["error"]
    assert outcome(one, one)["status"] == "done"
    assert dataset.items.count() == 1


def test_too_many_files_in_a_request_are_refused_in_words(lab, api):
    dataset = create_dataset(lab.project, "New", "objects")
    files = [SimpleUploadedFile(f"{n}.png", b"x") for n in range(501)]
    assert "too large" in api.upload(f"/datasets/{dataset.pk}/upload", 400, files=files)


def test_pages_of_items_hold_each_match_once(api, objects):
    path = f"/datasets/{objects.pk}/items"
    found = api.all(path, label="distractor", sort="newest", size=7)
    distractors = objects.items.filter(label="distractor").order_by("-pk")
    assert [(row["id"], row["name"]) for row in found] == [(i.pk, i.name) for i in distractors]
    assert api.get(path, 400, lable="distractor") == "There is no filter 'lable'."
    item = distractors[0]
    assert api.get(f"/items/{item.pk}/file") == objects.file_path(item.file).read_bytes()


def test_differing_labels_make_a_dispute_which_a_blind_labeller_cannot_see(lab, api, objects):
    item, labeller = objects.items.first().pk, Api(lab.labeller)
    assert api.put(f"/items/{item}/label", label="Positive") == {"label": "hemozoin"}
    assert labeller.put(f"/items/{item}/label", label="unsure") == {"label": "disputed"}
    assert "not a label" in api.put(f"/items/{item}/label", 400, label="compound")
    history = api.all(f"/items/{item}/history")
    assert [event["author"] for event in history] == ["manager", "manager", "labeller"]

    configure(objects, objects.name, blind=True)
    seen = labeller.get(f"/items/{item}")
    assert (seen["label"], seen["name"], seen["label_source"]) == ("unsure", f"Object {item}", "")
    assert [event["label"] for event in labeller.all(f"/items/{item}/history")] == ["unsure"]
    assert {row["label"] for row in labeller.all(f"/datasets/{objects.pk}/items")} == {"", "unsure"}
    assert labeller.get(f"/datasets/{objects.pk}")["counts"] is None


def test_a_bulk_change_must_say_what_to_do_and_can_be_a_job(api, objects, monkeypatch):
    path = f"/datasets/{objects.pk}/labels"
    before = api.get(f"/datasets/{objects.pk}")["counts"]
    assert "either" in api.post(path, 400, label="unsure")
    assert "Give a label" in api.post(path, 400, matching={})
    assert "no filter" in api.post(path, 400, label="unsure", matching={"lable": "x"})

    monkeypatch.setattr(changes, "AT_ONCE", 100)
    change = api.post(path, label="unsure", matching={})
    job = f"/jobs/{change['job']['id']}"
    assert api.post(f"{job}/cancel")["status"] == "cancelled"
    assert api.post(f"{job}/retry")["status"] == "waiting"
    run_jobs()
    assert api.get(f"/datasets/{objects.pk}")["counts"]["unsure"] == 150
    api.post(path, verb="undo", key=change["key"])
    run_jobs()
    assert api.get(f"/datasets/{objects.pk}")["counts"] == before


def test_settings_are_described_and_checked(api, objects):
    cascade = next(row for row in api.all("/methods") if row["name"] == "cascade")
    assert "sensitivity" in cascade["settings"]["properties"]
    path = f"/datasets/{objects.pk}/experiments"
    too_high = {"method": "cascade", "settings": {"sensitivity": 2}}
    assert api.post(path, 400, methods=[too_high]).startswith("sensitivity: ")
    assert "is for figures" in api.post(path, 400, methods=[{"method": "layout"}])
    assert api.post(path, 400, methods=[], protocol={"folds": 1}).startswith("protocol.folds: ")


def test_a_model_moves_to_another_project_and_its_pages_match_its_csv(lab, api, objects):
    result = run_experiment(objects, "cascade").results.get()
    assert api.get(f"/results/{result.pk}")["rates"]["accuracy"]["value"] == pytest.approx(
        result.summary["accuracy"]
    )
    model = api.post("/models", result_id=result.pk)
    run_jobs()
    run = api.post(f"/models/{model['id']}/run", dataset_id=objects.pk)
    assert "not finished" in api.get(f"/runs/{run['id']}/predictions", 400)
    run_jobs()

    rows = api.all(f"/runs/{run['id']}/predictions")
    table = csv.DictReader(io.StringIO(api.get(f"/runs/{run['id']}/csv").decode()))
    assert len(rows) == 150
    # A CSV holds scores to single precision.
    in_csv = {row["file"]: np.float32(row["score"]) for row in table}
    assert {row["name"]: np.float32(row["score"]) for row in rows} == in_csv

    file = SimpleUploadedFile("m.glint", api.get(f"/models/{model['id']}/file"))
    copy = Api(lab.outsider).upload(f"/projects/{lab.other_project.pk}/models", file=file)
    assert (copy["method"], copy["synthetic"]) == ("cascade", True)


def test_a_page_of_panels_ends_between_figures(api, figures):
    rows = api.all(f"/datasets/{figures.pk}/panels", size=4)
    stored = figures.panels.order_by("item_id", "position")
    assert rows and [(row["item_id"], row["box"]) for row in rows] == [
        (panel.item_id, panel.box) for panel in stored
    ]
    first = rows[0]["item_id"]
    assert api.all(f"/items/{first}/panels") == [row for row in rows if row["item_id"] == first]
