import numpy as np
import pytest

from glint import evaluation
from glint.evaluation import Row
from tests.lab import client_for, finished, run_experiment
from webapp.experiments import services
from webapp.experiments.comparison import Comparison, Pair
from webapp.experiments.models import Experiment
from webapp.labels.services import set_label


def test_rows_of_one_experiment_are_compared_item_by_item(lab, objects):
    experiment = run_experiment(objects, "cascade", Row("cascade", {"sensitivity": 0.5}))
    first, second = experiment.results.all()
    viewer, query = client_for(lab.viewer), f"experiment={experiment.pk}"

    page = viewer.get(f"/datasets/{objects.pk}/compare/?{query}&a={first.pk}&b={second.pk}")
    gap = first.summary["accuracy"] - second.summary["accuracy"]
    pair, wins = page.context["pair"], page.context["wins"]
    assert pair.difference.value == pytest.approx(gap)
    assert wins[0] - wins[1] == round(150 * gap)
    # A stricter cut can only lose positives.
    assert {card.predicted for card in page.context["cards"]} == {"distractor"}
    assert page.context["comparison"].differences[0] == ["Desired overall sensitivity"]

    curve = viewer.get(f"/datasets/{objects.pk}/compare/chart/?{query}&chart=roc").json()["data"][0]
    assert np.trapezoid(curve["y"], curve["x"]) == pytest.approx(first.summary["auc"], abs=0.003)


def test_experiments_are_compared_on_the_items_that_both_tested(lab, objects):
    before = run_experiment(objects, "cascade")
    ids = list(objects.items.filter(label="distractor").values_list("pk", flat=True))
    set_label(objects, ids[:10], "unsure", lab.manager)
    set_label(objects, ids[10:12], "hemozoin", lab.manager)
    after = run_experiment(objects, "cascade", seed=1)
    results = [before.results.get(), after.results.get()]

    url = f"/datasets/{objects.pk}/compare/?experiment={before.pk}&experiment={after.pk}"
    page = client_for(lab.viewer).get(url).text
    assert "on the 138 items that all of them tested. 2 more changed class" in page
    comparison, pair = Comparison(results), Pair(*results)
    one, other = (line.rates["accuracy"].value for line in comparison.lines)
    assert pair.difference.value == pytest.approx(one - other)
    assert comparison.differences[0] == ["Labels", "Seed"]
    assert len(set(pair.common.groups)) <= 6


def test_only_this_datasets_experiments_can_be_compared(lab, objects, figures):
    experiment, viewer = run_experiment(objects, "cascade"), client_for(lab.viewer)
    url = f"/datasets/{figures.pk}/compare/"
    assert viewer.get(f"{url}?experiment={experiment.pk}").status_code == 404
    assert "Tick the experiments" in viewer.get(url).text


def test_table_one_is_one_click_and_says_how_it_was_split(lab, figures, monkeypatch):
    manager, url = client_for(lab.manager), f"/datasets/{figures.pk}/experiments/table-1/"
    manager.post(url)
    whole = Experiment.objects.get()
    assert (whole.results.count(), whole.design) == (13, "5 × 70/30 split, by article")
    whole.job.delete()

    # Two of its rows on one split keep the test quick.
    rows = [row for row in evaluation.table_one_rows() if row.name == "bow-knn"][:2]
    protocol = evaluation.table_one_protocol().changed({"repeats": 1})
    monkeypatch.setattr(services, "table_one_rows", lambda: rows)
    monkeypatch.setattr(services, "table_one_protocol", lambda: protocol)
    page = manager.post(url, {"split": "random"}).url
    finished(Experiment.objects.get().job)
    response = manager.get(page)
    for words in ("Split at random, as in the paper", "ImageCLEF 2015", "89.2%", "two of them"):
        assert words in response.text
    ours, papers = response.context["charts"]["vocabulary"].traces
    assert ours["y"] == [r.summary["accuracy"] for r in Experiment.objects.get().results.all()]
    assert (papers["x"], papers["y"]) == ([200, 300], [0.892, 0.917])
