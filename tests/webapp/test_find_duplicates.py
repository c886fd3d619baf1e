from PIL import Image

from tests.lab import client_for, import_folder, run_jobs
from webapp.datasets.services import configure, create_dataset
from webapp.labels.services import set_archived
from webapp.snapshots.services import freeze


def search(user, dataset):
    client, url = client_for(user), f"/datasets/{dataset.pk}/duplicates/"
    client.post(url)
    run_jobs()
    return client.get(url)


def test_smaller_copies_are_found_with_conflicts_first_and_share_a_side(lab, figures, tmp_path):
    agreeing, conflicting = figures.items.filter(label="single").order_by("pk")[:2]
    for item, label in ((agreeing, "single"), (conflicting, "compound")):
        (tmp_path / label).mkdir()
        with Image.open(figures.file_path(item.file)) as image:
            image.convert("RGB").reduce(2).save(tmp_path / label / "copy.jpg", quality=85)
    import_folder(figures, tmp_path)

    sets = search(lab.manager, figures).context["sets"]
    assert [([card.name for card in each.cards], each.conflicting) for each in sets] == [
        ([conflicting.name, "compound/copy.jpg"], True),
        ([agreeing.name, "single/copy.jpg"], False),
    ]
    frozen = freeze(figures, None).frozen
    side = dict(zip(frozen.ids.tolist(), frozen.groups.tolist(), strict=True))
    assert all(len({side[card.id] for card in each.cards}) == 1 for each in sets)

    set_archived(figures, [conflicting.pk], True)
    url = f"/datasets/{figures.pk}/duplicates/"
    assert "labels conflict<" not in client_for(lab.viewer).get(url).text
    assert 'data-do="archive"' in client_for(lab.manager).get(url).text
    assert 'data-do="archive"' not in client_for(lab.labeller).get(url).text
    assert client_for(lab.labeller).post(url).status_code == 403
    configure(figures, figures.name, blind=True)
    assert client_for(lab.labeller).get(url).status_code == 403


def test_an_empty_dataset_has_no_duplicates(lab):
    page = search(lab.manager, create_dataset(lab.project, "Empty", "objects"))
    assert "There were no duplicates" in page.text
