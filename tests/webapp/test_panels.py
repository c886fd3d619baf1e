import csv
import io
import json
from zipfile import ZipFile

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from core.images import read_image
from figures.imageclef import read_separation
from tests.lab import client_for, finished, run_jobs
from tests.two_panels import CAPTION, import_two_panels
from webapp import keyset
from webapp.datasets.models import Item
from webapp.exports.services import start_export
from webapp.labels.models import Source
from webapp.labels.services import set_label
from webapp.panels import corrections, gallery, services
from webapp.panels.models import Trial
from webapp.panels.services import boxes_of
from webapp.registry.services import start_run

NEW, OTHER = [5, 5, 100, 100], [20, 20, 200, 200]


@pytest.fixture
def item(lab, tmp_path):
    return import_two_panels(lab.project, tmp_path)


def change(user, item, old, new):
    body = {"old": old, "new": new}
    return client_for(user).post(f"/items/{item.pk}/panels/change/", body, "application/json")


def split_again(lab, item):
    client_for(lab.manager).post(f"/datasets/{item.dataset_id}/panels/split/")
    run_jobs()
    return boxes_of(item.pk)


def test_a_persons_label_outranks_the_verdict_on_the_next_run(lab, item):
    found = boxes_of(item.pk)
    assert item.predicted == "compound" and len(found) == 2

    set_label(item.dataset, [item.pk], "single", lab.manager, Source.MODEL)
    assert split_again(lab, item) == found
    set_label(item.dataset, [item.pk], "single", lab.labeller)
    assert split_again(lab, item) == [[0, 0, 640, 300]]
    set_label(item.dataset, [item.pk], "unsure", lab.labeller)
    assert split_again(lab, item) == found


def test_corrections_have_history_and_survive_a_rerun(lab, item):
    left, right = boxes_of(item.pk)
    change(lab.labeller, item, left, NEW)
    change(lab.labeller, item, left, NEW)
    set_label(item.dataset, [item.pk], "single", lab.labeller)
    finished(start_run(item.dataset.default_model, item.dataset, None).job)

    assert boxes_of(item.pk) == [NEW, right]
    latest, first = item.panel_revisions.all()
    assert (latest.author, latest.summary) == (lab.labeller, "Resized a box")

    client_for(lab.teammate).post(f"/panel-revisions/{first.pk}/restore/")
    assert boxes_of(item.pk) == [left, right] and item.panel_revisions.count() == 3
    assert split_again(lab, item) == [[0, 0, 640, 300]]


def test_two_editors_of_one_box_both_keep_their_work(lab, item):
    left, right = boxes_of(item.pk)
    assert not change(lab.labeller, item, left, NEW).json()["notice"]
    assert "yours was added" in change(lab.teammate, item, left, OTHER).json()["notice"]
    assert "nothing was deleted" in change(lab.manager, item, left, None).json()["notice"]
    assert sorted(boxes_of(item.pk)) == [NEW, OTHER, right]


def test_a_change_that_lands_during_another_is_kept(lab, item, monkeypatch):
    left, right = boxes_of(item.pk)

    def overtaken(*arguments):
        monkeypatch.undo()
        corrections.change_box(item, right, None, lab.teammate)
        return services.draft_split(*arguments)

    monkeypatch.setattr(corrections, "draft_split", overtaken)
    corrections.change_box(item, left, NEW, lab.labeller)
    assert boxes_of(item.pk) == [NEW]


def test_a_job_never_overwrites_a_correction_made_while_it_ran(lab, item):
    (figure,) = services.figures_of(item.dataset.items.all())
    draft = services.redraft(item, figure, None)
    change(lab.labeller, item, None, NEW)
    assert services.save_splits(item.dataset, [draft]) == 0
    assert NEW in boxes_of(item.pk)


@pytest.mark.parametrize(
    "box", [[0, 0, 641, 10], [5, 5, 5, 9], [-1, 0, 9, 9], [1, 2, 3], [0, 0, 1.5, 2], "box"]
)
def test_a_bad_box_is_refused(lab, item, box):
    before = boxes_of(item.pk)
    assert change(lab.labeller, item, before[0], box).status_code == 400
    assert boxes_of(item.pk) == before


def test_roles_and_blind_labelling_guard_panels(lab, item):
    base = f"/datasets/{item.dataset_id}/panels/"
    assert change(lab.viewer, item, None, NEW).status_code == 403
    assert change(lab.outsider, item, None, NEW).status_code == 404
    labeller = client_for(lab.labeller)
    assert labeller.post(base + "split/").status_code == 403
    assert labeller.post(base + "experiments/new/").status_code == 403
    pages = [
        base,
        base + "experiments/",
        f"/items/{item.pk}/panels/",
        f"/items/{item.pk}/evidence/",
    ]
    assert {labeller.get(url).status_code for url in pages} == {200}

    item.dataset.blind = True
    item.dataset.save(update_fields=["blind"])
    assert {labeller.get(url).status_code for url in pages} == {403}
    assert "/panels/" not in labeller.get(item.get_absolute_url()).text


def test_the_gallery_finds_a_panel_by_its_own_part_of_the_caption(lab, item):
    viewer, url = client_for(lab.viewer), f"/datasets/{item.dataset_id}/panels/"
    found = viewer.get(url, {"q": "month kidney"}).context["cards"]
    assert [panel.letter for panel, _ in found] == ["B"]
    Item.objects.update(archived=True)
    assert not viewer.get(url).context["cards"]


@pytest.mark.parametrize("words", [[], ["e"]])
def test_paging_meets_each_panel_once_in_few_queries(figures, monkeypatch, words):
    monkeypatch.setattr(gallery, "PAGE_SIZE", 7)
    monkeypatch.setattr(keyset, "SEARCH_REACH", 12)
    seen, start = [], ""
    while start is not None:
        with CaptureQueriesContext(connection) as queries:
            page, cards = gallery.page_of_panels(figures, words, start)
        assert len(queries) <= 5
        seen += [panel.pk for panel, _ in cards]
        start = page.after or None
    wanted = figures.panels.filter(caption__icontains="".join(words))
    assert len(seen) > 14 and sorted(seen) == sorted(wanted.values_list("pk", flat=True))


def test_the_experiment_scores_the_splitter_against_corrections(lab, item):
    manager, url = client_for(lab.manager), f"/datasets/{item.dataset_id}/panels/experiments/new/"
    assert manager.post(url).status_code == 400
    left, right = boxes_of(item.pk)
    corrections.confirm(item, [left], lab.labeller)
    assert manager.post(url).status_code == 400
    corrections.confirm(item, [left, right], lab.labeller)
    # 72% of the splitter's box lies in this one: enough for ImageCLEF, but not for the IoU.
    change(lab.labeller, item, left, [*left[:3], left[1] + int(0.72 * (left[3] - left[1]))])

    manager.post(url)
    run_jobs()

    trial = Trial.objects.get()
    assert trial.summary == [{"origin": "person", "figures": 1, "scores": [[1], [0.5]]}]
    assert "began from the splitter's own boxes" in manager.get(trial.get_absolute_url()).text
    table = manager.get(trial.get_absolute_url(), {"format": "csv"}).text
    assert table.splitlines()[1] == "two.png,person,2,2,1.0,0.5"


def exported(dataset, format):
    export = start_export(dataset, format, None)
    finished(export.job)
    export.refresh_from_db()
    return dataset.file_path(export.file).read_bytes()


def test_exports_hold_the_corrected_boxes(lab, item):
    change(lab.labeller, item, boxes_of(item.pk)[0], NEW)
    boxes = boxes_of(item.pk)

    archive = ZipFile(io.BytesIO(exported(item.dataset, "panels")))
    rows = list(csv.DictReader(io.StringIO(archive.read("panels.csv").decode("utf-8-sig"))))
    assert [[int(row[side]) for side in ("x0", "y0", "x1", "y1")] for row in rows] == boxes
    assert (rows[0]["article"], rows[0]["letter"], rows[0]["boxes_from"]) == ("P1", "A", "person")
    assert "Liver" in rows[0]["caption"] != CAPTION
    pixels = read_image(archive.read(rows[0]["file"])).pixels
    assert (pixels == item.read_image().pixels[5:100, 5:100]).all()

    assert json.loads(exported(item.dataset, "coco"))["annotations"][0]["bbox"] == [5, 5, 95, 95]
    assert read_separation(exported(item.dataset, "imageclef")) == {"two": list(map(tuple, boxes))}
