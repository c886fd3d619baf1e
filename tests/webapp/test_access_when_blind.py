"""Every route, on blind datasets."""

import re

import pytest
from django.db.models import F, Value
from django.db.models.functions import Concat

from tests.whole.routes import PAGES, ROUTES
from webapp.datasets.models import Group, Item, Original
from webapp.imports.models import ImportProblem
from webapp.jobs.models import Job, LogLine
from webapp.labels.services import set_label

CHANGES_ANYWAY = re.compile(
    rb'(token" (content|value)=)"\w+"|\bnow\b|(an?|\d+)\xc2\xa0\w+ ago|a \w+ ago'
)


@pytest.fixture
def blind(site):
    site.own.project.datasets.update(blind=True)
    return site.own


def test_what_would_tell_is_for_managers_alone(site, blind):
    def status(route, user):
        return site.send(route.request(blind), user).status_code

    guarded = [route for route in ROUTES if route.needs_sight]
    wrong = [str(route) for route in guarded if status(route, blind.labeller) != 403]
    wrong += [str(route) for route in guarded if status(route, blind.manager) >= 400]
    assert not wrong, "\n".join(wrong)


def test_the_rest_stays_the_same_when_labels_predictions_and_file_names_change(site, blind):
    routes = [r for r in PAGES if r.least in ("viewer", "labeller") and not r.needs_sight]

    def look(route):
        response = site.send(route.request(blind), blind.labeller)
        assert response.status_code == 200, route
        seen = response.get("Content-Disposition", "").encode() + response.body
        return CHANGES_ANYWAY.sub(b"", seen)

    Job.objects.update(error="a.png is grey.")
    before = [look(route) for route in routes]
    for dataset, label in ((blind.objects, "gametocyte"), (blind.figures, "single")):
        set_label(dataset, dataset.items.values_list("pk", flat=True), label, blind.teammates[0])
    renamed = Concat(Value("told"), F("name"))
    Item.objects.update(predicted="unsure", score=7, uncertainty=7, flags="told", name=renamed)
    Original.objects.filter(dataset=blind.objects).update(name=renamed)
    ImportProblem.objects.update(file="told")
    LogLine.objects.update(text="Skipped told.png")
    Job.objects.update(error="told.png is grey.")
    Group.objects.update(status="")

    telling = [str(route) for route, old in zip(routes, before, strict=True) if look(route) != old]
    assert not telling, "\n".join(telling)
