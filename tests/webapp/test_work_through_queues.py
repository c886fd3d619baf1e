import numpy as np

from tests.lab import client_for, import_folder, run_experiment, run_jobs
from tests.webapp.labelling import bare_dataset, send, shown
from webapp.datasets.models import Item
from webapp.labels.services import set_label


def test_the_uncertain_queue_explains_itself_then_lists_the_closest_calls(lab):
    dataset, ids = bare_dataset(lab.project)
    labeller, url = client_for(lab.labeller), f"/datasets/{dataset.pk}/uncertain/"
    assert "needs a model" in labeller.get(url).text

    for pk, distance in zip(ids, (0.3, 0.1, 0.2, 0.0), strict=False):
        Item.objects.filter(pk=pk).update(
            predicted="hemozoin", score=0.5 + distance, uncertainty=-distance
        )
    set_label(dataset, [ids[3]], "hemozoin", lab.labeller)
    response = labeller.get(url)
    assert shown(response) == [ids[1], ids[2], ids[0]]
    assert "data-queue" in response.text
    assert "data-queue" not in labeller.get(dataset.get_absolute_url()).text


def test_wrong_labels_come_up_as_probably_mislabelled_until_checked(lab, objects):
    labeller, url = client_for(lab.labeller), f"/datasets/{objects.pk}/mislabelled/"
    assert shown(labeller.get(url)) == []
    wrong = list(objects.items.filter(label="hemozoin").values_list("pk", flat=True))[::8]
    set_label(objects, wrong, "distractor", lab.labeller)
    run_experiment(objects, "polar-svm")

    listed = shown(labeller.get(url))
    assert len(set(wrong) & set(listed[: 3 * len(wrong)])) > len(wrong) / 2
    first = labeller.get(url, {"size": 2})
    assert shown(labeller.get(url, {"after": first.context["page"].after})) == listed[2:]
    send(lab.labeller, objects, label=Item.objects.get(pk=listed[0]).label, items=listed[:1])
    assert shown(labeller.get(url)) == listed[1:]


def test_similar_items_mostly_share_a_label_and_a_copy_comes_first(lab, objects, tmp_path):
    item, labeller = objects.items.first(), client_for(lab.labeller)
    url = f"/items/{item.pk}/similar/"
    assert shown(labeller.get(url)) == [item.pk]
    assert client_for(lab.viewer).post(f"{url}measure/").status_code == 403
    labeller.post(f"{url}measure/")
    run_jobs()
    distractor = {item.pk: item.label == "distractor" for item in objects.items.all()}
    lists = [shown(labeller.get(f"/items/{pk}/similar/?size=3")) for pk in list(distractor)[::8]]
    assert np.mean([distractor[one] == distractor[pk] for one, *near in lists for pk in near]) > 0.7

    (tmp_path / "copy.png").write_bytes(objects.file_path(item.file).read_bytes())
    import_folder(objects, tmp_path / "copy.png")
    assert labeller.get(url).context["outdated"]
    labeller.post(f"{url}measure/")
    run_jobs()
    copy = objects.items.latest("pk").pk
    assert (
        shown(labeller.get(url))[:2]
        == shown(labeller.get(url, {"label": "none"}))
        == [item.pk, copy]
    )
