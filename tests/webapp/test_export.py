import csv
import io

import pytest

from tests.lab import client_for, finished, import_folder, run_jobs
from webapp.datasets.models import Item
from webapp.datasets.services import create_dataset
from webapp.exports.services import start_export
from webapp.labels.models import Source
from webapp.labels.services import set_label


def exported(dataset, format):
    export = start_export(dataset, format, None)
    finished(export.job)
    export.refresh_from_db()
    return dataset.file_path(export.file)


def imported_back(dataset, tmp_path, into=None):
    archive = tmp_path / "export.zip"
    archive.write_bytes(exported(dataset, "folders").read_bytes())
    copy = into or create_dataset(dataset.project, "Copy", dataset.kind)
    assert not list(import_folder(copy, archive).problems.all())
    return copy


def contents(dataset):
    fields = "file", "label", "label_source", "group__name", "group__patient", "caption", "number"
    return sorted(dataset.live_items.values_list(*fields), key=str)


def test_a_viewer_exports_a_table_in_which_text_stays_text(lab, objects):
    first, archived = objects.items.order_by("pk")[:2]
    objects.items.filter(pk=first.pk).update(name="=1+1.png", score=-0.5)
    objects.items.filter(pk=archived.pk).update(archived=True)
    client, url = client_for(lab.viewer), f"/datasets/{objects.pk}/exports/"
    for _ in range(2):
        client.post(url, {"format": "table"})
    link = objects.exports.get().get_absolute_url()
    assert client.get(link).status_code == 404
    run_jobs()
    assert link in client.get(url).text
    rows = list(csv.DictReader(io.StringIO(client.get(link).getvalue().decode("utf-8-sig"))))
    assert len(rows) == 149
    assert (rows[0]["file"], rows[0]["score"]) == ("'=1+1.png", "-0.5")
    assert (rows[0]["label"], rows[0]["slide"]) == (first.label, first.group.name)
    assert client_for(lab.outsider).get(link).status_code == 404
    assert client.post(url, {"format": "nonsense"}).status_code == 400


def test_only_managers_export_a_blind_dataset(lab, objects):
    exported(objects, "table")
    objects.blind = True
    objects.save(update_fields=["blind"])
    for url in (f"/datasets/{objects.pk}/exports/", objects.exports.get().get_absolute_url()):
        assert client_for(lab.labeller).get(url).status_code == 403
        assert client_for(lab.manager).get(url).status_code == 200


def test_a_new_export_replaces_the_last_and_its_file(lab, objects):
    first = exported(objects, "table")
    assert exported(objects, "table") == first and first.exists()
    set_label(objects, [objects.items.first().pk], "unsure", lab.manager)
    assert exported(objects, "table").exists() and not first.exists()
    assert objects.exports.count() == 1


@pytest.mark.parametrize("kind", ["objects", "figures"])
def test_class_folders_import_back_whole(lab, kind, request, tmp_path):
    dataset = request.getfixturevalue(kind)
    ids = list(dataset.items.order_by("pk").values_list("pk", flat=True))
    yes, no = dataset.labels[:2]
    set_label(dataset, ids[:3], "", None, Source.IMPORT)
    set_label(dataset, ids[1:2], yes, lab.manager, Source.MODEL)
    set_label(dataset, ids[2:3], "unsure", None, Source.IMPORT)
    Item.objects.filter(pk__in=ids[3:9]).update(name="a/É 1.png", caption='=A, "b"\nc')
    Item.objects.filter(dataset__kind="figures").update(number="S1")
    Item.objects.filter(pk__in=ids[7:10]).update(group=None)
    Item.objects.filter(pk=ids[4]).update(file=Item.objects.get(pk=ids[3]).file)
    dataset.groups.update(patient="007")
    expected = contents(dataset)
    set_label(dataset, ids[:1], yes, lab.labeller)
    set_label(dataset, ids[:1], no, lab.teammate)
    assert contents(imported_back(dataset, tmp_path)) == expected


def test_importing_an_export_into_its_own_dataset_changes_nothing(objects, tmp_path):
    before = contents(objects)
    assert contents(imported_back(objects, tmp_path, into=objects)) == before


def test_the_slide_table_comes_back(objects, tmp_path):
    objects.groups.update(status="positive", red_cells=4100, volume_ul=1.125)
    objects.groups.create(name="No objects", status="negative", patient="P9")
    fields = "name", "status", "patient", "red_cells", "volume_ul"
    slides = imported_back(objects, tmp_path).groups.values_list(*fields)
    assert list(slides) == list(objects.groups.values_list(*fields))


def test_titles_dois_and_licences_come_back(figures, tmp_path):
    figures.groups.update(title='=Rings, "young"', doi="10.1000/x.1", licence="CC BY 4.0")
    fields = "name", "title", "doi", "licence"
    articles = imported_back(figures, tmp_path).groups.values_list(*fields)
    assert list(articles) == list(figures.groups.values_list(*fields))


def test_a_table_of_credits_fills_gaps_and_reports_a_slipped_row(figures, tmp_path):
    first, second = figures.groups.all()[:2]
    figures.groups.update(title="Known")
    table = tmp_path / "articles.csv"
    table.write_text(f"Article,Title,License\n{first},Rings, young,CC0\n{second},Other,CC0\n")
    (problem,) = import_folder(figures, table).problems.all()
    assert problem.message.startswith("Row 2: It has 4 cells")
    assert list(figures.groups.values_list("title", "licence")[:2]) == [
        ("Known", ""),
        ("Known", "CC0"),
    ]


def test_titles_that_differ_within_an_article_are_not_its_title(figures, tmp_path):
    group, table = figures.groups.first(), tmp_path / "sources.csv"
    table.write_text("article,title,doi\n" + "".join(f"{group},{t},10.1/x\n" for t in "ABA"))
    import_folder(figures, table)
    group.refresh_from_db()
    assert (group.title, group.doi) == ("", "10.1/x")
