import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from uuid import uuid4

import requests
from django.contrib.auth.models import User
from django.db import connection

from core.folders import list_files
from detection.synthetic import write_objects
from glint.evaluation import Protocol, Row
from tests.lab import client_for
from webapp.experiments.services import start_experiment
from webapp.imports import services as imports
from webapp.jobs.models import ACTIVE, Job
from webapp.labels.current import Vote, current_label
from webapp.labels.models import LabelEvent
from webapp.projects.access import Role
from webapp.projects.services import set_role

CSRF = "x" * 32


def test_twenty_people_label_during_an_import_and_training(lab, objects, lab_portal, tmp_path):
    people = [User.objects.create_user(f"labeller{k}") for k in range(20)]
    for person in people:
        set_role(lab.project, person, Role.LABELLER)
    sessions = [client_for(person).cookies["glint_session"].value for person in people]
    ids = list(objects.items.values_list("pk", flat=True))
    write_objects(tmp_path / "more", slides=4, per_slide=100, seed=3)
    upload = imports.begin(objects, None)
    imports.add_paths(upload, list_files([tmp_path / "more"]))
    url = f"{lab_portal.start().url}/datasets/{objects.pk}/items/change/"
    start_experiment(objects, [Row("polar-svm")], Protocol(repeats=1), None)
    imports.start(upload)

    def label_until_the_jobs_end(k):
        acknowledged = []
        for step in count():
            # Few items, so that people collide.
            change = {"key": uuid4().hex, "items": [ids[(k + step) % 10]]}
            change["label"] = ("hemozoin", "distractor")[k * step % 7 == 0]
            cookies = {"glint_session": sessions[k], "glint_csrf": CSRF}
            response = requests.post(
                url, json=change, cookies=cookies, headers={"X-CSRFToken": CSRF}
            )
            assert response.json().get("count") == 1, response.text
            acknowledged.append((people[k].pk, change["items"][0], change["label"]))
            if step >= 5 and not Job.objects.filter(status__in=ACTIVE).exists():
                break
            assert step < 600, "the jobs are stuck"
            time.sleep(0.2)
        connection.close()
        return acknowledged

    with ThreadPoolExecutor(20) as pool:
        acknowledged = [
            each for own in pool.map(label_until_the_jobs_end, range(20)) for each in own
        ]

    events = LabelEvent.objects.filter(action__author__in=people)
    stored = events.values_list("action__author", "item", "action__label")
    assert Counter(stored) == Counter(acknowledged)
    assert not Job.objects.exclude(status="done").exists()
    objects.refresh_from_db()
    assert +Counter(objects.counts) == Counter(objects.items.values_list("label", flat=True))
    assert objects.item_count == 550
    for item in objects.items.filter(pk__in=ids[:10]):
        actions = [event.action for event in item.events.order_by("pk")]
        votes = [Vote(action.author_id, action.label, action.source) for action in actions]
        assert item.label == current_label(votes)[0]
