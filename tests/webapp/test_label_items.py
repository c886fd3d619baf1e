import pytest

from tests.lab import client_for, run_jobs
from tests.webapp.labelling import bare_dataset, counts, labels, send
from webapp.labels import agreement, changes
from webapp.labels.models import Action, Opinion, Source
from webapp.labels.services import import_labels

KEY = "a-key-sent-twice"


@pytest.fixture
def bare(lab):
    return bare_dataset(lab.project)


def test_a_change_sent_twice_counts_once_even_after_its_undo(lab, bare):
    dataset, ids = bare
    change = {"key": KEY, "label": "hemozoin", "items": ids[:2]}
    answers = [send(lab.labeller, dataset, **change).json() for _ in range(2)]
    assert answers[0] == answers[1]
    assert (Action.objects.count(), counts(dataset)) == (1, {"": 10, "hemozoin": 2})

    assert send(lab.teammate, dataset, key=KEY, verb="undo").json()["count"] == 0
    send(lab.labeller, dataset, key=KEY, verb="undo")
    send(lab.labeller, dataset, **change)
    assert counts(dataset) == {"": 12}
    assert not Opinion.objects.exists()


def test_differing_labels_are_a_dispute_until_a_manager_settles_it(lab, bare):
    dataset, [item, *_] = bare
    send(lab.labeller, dataset, label="hemozoin", items=[item])
    answer = send(lab.teammate, dataset, label="distractor", items=[item]).json()
    assert answer["labels"] == {str(item): "disputed"}
    page = client_for(lab.viewer).get(f"/datasets/{dataset.pk}/disagreements/").text
    assert "labeller: hemozoin\nteammate: distractor" in page

    ruling = {"label": "hemozoin", "items": [item], "settle": [item]}
    assert send(lab.labeller, dataset, **ruling).status_code == 403
    send(lab.manager, dataset, key=KEY, **ruling)
    assert counts(dataset) == {"": 11, "hemozoin": 1}
    send(lab.manager, dataset, key=KEY, verb="undo")
    assert counts(dataset) == {"": 11, "disputed": 1}
    history = client_for(lab.viewer).get(f"/items/{item}/").context["events"]
    assert [bool(event.action.undone) for event in history] == [True, False, False]


def test_withdrawing_a_label_brings_back_the_imported_one(lab, bare):
    dataset, [item, *_] = bare
    import_labels(dataset, [(item, "distractor")], lab.manager)
    send(lab.labeller, dataset, label="hemozoin", items=[item], queue=True)
    assert dataset.items.get(pk=item).label_source == Source.QUEUE
    send(lab.labeller, dataset, label="", items=[item])
    assert labels(dataset)[0] == "distractor"


def test_kappa_compares_own_labels_and_ignores_rulings(lab, bare):
    dataset, ids = bare
    for user, split, end in ((lab.labeller, 5, 10), (lab.teammate, 4, 12)):
        send(user, dataset, label="hemozoin", items=ids[:split])
        send(user, dataset, label="distractor", items=ids[split:end])
    send(lab.manager, dataset, label="hemozoin", matching={"label": "disputed"})
    assert "disputed" not in counts(dataset)
    [pair] = agreement.pairs(dataset)
    assert pair.agreement == pytest.approx((10, 0.9, 0.8))
    assert pair.differences == [("hemozoin", "distractor", 1)]
    assert "0.80" in client_for(lab.viewer).get(f"/datasets/{dataset.pk}/agreement/").text


def test_a_large_change_and_its_undo_run_as_jobs(lab, bare, monkeypatch):
    monkeypatch.setattr(changes, "AT_ONCE", 5)
    dataset, ids = bare
    send(lab.labeller, dataset, label="unsure", items=ids[:1])
    change = {"key": KEY, "label": "distractor", "matching": {"label": "none"}}
    job = send(lab.labeller, dataset, **change).json()["job"]
    run_jobs()
    assert job
    assert send(lab.labeller, dataset, **change).json()["job"] == job
    assert counts(dataset) == {"unsure": 1, "distractor": 11}
    send(lab.labeller, dataset, **change, verb="undo")
    run_jobs()
    assert counts(dataset) == {"unsure": 1, "": 11}


def test_archived_items_leave_the_counts_and_come_back_with_their_labels(lab, bare):
    dataset, ids = bare
    send(lab.labeller, dataset, label="hemozoin", items=ids[:2])
    assert send(lab.labeller, dataset, verb="archive", items=ids[:1]).status_code == 403
    for _ in range(2):
        send(lab.manager, dataset, verb="archive", items=ids[1:3])
    assert counts(dataset) == {"": 9, "hemozoin": 1}
    send(lab.manager, dataset, verb="restore", matching={"archived": "1"})
    assert counts(dataset) == {"": 10, "hemozoin": 2}


def test_accepted_predictions_are_the_models_labels(lab, figures):
    figures.items.update(label="", label_source="")
    Action.objects.all().delete()
    send(lab.labeller, figures, verb="accept", matching={})
    assert not figures.items.exclude(label_source=Source.MODEL).exists()
    assert labels(figures) == list(figures.items.order_by("pk").values_list("predicted", flat=True))
    assert {str(action.version) for action in Action.objects.all()} == {"starter"}
    assert not Opinion.objects.exists()


def test_bad_changes_are_refused_whole(lab, bare):
    dataset, ids = bare
    _, foreign = bare_dataset(lab.other_project)
    assert send(lab.viewer, dataset, label="unsure", items=ids).status_code == 403
    assert send(lab.outsider, dataset, label="unsure", items=ids).status_code == 404
    for change in (
        {"label": "compound", "items": ids},
        {"label": "unsure", "items": [ids[0], foreign[0]]},
        {"verb": "archive", "items": [ids[0], foreign[0]]},
        {"verb": "accept", "items": foreign},
        {"verb": "undo", "items": foreign},
        {"label": "unsure", "items": [2**70]},
        {"label": "unsure", "matching": {"min_score": "nan"}},
        {"label": "unsure", "matching": {"lable": "none"}},
    ):
        assert send(lab.manager, dataset, **change).status_code == 400, change
    assert counts(dataset) == {"": 12}
    assert not Action.objects.exists()
