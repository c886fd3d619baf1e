import csv
import io

import numpy as np
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.lab import client_for, finished, run_experiment, run_jobs
from webapp.datasets.models import Item
from webapp.experiments import review
from webapp.experiments.by_group import ByGroup
from webapp.experiments.models import Experiment, LearningCurve
from webapp.experiments.review import Review
from webapp.labels.models import Source
from webapp.labels.services import set_label, undo
from workers.kinds.learning_curve import SHARES, share_of


def table(response):
    return list(csv.DictReader(io.StringIO(response.getvalue().decode())))


def test_cases_come_worst_first_and_pages_hold_each_once(lab, objects, monkeypatch):
    monkeypatch.setattr(review, "CASES_PER_PAGE", 7)
    result = run_experiment(objects, "cascade", repeats=2).results.get()
    shown = Review(result, 3)
    held_out, frozen = result.held_out, result.experiment.frozen
    missed = held_out.items[(held_out.margins(3) < 0) & frozen.positive[held_out.items]]
    margins = held_out.per_item(held_out.margins(3), 150)
    expected = sorted(set(missed), key=lambda place: (margins[place], place))

    pages = [shown.cases("fn", start) for start in range(0, shown.cells["fn"].cases, 7)]
    assert len(pages) > 2
    assert [case.id for page in pages for case in page] == frozen.ids[expected].tolist()
    assert sum(cell.items for cell in shown.cells.values()) == 150
    assert shown.title == "desired FFT sensitivity 1, desired overall sensitivity 0.2"


def test_a_large_result_shows_the_same_without_reading_its_verdicts(lab, objects, monkeypatch):
    small = run_experiment(objects, "cascade").results.get()
    monkeypatch.setattr(review, "MOST_ON_REQUEST", 10)
    large = run_experiment(objects, "cascade").results.get()
    for point in (0, 50):
        one, other = Review(small, point), Review(large, point)
        assert (one.rates, one.cells) == (other.rates, other.cells)
        assert one.cases("fn") == other.cases("fn")
        assert list(ByGroup(one).rows()) == list(ByGroup(other).rows())
        assert "verdicts" not in vars(other)
    assert list(ByGroup(Review(large, 0)).rows()) != list(ByGroup(other).rows())


def test_relabelled_archived_and_purged_cases_are_told_apart(lab, objects):
    experiment = run_experiment(objects, "cascade")
    result, viewer = experiment.results.get(), client_for(lab.viewer)
    url = f"{result.get_absolute_url()}&cell=tn"
    first, second, third = (case.id for case in Review(result, result.own_point).cases("tn")[:3])
    before = viewer.get(url)
    assert "Labels have changed" not in before.text

    action = set_label(objects, [first], "hemozoin", lab.labeller)
    Item.objects.filter(pk=second).update(archived=True)
    Item.objects.filter(pk=third).delete()
    after = viewer.get(url)
    assert "1 relabelled and 0 newly labelled" in after.text
    assert [card.note for card in after.context["cards"][:2]] == ["was distractor", "archived"]
    assert "1 of these has been purged" in after.text
    assert after.context["review"].rates == before.context["review"].rates

    undo(action)
    assert "Labels have changed" not in viewer.get(url).text


def test_an_experiment_says_where_its_test_labels_came_from(lab, objects):
    for item in objects.items.order_by("pk")[:4]:
        set_label(objects, [item.pk], item.label, lab.labeller, Source.QUEUE)
    accepted = list(objects.items.order_by("-pk").values_list("pk", flat=True)[:3])
    Item.objects.filter(pk__in=accepted).update(label_source=Source.MODEL)
    manager = client_for(lab.manager)

    page = manager.get(run_experiment(objects, "cascade").get_absolute_url()).text
    assert "Of 147 test labels, 4 came through a model-driven queue and 0 from a model" in page

    form = form_data(manager.get(f"/datasets/{objects.pk}/experiments/new/"))
    url = manager.post(
        f"/datasets/{objects.pk}/experiments/new/", form | {"test_on_model_labels": "on"}
    ).url
    run_jobs()
    assert "150 test labels, 4 came through a model-driven queue and 3" in manager.get(url).text


def form_data(response):
    form = response.context["form"]
    data = {"row": [row.key for row in form.rows]}
    data |= {f"method{row.key}": row.method for row in form.rows}
    for part in (form, form.protocol, *(row.form for row in form.rows)):
        values = {field.html_name: field.value() for field in part}
        data |= {name: v for name, v in values.items() if v is not None and v is not False}
    return data


def test_running_again_keeps_what_is_not_changed_and_can_take_a_named_snapshot(lab, objects):
    first = run_experiment(objects, "cascade", seed=7)
    first.snapshot.name = "Before review"
    first.snapshot.save()
    set_label(objects, [objects.items.first().pk], "unsure", lab.labeller)
    manager, url = (
        client_for(lab.manager),
        f"/datasets/{objects.pk}/experiments/new/?like={first.pk}",
    )

    manager.post(url, form_data(manager.get(url)) | {"row0-frequency": 6})
    second = Experiment.objects.first()
    assert (second.settings, second.snapshot) == (first.settings, first.snapshot)
    assert second.results.get().settings == first.results.get().settings | {"frequency": 6}


def test_results_by_slide_add_up_to_the_confusion_matrix(lab, objects):
    result = run_experiment(objects, "cascade", repeats=2).results.get()
    viewer, url = client_for(lab.viewer), f"/results/{result.pk}/groups/?point=30"
    rows = table(viewer.get(f"{url}&format=csv"))
    assert {row["slide"] for row in rows} == set(objects.groups.values_list("name", flat=True))
    for key, cell in Review(result, 30).cells.items():
        assert sum(float(row[key]) for row in rows) == pytest.approx(cell.items)
    errors = [float(row["errors"]) for row in rows]
    assert errors == sorted(errors, reverse=True)
    assert rows[0]["slide"] in viewer.get(f"{url}&sort=sensitivity").text


def test_a_learning_curve_ends_at_the_result_itself(lab, objects):
    result = run_experiment(objects, "cascade").results.get()
    manager = client_for(lab.manager)
    for _ in range(2):
        url = manager.post(f"/results/{result.pk}/learning/start/").url
    finished(LearningCurve.objects.get().job)

    curve = LearningCurve.objects.get()
    assert [size["items"] for size in curve.sizes][-3:] == [50, 75, 100]
    assert curve.sizes[-1]["accuracy"][0] == result.summary["accuracy"]
    assert curve.gain[0] == pytest.approx(
        curve.sizes[-1]["accuracy"][0] - curve.sizes[-3]["accuracy"][0]
    )
    assert "second half of the labels" in manager.get(url).text
    assert len(table(manager.get(f"{url}chart/?format=csv"))) == 2 * len(curve.sizes)

    train = np.arange(0, 150, 2)
    shares = [set(share_of(train, result.experiment.frozen, share, 0)) for share in SHARES]
    assert shares[0] < shares[1] < shares[2] < shares[3] < shares[4] < set(train)


@pytest.mark.parametrize(
    ("gain", "words"),
    [((0.05, 0.02, 0.08), "probably help"), ((0, -0.01, 0.01), "levelled"), ((0, -1, 1), "close")],
)
def test_the_advice_follows_the_interval_of_the_gain(gain, words):
    assert words in LearningCurve(gain=gain).advice


def test_the_list_sorts_shows_notes_and_reasons_and_archives(lab, objects):
    manager, url = client_for(lab.manager), f"/datasets/{objects.pk}/experiments/"
    first = run_experiment(objects, "cascade")
    manager.get(url)
    with CaptureQueriesContext(connection) as queries:
        manager.get(url)
    with_one = len(queries)
    second = run_experiment(objects, "polar-svm")
    positives = objects.items.exclude(label="distractor").values_list("pk", flat=True)
    set_label(objects, list(positives), "unsure", lab.manager)
    failed = manager.post(f"{url}new/", form_data(manager.get(f"{url}new/"))).url
    run_jobs()
    manager.post(f"/experiments/{first.pk}/notes/", {"name": "Zed", "notes": "<b>dim</b> lamp"})

    with CaptureQueriesContext(connection) as queries:
        page = manager.get(f"{url}?sort=-accuracy")
    assert len(queries) == with_one
    accuracies = sorted(e.results.get().summary["accuracy"] for e in (first, second))
    listed = [each.accuracy for each in page.context["page"]]
    assert listed == pytest.approx([*accuracies[::-1], None])
    assert "&lt;b&gt;dim&lt;/b&gt; lamp" in page.text
    for text in (page.text, manager.get(failed).text):
        assert "needs at least 2 positive items" in text

    manager.post(f"/experiments/{first.pk}/archive/")
    assert first not in manager.get(url).context["page"]
    assert list(manager.get(f"{url}?archived").context["page"]) == [first]
    manager.post(f"/experiments/{first.pk}/archive/", {"restore": ""})
    assert manager.get(f"{url}?sort=-name").context["page"][0] == first


def test_results_are_for_members_and_while_blind_for_managers(lab, objects):
    experiment = run_experiment(objects, "cascade")
    result = experiment.results.get()
    pages = [
        f"/datasets/{objects.pk}/experiments/",
        f"/datasets/{objects.pk}/compare/?experiment={experiment.pk}",
        f"/datasets/{objects.pk}/compare/chart/?experiment={experiment.pk}&chart=roc",
        f"/experiments/{experiment.pk}/",
        f"/experiments/{experiment.pk}/report/",
        *(f"/results/{result.pk}/{part}/" for part in ("point", "roc", "groups", "learning")),
    ]

    def statuses(user):
        client = client_for(user)
        return {client.get(page).status_code for page in pages}

    assert (statuses(lab.viewer), statuses(lab.outsider)) == ({200}, {404})
    objects.blind = True
    objects.save(update_fields=["blind"])
    assert (statuses(lab.labeller), statuses(lab.manager)) == ({403}, {200})


def test_later_cases_are_worked_out_once(objects, monkeypatch):
    result = run_experiment(objects, "cascade").results.get()
    first, start = review.Review(result, 0), review.CASES_PER_PAGE
    cell = max(first.cells.values(), key=lambda cell: cell.cases)
    cases = first.cases(cell.key, start)
    seen = {case.id for case in first.cases(cell.key) + cases}
    assert len(seen) == min(cell.cases, 2 * start) > start

    monkeypatch.setattr(review.Review, "verdicts", None)
    again = review.Review(result, 0)
    again.digest = first.digest
    assert again.cases(cell.key, start) == cases
