import numpy as np
import pytest

from core.errors import GlintError
from core.images import Image, encode_image, read_image
from detection.find_boxes import thumbnail_side
from detection.synthetic import write_slides
from tests.lab import client_for, finished, import_folder, run_jobs
from tests.slides import import_slides
from webapp.datasets.services import create_dataset
from webapp.labels.services import set_label
from webapp.slides import services
from webapp.slides.objects import add_object


def test_finding_again_keeps_labels_and_added_objects(lab, tmp_path):
    slides = import_slides(lab, tmp_path / "slides")
    field = slides.originals.first()
    labelled = list(field.items.values_list("pk", flat=True))
    set_label(slides, labelled, "hemozoin", lab.labeller)
    added = add_object(field, 510, 382, lab.labeller)
    before = set(slides.items.values_list("pk", flat=True))

    client_for(lab.manager).post(f"/datasets/{slides.pk}/find-again/", {"object_size": 60})
    finished(slides.jobs.get(kind="finding"))

    slides.refresh_from_db()
    after = set(slides.items.values_list("pk", flat=True))
    assert before - after, "unlabelled objects that are no longer found go"
    assert {*labelled, added.pk} <= after
    assert slides.counts == {"hemozoin": len(labelled), "": len(after) - len(labelled)}
    assert set(slides.items.values_list("width", flat=True)) == {thumbnail_side(60)}
    assert field.items.filter(label="hemozoin", kept__found=False).exists()

    finished(services.find_again(slides, 12, None))
    assert slides.items.count() == len(before)
    assert list(slides.items.filter(kept__found=False)) == [added]


def test_finding_again_at_the_same_size_changes_nothing(lab, tmp_path):
    slides = import_slides(lab, tmp_path / "slides")
    slides.items.update(score=0.5)
    before = list(slides.items.order_by("pk").values())
    finished(services.find_again(slides, 12, None))
    assert list(slides.items.order_by("pk").values()) == before


def test_only_one_change_runs_at_a_time_and_only_for_managers(lab, tmp_path):
    slides = import_slides(lab, tmp_path / "slides")
    url = f"/datasets/{slides.pk}/find-again/"
    assert client_for(lab.labeller).post(url, {"object_size": 9}).status_code == 403
    assert client_for(lab.manager).post(url, {"object_size": 2}).status_code == 400
    services.find_again(slides, 9, None)
    with pytest.raises(GlintError, match="Wait for it"):
        services.find_again(slides, 10, None)
    assert slides.jobs.filter(kind="finding").count() == 1


def test_a_wrong_bit_depth_can_be_corrected_but_not_made_impossible(lab, tmp_path):
    write_slides(tmp_path / "fields", 1, 1, seed=2)
    path = next(tmp_path.glob("fields/*/*.png"))
    pixels = read_image(path).pixels
    twelve = pixels.astype(np.uint16) * 16 + 1
    path.write_bytes(encode_image(Image(twelve, 65535, white_assumed=True)))
    (tmp_path / "one.png").write_bytes(encode_image(Image(twelve[:60, :60], 65535, True)))
    dataset = create_dataset(lab.project, "Deep", "objects", bit_depth=16)
    import_folder(dataset, tmp_path / "fields", as_fields=True)
    import_folder(dataset, tmp_path / "one.png")
    ids = list(dataset.items.values_list("pk", flat=True))
    set_label(dataset, ids[:1], "hemozoin", lab.labeller)

    def brightness():
        shown = dataset.items.order_by("pk").values_list("thumbnail__data", flat=True)
        return np.array([read_image(bytes(data)).pixels.mean() for data in shown])

    dark = brightness()
    job = services.correct_bit_depth(dataset, 10, None)
    run_jobs()
    job.refresh_from_db()
    dataset.refresh_from_db()
    assert "Nothing was changed" in job.error
    assert dataset.bit_depth == 16

    client_for(lab.manager).post(f"/datasets/{dataset.pk}/bit-depth/", {"bit_depth": 12})
    finished(dataset.jobs.first())
    dataset.refresh_from_db()
    assert (brightness() > 10 * dark).all()
    assert {item.read_image().white for item in dataset.items.all()} == {4095}
    assert dataset.items.get(label="hemozoin").pk == ids[0]
