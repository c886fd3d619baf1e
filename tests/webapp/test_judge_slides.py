import csv
import io

import numpy as np
import pytest

from core.images import Image, encode_image, read_image
from detection.slide_result import STATEMENTS, SYNTHETIC_STATEMENT, SlideSettings
from detection.synthetic import write_slides
from tests.lab import client_for, finished, import_folder
from tests.slides import import_slides, label_as_drawn, train
from webapp.labels.services import import_labels
from webapp.slides.models import Report
from webapp.slides.objects import add_object
from webapp.slides.services import start_report
from workers.kinds.slide_results import folds

SETTINGS = SlideSettings.parse({"min_red_cells": 50})


@pytest.fixture
def scan(lab, tmp_path):
    dataset = import_slides(lab, tmp_path / "scan", slides=8, fields=3)
    label_as_drawn(dataset)
    return dataset


def judged(version, dataset):
    report = start_report(version, dataset, SETTINGS, None)
    finished(report.job)
    return {row["slide"][-2:]: row for row in report.verdicts.values_list("row", flat=True)}


def test_results_reach_the_table_the_csv_and_the_printed_report(lab, scan):
    unlabelled = scan.items.filter(group__name="synthetic-slide-02")[:5]
    import_labels(scan, [(item.pk, "") for item in unlabelled], None)
    version = train(scan)
    manager, viewer = client_for(lab.manager), client_for(lab.viewer)
    negative = scan.groups.get(name="synthetic-slide-02")
    found = negative.items.count()
    add_object(negative.originals.first(), 511, 383, lab.labeller)
    url, form = (
        f"/datasets/{scan.pk}/slide-results/",
        SETTINGS.model_dump() | {"version": version.pk},
    )
    assert client_for(lab.labeller).post(url, form).status_code == 403
    assert manager.post(url, form | {"specificity": 2}).context["form"].errors
    manager.post(url, form | {"specificity": 0.9})
    report = Report.objects.get()
    finished(report.job)

    rows = list(csv.DictReader(io.StringIO(viewer.get(f"/slide-results/{report.pk}/csv/").text)))
    # Four negative slides leave the threshold too high for every small positive one to pass.
    assert {row["result"] for row in rows[1::2]} == {"not detected"}
    assert [row["result"] for row in rows[::2]].count("hemozoin detected") >= 2
    detections = [int(row["detections"]) for row in rows]
    assert min(detections[::2]) > max(detections[1::2])
    assert {row["scored_out_of_fold"] for row in rows} == {"yes"}
    # A negative slide is judged by the other three, and a positive one by all four.
    assert [row["negative_slides"] for row in rows] == ["4", "3"] * 4
    assert int(rows[1]["objects"]) == found
    assert report.sensitivity == version.card["held_out"]["sensitivity"][0]
    for ending in ("", "print/", "csv/"):
        text = viewer.get(f"/slide-results/{report.pk}/{ending}").text
        assert all(statement in text for statement in (*STATEMENTS, SYNTHETIC_STATEMENT))
    assert "hemozoin detected" in viewer.get(f"/datasets/{scan.pk}/slides/").text

    scan.blind = True
    scan.save(update_fields=["blind"])
    assert viewer.get(f"/slide-results/{report.pk}/csv/").status_code == 403
    assert "detected" not in viewer.get(f"/datasets/{scan.pk}/slides/").text


def test_a_fit_sees_neither_the_slide_nor_its_patient_nor_a_copy(lab, scan, tmp_path):
    scan.groups.filter(name="synthetic-slide-04").update(patient="synthetic-patient-02")
    version = train(scan)
    second, fourth = (scan.groups.get(name=f"synthetic-slide-0{n}") for n in (2, 4))
    assert any({second.pk, fourth.pk} <= set(fold) for fold in folds.plan_folds(version, scan))
    others = scan.items.filter(label="distractor").exclude(group__in=[second, fourth]).count()
    assert folds.fit_without(version, [second.pk]).card["negatives"] == others

    copy = import_slides(lab, tmp_path / "copy", slides=2, fields=3, name="Copy")
    copy.groups.filter(name=second.name).update(name="renamed", patient="")
    renamed = copy.groups.get(name="renamed")
    assert [renamed.pk] in folds.plan_folds(version, copy)
    assert folds.fit_without(version, [renamed.pk]).card["negatives"] == others

    version.snapshot.delete()
    version.refresh_from_db()
    rows = judged(version, scan)
    assert {row["result"] for row in rows.values()} == {"inconclusive"}
    assert "trained on this slide" in rows["02"]["notes"]


def test_slides_that_were_imaged_badly_are_inconclusive(scan, tmp_path):
    version = train(scan)
    write_slides(tmp_path / "new", slides=2, fields_per_slide=2, seed=7)
    for name, change in {
        "bright-ov": lambda pixels: pixels * 5.0,
        "tinted-wb": lambda pixels: pixels * (2, 1, 0.5),
        "plain-gr": lambda pixels: pixels.mean(2),
    }.items():
        (folder := tmp_path / "odd" / name).mkdir(parents=True)
        for path in tmp_path.glob("new/*02/*.png"):
            pixels = change(read_image(path).pixels).clip(0, 255).astype(np.uint8)
            (folder / path.name).write_bytes(encode_image(Image(pixels)))
    import_folder(scan, tmp_path / "odd", as_fields=True)
    scan.groups.filter(status="").update(status="negative", red_cells=200)

    rows = judged(version, scan)
    assert [rows[name]["result"] for name in ("ov", "wb", "gr")] == ["inconclusive"] * 3
    assert rows["ov"]["flags"] == "over-exposed"
    assert "white balance" in rows["wb"]["reasons"]
    assert "grey" in rows["gr"]["reasons"].lower()
    assert rows["01"]["negative_slides"] == 4
