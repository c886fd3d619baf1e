import shutil

import numpy as np
import pytest

from core.folders import list_files
from core.images import BIT_DEPTH_QUESTION, Image, encode_image, read_image
from detection.find import cut_thumbnail, find_objects
from detection.synthetic import write_slides
from tests.lab import finished, import_folder, run_jobs
from webapp.datasets.services import create_dataset
from webapp.imports import services as imports
from webapp.slides.naming import slides_of_folders

FIRST = "synthetic-slide-01"


@pytest.fixture
def folder(tmp_path):
    write_slides(tmp_path / "scan", slides=2, fields_per_slide=2, seed=2)
    return tmp_path / "scan"


@pytest.fixture
def dataset(lab):
    return create_dataset(lab.project, "Slides", "objects")


def problems(upload):
    return dict(upload.problems.values_list("file", "message"))


def test_a_folder_per_slide_gives_slides_fields_and_cut_objects(dataset, folder):
    upload = import_folder(dataset, folder, as_fields=True)

    assert not problems(upload)
    slide = dataset.groups.get(name=FIRST)
    assert (slide.status, slide.patient) == ("positive", "synthetic-patient-01")
    assert slide.red_cells > 100
    field = slide.originals.get(name=f"{FIRST}/field-002.png")
    image = read_image(folder / field.name)
    items = list(field.items.order_by("pk"))
    assert [item.box for item in items] == find_objects(image).tolist()
    assert np.array_equal(items[3].read_image().pixels, cut_thumbnail(image, items[3].box).pixels)
    assert {item.group for item in items} == {slide}
    assert dataset.counts == {"": upload.tally["objects found"]}


def test_importing_again_from_another_level_adds_nothing(dataset, folder):
    import_folder(dataset, folder, as_fields=True)
    before = dataset.items.count()
    for again in (folder.parent, folder / FIRST):
        upload = import_folder(dataset, again, as_fields=True)
        assert upload.tally["fields already there"] >= 2
        assert not problems(upload)
    assert (dataset.items.count(), dataset.groups.count()) == (before, 2)


def test_neither_folders_nor_tables_label_a_fields_objects(dataset, folder):
    (folder / FIRST).rename(folder / "positive")
    (folder / "synthetic-slide-02").rename(folder / "negative")
    (folder / "slides.csv").write_text("slide,label\nPositive,positive\n")
    (folder / "labels.csv").write_text("file,label\nnegative/field-001.png,negative\n")
    upload = import_folder(dataset, folder, as_fields=True)

    assert set(dataset.items.values_list("label", flat=True)) == {""}
    assert dict(dataset.groups.values_list("name", "status")) == {
        "Positive": "positive",
        "negative": "",
    }
    assert "not used" in problems(upload)["labels.csv"]


def test_a_single_folder_is_one_slide_and_bad_files_are_reported(dataset, folder, object_files):
    (folder / FIRST / "torn.png").write_bytes(b"\x89PNG")
    shutil.copy(next(object_files.glob("*.png")), folder / FIRST / "small.png")
    upload = import_folder(dataset, folder / FIRST, as_fields=True)

    assert dataset.groups.get().originals.count() == 2
    assert problems(upload).keys() == {"torn.png", "small.png"}
    assert "--kind objects" in problems(upload)["small.png"]


def test_another_slide_of_the_same_name_is_not_merged(dataset, folder, tmp_path):
    import_folder(dataset, folder, as_fields=True)
    write_slides(tmp_path / "later", slides=1, fields_per_slide=1, seed=9)
    upload = import_folder(dataset, tmp_path / "later", as_fields=True)
    assert "rename its folder" in problems(upload)[f"{FIRST}/field-001.png"]
    assert dataset.originals.count() == 4


def test_fields_imported_as_thumbnails_are_refused_with_advice(dataset, folder):
    upload = import_folder(dataset, folder)
    assert not dataset.items.exists()
    assert ["--kind fields" in message for message in problems(upload).values()] == [True] * 4


def test_a_slide_table_alone_describes_slides_of_thumbnails(objects, tmp_path):
    table = tmp_path / "table.csv"
    table.write_text("slide,status,volume_ul\nSynthetic-Set-03,neg,0.5\nsynthetic-set-01,maybe,\n")
    counts = objects.counts
    upload = import_folder(objects, table)

    slide = objects.groups.get(name="synthetic-set-03")
    assert (slide.status, slide.volume_ul, objects.groups.count()) == ("negative", 0.5, 6)
    assert "'maybe'" in upload.problems.get().message
    assert objects.counts == counts


def test_dim_fields_ask_for_the_bit_depth_once(dataset, folder):
    for path in folder.glob("*/*.png"):
        twelve = read_image(path).pixels.astype(np.uint16) * 16 + 1
        path.write_bytes(encode_image(Image(twelve, 65535, white_assumed=True)))
    upload = imports.begin(dataset, None, as_fields=True)
    imports.add_paths(upload, list_files([folder]))
    job = imports.start(upload)
    run_jobs()
    job.refresh_from_db()
    assert job.error == BIT_DEPTH_QUESTION

    imports.answer_bit_depth(upload, 12)
    finished(job)
    assert dataset.originals.count() == 4
    assert dataset.items.first().read_image().white == 4095


@pytest.mark.parametrize(
    ("folders", "known", "slides"),
    [
        (["top/a", "top/b"], [], ["a", "b"]),
        (["a/images", "b/TIFF"], [], ["a", "b"]),
        (["positive/s1", "negative/s1", "negative/s2"], [], ["positive/s1", "negative/s1", "s2"]),
        (["top/a/row1", "top/a/row2", "top/007"], ["A", "7"], ["A", "A", "7"]),
        (["p1/s1", "p2/s1"], ["s1"], ["p1/s1", "p2/s1"]),
        (["", "a"], [], ["", "a"]),
    ],
)
def test_folders_name_their_slides(folders, known, slides):
    assert list(slides_of_folders(folders, known).values()) == slides
