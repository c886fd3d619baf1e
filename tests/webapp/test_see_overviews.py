from collections import Counter

from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.lab import client_for, run_experiment
from webapp.datasets import overview
from webapp.datasets.services import create_dataset
from webapp.labels.models import Source
from webapp.labels.services import set_label
from webapp.projects import activity


def ids_of(dataset):
    return list(dataset.items.order_by("pk").values_list("pk", flat=True))


def home(user, project):
    return client_for(user).get(project.get_absolute_url())


def test_the_overview_pages_through_every_slide_and_back(lab, objects, monkeypatch):
    monkeypatch.setattr(overview, "MOST_ROWS", 4)
    set_label(objects, ids_of(objects)[:3], "", None, Source.IMPORT)
    client, url = client_for(lab.viewer), f"/datasets/{objects.pk}/"
    response = client.get(url)
    assert "147 of 150" in response.text
    first = response.context["groups"]
    second = client.get(url, {"after": first.after}).context["groups"]
    assert (first.before, second.after) == (None, None)
    assert client.get(url, {"before": second.before}).context["groups"] == first
    shown = {
        (group.pk, part.label): part.number
        for group, balance in first.rows + second.rows
        for part in balance.shares
        if part.number
    }
    assert shown == Counter(objects.items.values_list("group_id", "label"))


def test_a_blind_labeller_sees_no_counts_by_label_and_only_their_own_activity(lab, objects):
    ids = ids_of(objects)
    set_label(objects, ids[:2], "unsure", lab.labeller)
    set_label(objects, ids[2:5], "unsure", lab.teammate)
    settings = f"/datasets/{objects.pk}/settings/"
    assert client_for(lab.labeller).post(settings, {"name": "X"}).status_code == 403
    client_for(lab.manager).post(settings, {"name": "Trial", "blind": "on"})
    for url in (f"/datasets/{objects.pk}/", lab.project.get_absolute_url()):
        assert "hemozoin" not in client_for(lab.labeller).get(url).text
        assert "hemozoin" in client_for(lab.manager).get(url).text
    events = home(lab.labeller, lab.project).context["events"]
    assert [(event.author, event.text) for event in events] == [
        ("labeller", "Gave 2 labels in Trial")
    ]
    assert len(home(lab.manager, lab.project).context["events"]) == 3


def test_activity_says_when_it_has_not_counted_everything(lab, objects, monkeypatch):
    monkeypatch.setattr(activity, "ACTIONS_READ", 3)
    for pk in ids_of(objects)[:5]:
        set_label(objects, [pk], "unsure", lab.labeller)
    assert "Gave at least 3 labels" in home(lab.viewer, lab.project).text


def test_the_next_step_follows_the_work_and_the_role(lab, objects):
    def buttons(project=lab.project, people=(lab.manager, lab.labeller, lab.viewer)):
        return [home(user, project).context["step"].button for user in people]

    assert buttons(lab.other_project, [lab.outsider]) == ["Create a dataset"]
    create_dataset(lab.other_project, "Empty", "figures")
    assert buttons(lab.other_project, [lab.outsider]) == ["Import files"]
    first = ids_of(objects)[:1]
    set_label(objects, first, "", None, Source.IMPORT)
    assert buttons() == ["Run an experiment", "Label", "Open the gallery"]
    run_experiment(objects, "cascade")
    assert buttons() == ["Open the experiment", "Label", "See its results"]
    set_label(objects, first, "hemozoin", lab.labeller)
    set_label(objects, first, "distractor", lab.teammate)
    assert buttons() == ["Settle disagreements", "See its results", "See its results"]


def test_queries_do_not_grow_with_datasets_or_slides(lab, objects):
    client = client_for(lab.labeller)

    def queries():
        with CaptureQueriesContext(connection) as captured:
            client.get(lab.project.get_absolute_url())
            client.get(f"/datasets/{objects.pk}/")
        return len(captured)

    objects.blind = True
    objects.save(update_fields=["blind"])
    create_dataset(lab.project, "Open", "objects")
    before = queries()
    for number in range(5):
        create_dataset(lab.project, f"More {number}", "objects", blind=True)
        objects.groups.create(name=f"extra {number}")
    assert queries() == before


def test_a_manager_renames_but_not_to_a_dataset_name_in_use(lab, objects):
    client, url = client_for(lab.manager), f"/projects/{lab.project.pk}/settings/"
    assert client_for(lab.labeller).post(url, {"name": "Mine"}).status_code == 403
    assert "<h1>Blood</h1>" in client.post(url, {"name": "Blood"}, follow=True).text
    create_dataset(lab.project, "Old", "objects", archived=True)
    refusal = client.post(f"/datasets/{objects.pk}/settings/", {"name": "Old"})
    assert "already has an archived dataset named Old" in refusal.text
