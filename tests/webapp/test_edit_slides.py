from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.lab import client_for
from tests.slides import import_slides


def test_a_manager_changes_one_cell_and_no_other(lab, tmp_path):
    slides = import_slides(lab, tmp_path / "slides")
    slide, manager = slides.groups.first(), client_for(lab.manager)
    url = f"/slides/{slide.pk}/edit/"
    assert manager.post(url, {"volume_ul": "0.25"}).status_code == 200
    assert manager.post(url, {"status": ""}).status_code == 200
    assert client_for(lab.labeller).post(url, {"patient": "x"}).status_code == 403
    assert client_for(lab.outsider).post(url, {"patient": "x"}).status_code == 404

    table = manager.get(f"/datasets/{slides.pk}/slides/?format=csv").text.splitlines()
    assert table[1] == f"{slide.name},,{slide.patient},{slide.red_cells},0.25"


def test_bad_values_are_refused(lab, tmp_path):
    slides = import_slides(lab, tmp_path / "slides")
    slide, manager = slides.groups.first(), client_for(lab.manager)
    before = slides.groups.values().first()
    for changes in (
        {"red_cells": "-5"},
        {"red_cells": "9" * 30},
        {"volume_ul": "nan"},
        {"status": "maybe"},
        {"name": ""},
        {"name": "synthetic-slide-02"},
        {"title": "not a column"},
    ):
        assert manager.post(f"/slides/{slide.pk}/edit/", changes).status_code == 400, changes
    assert slides.groups.values().first() == before


def test_blind_labellers_do_not_see_a_slides_status(lab, tmp_path):
    slides = import_slides(lab, tmp_path / "slides")
    slides.blind = True
    slides.save(update_fields=["blind"])
    labeller = client_for(lab.labeller)
    for url in (f"/datasets/{slides.pk}/slides/", f"/slides/{slides.groups.first().pk}/"):
        assert "positive" in client_for(lab.manager).get(url).text
        assert "positive" not in labeller.get(url).text
    assert labeller.get(f"/datasets/{slides.pk}/slides/?format=csv").status_code == 403


def test_pages_take_no_more_queries_for_more_slides_and_fields(lab, tmp_path):
    slides = import_slides(lab, tmp_path / "slides")
    viewer = client_for(lab.viewer)

    def queries(dataset):
        with CaptureQueriesContext(connection) as seen:
            for url in (
                f"/datasets/{dataset.pk}/slides/",
                f"/slides/{dataset.groups.first().pk}/",
                f"/fields/{dataset.originals.first().pk}/",
            ):
                assert viewer.get(url).status_code == 200
        return len(seen)

    assert queries(import_slides(lab, tmp_path / "more", 3, 3, "More")) == queries(slides)
