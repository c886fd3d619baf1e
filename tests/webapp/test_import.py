import io
import json
import shutil
import zipfile

import numpy as np
import PIL.Image
import pytest
import tifffile
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.lab import client_for, finished, import_folder, run_jobs
from webapp import store
from webapp.datasets.services import create_dataset
from webapp.imports.models import Import
from webapp.labels.models import LabelEvent
from webapp.labels.services import set_label


def png(seed):
    file = io.BytesIO()
    pixels = np.random.default_rng(seed).integers(0, 256, (20, 20, 3), np.uint8)
    PIL.Image.fromarray(pixels).save(file, "PNG")
    return file.getvalue()


def deep_tiff(peak):
    file = io.BytesIO()
    pixels = np.random.default_rng(peak).integers(0, peak, (20, 20, 3), np.uint16)
    tifffile.imwrite(file, pixels, photometric="rgb")
    return file.getvalue()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


@pytest.fixture
def dataset(lab):
    return create_dataset(lab.project, "Empty", "objects")


@pytest.fixture
def upload(lab, dataset):
    """Sends files as the browser does, and works the job off."""
    manager = client_for(lab.manager)

    def send(files):
        url = manager.post(f"/datasets/{dataset.pk}/imports/begin/").json()["url"]
        parts = [SimpleUploadedFile("file", data) for data in files.values()]
        manager.post(f"{url}files/", {"names": json.dumps(list(files)), "files": parts})
        manager.post(f"{url}start/")
        run_jobs()
        dataset.refresh_from_db()
        return Import.objects.first()

    return send


def labels(dataset):
    return dict(dataset.items.values_list("name", "label"))


def test_an_untidy_zip_imports_with_labels_and_names_its_bad_files(dataset, upload):
    members = {
        "run/Positive/é.PNG": png(1),
        "run/negative/é.PNG": png(2),
        "run/negative/cut.png": png(3)[:200],
        "run/negative/Thumbs.db": b"x",
        "run/notes.docx": b"x",
        "__MACOSX/run/._é.PNG": b"x",
    }
    report = upload({"lab.zip": zipped(members)})
    assert labels(dataset) == {
        "lab/run/Positive/é.PNG": "hemozoin",
        "lab/run/negative/é.PNG": "distractor",
    }
    problems = set(report.problems.values_list("file", flat=True))
    assert problems == {"lab/run/negative/cut.png", "lab/run/notes.docx"}
    assert not any(store.scratch(report.scratch_name).iterdir())


def test_the_original_downloads_unchanged_under_its_name(lab, dataset, upload):
    upload({"../../slide/a b.png": png(1)})
    item = dataset.items.get(name="slide/a b.png")
    response = client_for(lab.viewer).get(f"/items/{item.pk}/file/")
    assert response.getvalue() == png(1)
    assert response["Content-Disposition"] == 'attachment; filename="a b.png"'
    assert response["Content-Type"] == "application/octet-stream"


def test_importing_again_as_a_zip_adds_nothing(objects, object_files, tmp_path):
    before = labels(objects), objects.counts, LabelEvent.objects.count(), objects.groups.count()
    shutil.make_archive(tmp_path / "again", "zip", object_files)
    report = import_folder(objects, tmp_path / "again.zip")
    after = labels(objects), objects.counts, LabelEvent.objects.count(), objects.groups.count()
    assert after == before
    assert report.tally == {"already there": 150}


def test_importing_again_keeps_a_persons_correction(lab, dataset, upload):
    upload({"hemozoin/a.png": png(1)})
    set_label(dataset, [dataset.items.get().pk], "distractor", lab.labeller)
    upload({"hemozoin/a.png": png(1)})
    assert labels(dataset) == {"hemozoin/a.png": "distractor"}


def test_a_table_that_comes_later_labels_earlier_items(dataset, upload):
    upload({"x/a.png": png(1), "x/b.png": png(2)})
    report = upload({"labels.csv": b"File;Label;Slide\na;Positive;S1\nb.png;purple;S1\nc.png;0;S2"})
    assert labels(dataset) == {"x/a.png": "hemozoin", "x/b.png": ""}
    assert list(dataset.items.values_list("group__name", flat=True)) == ["S1", "S1"]
    assert report.problems.count() == 2
    assert dataset.counts == {"": 1, "hemozoin": 1}


def test_dim_16_bit_images_are_asked_about_once(lab, dataset, upload):
    report, manager = upload({"a.tif": deep_tiff(4096)}), client_for(lab.manager)
    assert not dataset.items.exists()
    assert "How many bits" in manager.get(report.get_absolute_url()).text
    manager.post(f"/imports/{report.pk}/bit-depth/", {"bit_depth": 12})
    finished(report.job)
    assert upload({"b.tif": deep_tiff(1000)}).job.status == "done"
    assert [item.read_image().white for item in dataset.items.all()] == [4095, 4095]


def test_one_bright_image_shows_that_the_dim_ones_have_16_bits(dataset, upload):
    upload({"dim.tif": deep_tiff(4096), "bright.tif": deep_tiff(60000)})
    assert [item.read_image().white for item in dataset.items.all()] == [65535, 65535]


def test_another_projects_copy_of_a_file_goes_unnoticed(lab, objects, object_files):
    other = create_dataset(lab.other_project, "Objects", "objects")
    assert import_folder(other, object_files).tally == {"objects added": 150}
    file = other.items.first().file
    assert not other.file_path(file).samefile(objects.file_path(file))


def test_new_figures_get_the_starters_verdicts_but_no_labels(lab, figure_files):
    dataset = create_dataset(lab.project, "New", "figures")
    import_folder(dataset, *sorted(figure_files.rglob("*.[jp][pn]g"))[:4])
    assert dataset.items.exclude(predicted="").count() == 4
    assert not dataset.items.filter(label_source="model").exists()
