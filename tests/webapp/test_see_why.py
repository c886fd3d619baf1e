import pytest

from detection.explain import boundaries, view_object
from tests.lab import client_for, finished
from tests.slides import import_slides, train
from webapp.registry.services import start_run
from webapp.slides import evidence


def traces(client, url, figure):
    return {trace["name"]: trace for trace in client.get(url, {"figure": figure}).json()["data"]}


def test_a_datasets_figures_show_its_objects_and_lead_to_them(lab, objects):
    viewer, url = client_for(lab.viewer), f"/datasets/{objects.pk}/why/chart/"
    assert {"hemozoin", "distractor", "threshold"} <= traces(viewer, url, 3).keys()
    colours = traces(viewer, url, 4)
    assert "colour threshold" in colours
    page, picture = colours["hemozoin"]["customdata"][0]
    item = viewer.get(page).context["item"]
    assert item.label == "hemozoin"
    hue = view_object(item.read_image(), evidence.of_dataset(objects).cascade).hue
    assert colours["hemozoin"]["x"][0] == pytest.approx(hue, abs=1e-4)
    assert viewer.get(picture)["Content-Type"] == "image/png"
    assert viewer.get(url, {"figure": 5, "format": "csv"}).text.startswith(
        "series,Asymmetry,Purity"
    )
    assert viewer.get(url, {"figure": 6}).status_code == 400


def test_a_cascades_page_and_its_objects_show_its_own_stages(lab, objects):
    version, viewer = train(objects, "cascade"), client_for(lab.viewer)
    run = start_run(version, objects, None)
    finished(run.job)
    cut = boundaries(version.load().method).asymmetry_threshold
    line = traces(viewer, f"/models/{version.pk}/why/chart/", 5)["symmetry threshold"]
    assert line["x"] == [round(cut, 5)] * 2

    for stage, words in (("colour", "colour stage rejects it"), ("", "passes both stages")):
        prediction = next(p for p in run.predictions.all() if p.details["rejected_by"] == stage)
        assert words in viewer.get(f"/items/{prediction.item_id}/why/").text
        star = traces(viewer, f"/items/{prediction.item_id}/why/chart/", 4)["this object"]
        assert star["x"] == [prediction.details["hue"]]

    version.snapshot.delete()
    assert traces(viewer, f"/models/{version.pk}/why/chart/", 4).keys() == {"colour threshold"}


def test_unlabelled_objects_are_drawn_without_thresholds(lab, tmp_path):
    slides = import_slides(lab, tmp_path / "slides")
    viewer = client_for(lab.viewer)
    for figure in (4, 5):
        assert traces(viewer, f"/datasets/{slides.pk}/why/chart/", figure).keys() == {"no label"}
    assert "Mask and centre" in viewer.get(f"/items/{slides.items.first().pk}/why/").text


def test_the_sample_is_bounded_and_spread_over_the_slides(objects, monkeypatch):
    monkeypatch.setattr(evidence, "PER_CLASS", 24)
    seen = evidence.of_dataset(objects)
    distractors = [
        i.id for i, label in zip(seen.items, seen.labels, strict=True) if label == "distractor"
    ]
    assert len(distractors) <= 24
    assert objects.items.filter(pk__in=distractors).values("group").distinct().count() == 6


def test_blind_labellers_are_not_shown_why(lab, objects):
    objects.blind = True
    objects.save(update_fields=["blind"])
    labeller, item = client_for(lab.labeller), objects.items.first()
    for url in (f"/items/{item.pk}/why/", f"/datasets/{objects.pk}/why/"):
        assert labeller.get(url).status_code == labeller.get(f"{url}chart/").status_code == 403
