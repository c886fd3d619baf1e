from tests.lab import client_for
from tests.slides import import_slides
from webapp.labels.services import set_label


def test_a_labeller_adds_a_missed_object_once(lab, tmp_path):
    slides = import_slides(lab, tmp_path / "slides")
    field, labeller = slides.originals.first(), client_for(lab.labeller)
    url, before = f"/fields/{field.pk}/add/", slides.item_count
    assert client_for(lab.viewer).post(url, {"x": 511, "y": 380}).status_code == 403

    added = labeller.post(url, {"x": 511, "y": 380}).json()
    assert (added["box"], added["added"]) == ([511, 377, 512, 384], True)
    assert field.items.get(pk=added["id"]).group == field.group
    for refused in ({"x": 511, "y": 380}, {"x": 512, "y": 0}, {"x": "-1", "y": 0}, {"x": 5}):
        assert labeller.post(url, refused).status_code == 400
    slides.refresh_from_db()
    assert slides.item_count == before + 1


def test_only_the_fields_own_objects_can_be_labelled_through_it(lab, tmp_path):
    slides = import_slides(lab, tmp_path / "slides")
    first, second = slides.originals.all()[:2]
    labeller, url = client_for(lab.labeller), f"/fields/{first.pk}/label/"
    own, other = first.items.first().pk, second.items.first().pk
    assert labeller.post(url, {"item": own, "label": "hemozoin"}).json()["label"] == "hemozoin"
    assert labeller.post(url, {"item": other, "label": "hemozoin"}).status_code == 400
    assert labeller.post(url, {"item": own, "label": "compound"}).status_code == 400
    assert slides.items.exclude(label="").get().pk == own


def test_a_blind_labeller_sees_only_their_own_labels(lab, tmp_path):
    slides = import_slides(lab, tmp_path / "slides")
    field = slides.originals.first()
    ids = list(field.items.values_list("pk", flat=True))
    set_label(slides, ids, "hemozoin", lab.teammate)
    set_label(slides, ids[:1], "distractor", lab.labeller)
    field.items.update(predicted="hemozoin", score=0.9)
    slides.blind = True
    slides.save(update_fields=["blind"])

    boxes = client_for(lab.labeller).get(f"/fields/{field.pk}/").context["boxes"]
    assert {box["id"]: box["label"] for box in boxes if box["label"]} == {ids[0]: "distractor"}
    assert "hemozoin" not in str(boxes)


def test_outsiders_get_no_field(lab, tmp_path):
    slides = import_slides(lab, tmp_path / "slides")
    for ending in ("", "picture/", "file/"):
        url = f"/fields/{slides.originals.first().pk}/{ending}"
        assert client_for(lab.viewer).get(url).status_code == 200
        assert client_for(lab.outsider).get(url).status_code == 404
