import os
import signal
import tarfile

import pytest

from figures.articles import reader, sources
from figures.imageclef import write_separation
from tests.figures.articles.documents import TITLE, fig, jats, paper, picture
from tests.lab import client_for, finished, import_folder, run_jobs
from tests.two_panels import BOXES, CAPTION, write_two_panels
from webapp.datasets.purge import start_item_purge
from webapp.datasets.services import configure, create_dataset
from webapp.exports.formats import FORMATS
from webapp.labels.services import set_archived, set_label
from webapp.panels.corrections import change_box
from webapp.panels.services import boxes_of
from workers.kinds.importing import article_figures, articles


@pytest.fixture
def dataset(lab):
    return create_dataset(lab.project, "Articles", "figures")


@pytest.fixture
def drop(dataset, tmp_path_factory):
    """Import files, given by name, and return the problems."""

    def drop(files):
        folder = tmp_path_factory.mktemp("drop")
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        return [str(problem) for problem in import_folder(dataset, folder).problems.all()]

    return drop


@pytest.fixture
def compound(tmp_path):
    write_two_panels(tmp_path / "two.png")
    return (tmp_path / "two.png").read_bytes()


def test_a_pmc_package_gives_figures_captions_verdicts_and_panels(lab, dataset, drop, tmp_path):
    write_two_panels(tmp_path / "PMC1/g001.jpg")
    (tmp_path / "PMC1/g001.gif").write_bytes(picture("GIF", 80))
    (tmp_path / "PMC1/a.nxml").write_bytes(xml := jats(fig(caption=CAPTION)))
    with tarfile.open(tmp_path / "package", "w:gz") as package:
        package.add(tmp_path / "PMC1", "PMC1")

    assert drop({"PMC1.tar.gz": (tmp_path / "package").read_bytes()}) == []

    item, article = dataset.items.get(), dataset.groups.get()
    assert (item.number, item.caption, item.predicted) == ("1", CAPTION, "compound")
    assert (article.title, article.doi, article.licence) == (TITLE, "10.1234/abc.1", "CC BY-NC 4.0")
    assert [panel.letter for panel in item.panels.order_by("position")] == ["A", "B"]
    viewer, url = client_for(lab.viewer), f"/articles/files/{item.original_id}/"
    assert url in viewer.get(f"/datasets/{dataset.pk}/articles/").text
    assert viewer.get(url).getvalue() == xml
    assert client_for(lab.outsider).get(url).status_code == 404


PDF, XML = {"pdf/a.pdf": paper()}, {"xml/b.xml": jats()}
PICTURE = {"xml/g001.jpg": picture()}


@pytest.mark.parametrize(
    "imports",
    [
        [PDF | XML],
        [PDF | XML | PICTURE],
        [PDF, XML],
        [XML, PDF],
        [XML | PICTURE, PDF, PDF],
        [PICTURE, XML | PICTURE, PICTURE],
        [{"no-doi.pdf": paper(doi="")}, XML | PICTURE, {"no-doi.pdf": paper(doi="")}],
    ],
)
def test_an_article_that_arrives_twice_is_one_with_the_xmls_words(dataset, drop, imports):
    problems = [drop(files) for files in imports]

    item, article = dataset.items.get(), dataset.groups.get()
    assert (item.group, item.number, item.caption) == (article, "1", "From the XML.")
    assert (article.doi, article.licence) == ("10.1234/abc.1", "CC BY-NC 4.0")
    assert item.panels.first().caption == "From the XML."
    assert problems[-1] == [] and dataset.item_count == 1


def test_labels_and_corrections_outlast_the_second_arrival(lab, dataset, drop):
    drop(PDF)
    item = dataset.items.get()
    set_label(dataset, [item.pk], "compound", lab.labeller)
    change_box(item, None, [1, 2, 30, 40], lab.labeller)
    boxes = boxes_of(item.pk)

    drop(XML | PICTURE)

    again = dataset.items.get()
    assert (again.file, again.label, boxes_of(item.pk)) == (item.file, "compound", boxes)
    assert dataset.originals.count() == 2


def test_equal_titles_with_two_dois_are_two_articles(dataset, drop):
    drop({"a.pdf": paper("10.1234/abc.2"), "b.pdf": paper("10.1234/abc.3")})
    assert dataset.groups.count() == dataset.items.count() == 2


def test_a_table_labels_an_articles_images_and_its_real_faults_remain(dataset, drop):
    table = b"file,label\nxml/g001.jpg,compound\nabsent.jpg,single\n"
    (problem,) = drop(XML | PICTURE | {"labels.csv": table})
    assert "absent.jpg" in problem
    assert dataset.items.get().label == "compound"


def test_class_folders_label_an_articles_images(dataset, drop, compound):
    files = {"a.xml": jats(fig() + fig("Figure 2.", "g002"))}
    assert drop(files | {"NOCOMP/g001.jpg": picture(), "COMP/g002.png": compound}) == []
    assert dict(dataset.items.values_list("number", "label")) == {"1": "single", "2": "compound"}


def test_problems_name_the_file_and_the_cause(dataset, drop):
    files = {"xml/b.xml": jats(fig() + fig("Figure 2.", "lost")), "cut.pdf": b"%PDF-1.4 no more"}
    missing, damaged = drop(files | PICTURE)
    assert missing == "xml/b.xml: Figure 2: its image lost is missing."
    assert damaged.startswith("cut.pdf: ") and dataset.items.count() == 1


@pytest.mark.parametrize("folder", ["", "xml/"])
def test_a_pdf_that_crashes_the_library_costs_only_itself(dataset, drop, monkeypatch, folder):
    def crashing(read):
        def crash(path):
            if path.read_bytes() == b"poison":
                os.kill(os.getpid(), signal.SIGKILL)
            return read(path)

        return crash

    monkeypatch.setattr(reader, "read_pdf", crashing(reader.read_pdf))
    for module in (sources, articles):
        monkeypatch.setattr(module, "read_pdf_metadata", crashing(module.read_pdf_metadata))

    (problem,) = drop(
        XML | PICTURE | {f"{folder}bad.pdf": b"poison", "z.pdf": paper("10.1234/abc.9")}
    )

    assert problem.startswith(f"{folder}bad.pdf: The reader crashed")
    assert dataset.items.count() == 2


def test_a_pdf_that_hangs_the_library_is_stopped(drop, monkeypatch):
    monkeypatch.setattr(article_figures, "CPU_SECONDS", 0.05)
    monkeypatch.setattr(reader, "read_pdf", lambda path: sum(range(10**11)))
    (problem,) = drop(PDF)
    assert "was stopped after" in problem


def test_imported_boxes_are_truth_but_never_replace_a_correction(lab, dataset, drop, compound):
    given = {"two": [[0, 0, 200, 300], [200, 0, 641, 300]], "absent": BOXES}
    (problem,) = drop({"images/two.png": compound, "truth.xml": write_separation(given)})
    item = dataset.items.get()
    run_jobs()
    assert problem == "truth.xml: No figure is named 'absent'."
    assert boxes_of(item.pk) == [[0, 0, 200, 300], [200, 0, 640, 300]]
    assert item.split.origin == "import"

    (problem,) = drop({"large.xml": write_separation({"two": [[0, 0, 2000, 900]]})})
    assert "640 × 300" in problem

    change_box(item, [0, 0, 200, 300], None, lab.labeller)
    (problem,) = drop({"later.xml": write_separation({"two": BOXES})})
    assert "the correction stays" in problem and boxes_of(item.pk) == [[200, 0, 640, 300]]


def test_an_export_of_an_articles_figures_imports_back_as_the_same_items(dataset, drop, tmp_path):
    drop(PDF)
    FORMATS["folders"].write(dataset, tmp_path / "export")
    drop({"export.zip": (tmp_path / "export").read_bytes()})
    assert dataset.items.count() == dataset.groups.count() == 1


def test_a_table_that_comes_again_with_its_article_names_no_earlier_item(dataset, drop):
    files = XML | PICTURE | {"labels.csv": b"file,label\nxml/g001.jpg,compound\n"}
    assert drop(files) == drop(files) == []
    assert dataset.imports.latest("pk").tally == {"articles already there": 1, "already there": 1}


def test_an_articles_files_are_purged_with_its_last_figure(lab, dataset, drop, compound):
    xml = jats(fig() + fig("Figure 2.", "g002"))
    drop({"a.xml": xml, "a.pdf": paper(), "g001.jpg": picture(), "g002.png": compound})
    files = [dataset.file_path(original.file) for original in dataset.originals.all()]
    awaiting = dataset.originals.create(group=dataset.groups.create(name="No pictures yet"))
    for item in list(dataset.items.all()):
        assert [file.exists() for file in files] == [True, True]
        set_archived(dataset, [item.pk], True)
        finished(start_item_purge(dataset, 1, lab.manager))
    assert not any(file.exists() for file in files)
    assert dataset.originals.get() == awaiting


def test_a_figures_page_shows_its_picture_once(lab, dataset, drop):
    drop(XML | PICTURE)
    url = dataset.items.get().get_absolute_url()
    for blind in (False, True):
        configure(dataset, dataset.name, blind=blind)
        page = client_for(lab.labeller).get(url).text
        assert page.count(f'src="{url}picture/"') == 1
        assert "From the XML." in page
