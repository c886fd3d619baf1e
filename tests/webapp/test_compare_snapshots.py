from tests.lab import client_for, run_jobs
from webapp.datasets.services import create_dataset
from webapp.labels.models import Source
from webapp.labels.services import set_label


def take(client, dataset, name):
    client.post(f"/datasets/{dataset.pk}/snapshots/", {"name": name})
    run_jobs()
    return dataset.snapshots.filter(name=name).first()


def test_two_snapshots_show_what_changed(lab, objects):
    client = client_for(lab.manager)
    items = list(objects.items.filter(label="distractor").order_by("pk")[:5])
    added, removed, moved, *relabelled = (item.pk for item in items)
    set_label(objects, [added], "", None, Source.IMPORT)
    old = take(client, objects, "Before")
    set_label(objects, [added, *relabelled], "hemozoin", lab.labeller)
    set_label(objects, [removed], "unsure", lab.labeller)
    objects.items.filter(pk=moved).update(group=objects.groups.create(name="new"))
    new = take(client, objects, "After")

    def shown(kind):
        query = {"old": old.pk, "new": new.pk, "show": kind}
        page = client_for(lab.viewer).get(f"/datasets/{objects.pk}/snapshots/changes/", query)
        assert page.context["changes"].unchanged == 145
        return {card.id: card.note for card in page.context["cards"]}

    assert shown("") == dict.fromkeys(relabelled, "distractor → hemozoin")
    assert shown("added") == {added: "added as hemozoin"}
    assert shown("removed") == {removed: "was distractor"}
    assert shown("moved") == {moved: "moved"}
    same = client.get(f"/datasets/{objects.pk}/snapshots/changes/?old={old.pk}&new={old.pk}")
    assert "Nothing was relabelled" in same.text


def test_snapshots_are_refused_with_the_reason(lab, objects):
    client, url = client_for(lab.manager), f"/datasets/{objects.pk}/snapshots/"
    snapshot = take(client, objects, "One")
    assert "already has a snapshot" in client.post(url, {"name": "One"}).text
    assert client_for(lab.labeller).post(url, {"name": "Two"}).status_code == 403
    empty, outsider = create_dataset(lab.other_project, "E", "objects"), client_for(lab.outsider)
    assert take(outsider, empty, "Nothing") is None
    assert "no labelled items" in outsider.get(f"/datasets/{empty.pk}/snapshots/").text
    foreign = f"/datasets/{empty.pk}/snapshots/changes/?old={snapshot.pk}&new={snapshot.pk}"
    assert outsider.get(foreign).status_code == 404
