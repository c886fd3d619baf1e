import tarfile

import pytest

from core.archives import as_folders
from core.folders import list_files
from detection.synthetic import write_slides
from tests.figures.articles.documents import fig, jats
from tests.two_panels import CAPTION, write_two_panels
from webapp.datasets.models import Dataset
from workers.commands.ingest import _evident_kind

INTO = ("--project", "New", "--dataset", "New")


@pytest.fixture
def package(tmp_path):
    write_two_panels(tmp_path / "PMC1/g001.jpg")
    (tmp_path / "PMC1/a.xml").write_bytes(jats(fig(caption=CAPTION)))
    with tarfile.open(tmp_path / "PMC1.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "PMC1", "")
    return tmp_path / "PMC1.tar.gz"


def test_a_package_becomes_panels_in_one_step(lab_portal, package):
    done = lab_portal.run("ingest", package, *INTO)
    assert (done.returncode, done.stderr) == (0, "")
    dataset = Dataset.objects.get(name="New", kind="figures")
    assert sorted(dataset.panels.values_list("letter", flat=True)) == ["A", "B"]
    assert set(dataset.jobs.values_list("status", flat=True)) == {"done"}


def test_jats_is_known_by_its_content(package):
    assert _evident_kind(list_files([package.parent / "PMC1/a.xml"])) == "figures"


def test_an_archive_hides_no_file_of_a_folder_with_its_name(package, tmp_path_factory):
    files, problems = as_folders(list_files([package.parent]), tmp_path_factory.mktemp("out"))
    assert not problems
    assert {"PMC1/a.xml", "PMC1.tar.gz/a.xml"} <= files.keys()


def test_a_folder_of_fields_names_its_slide_and_a_namesake_stays_out(lab_portal, tmp_path):
    for seed, status in enumerate([0, 1]):
        write_slides(tmp_path / f"scan{seed}", slides=1, fields_per_slide=1, seed=seed)
        folder = tmp_path / f"scan{seed}/synthetic-slide-01"
        done = lab_portal.run("ingest", folder, *INTO, "--kind", "fields")
        assert done.returncode == status, done.stderr
    slide = Dataset.objects.get(name="New").groups.get()
    assert (slide.name, slide.originals.count()) == ("synthetic-slide-01", 1)
