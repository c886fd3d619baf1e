import re
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.models import User
from django.db.models import F
from django.test import Client

from tests.lab import PASSWORD, client_for
from webapp.accounts.services import reset_path
from webapp.labels.services import set_label

NEW = "another long phrase"
TWICE = {"new_password1": NEW, "new_password2": NEW}


@pytest.fixture
def administrator(lab):
    return User.objects.create_superuser("admin", password=PASSWORD)


def log_in(name, password=PASSWORD, **headers):
    return Client().post("/login/", {"username": name, "password": password}, **headers).status_code


def act(administrator, action, person):
    return client_for(administrator).post(f"/people/{person.pk}/", {"action": action})


def test_changing_my_password_ends_my_other_sessions(lab):
    here, there = client_for(lab.viewer), client_for(lab.viewer)
    assert here.post("/password/", TWICE | {"old_password": "wrong"}).status_code == 200
    assert here.post("/password/", TWICE | {"old_password": PASSWORD}).status_code == 302
    assert (here.get("/").status_code, there.get("/").status_code) == (200, 302)
    assert (log_in("viewer"), log_in("viewer", NEW)) == (200, 302)


def test_ten_wrong_passwords_lock_that_account_for_a_while(lab):
    for attempt in range(10):
        name = "viewer" + " " * attempt
        log_in(name, "wrong", HTTP_X_FORWARDED_FOR=f"192.0.2.{attempt}")
    assert (log_in("viewer"), log_in("manager")) == (429, 302)
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=16))
    assert log_in("viewer") == 302


def test_guessing_on_the_password_page_is_throttled_and_records_no_password(lab):
    client = client_for(lab.viewer)
    for _ in range(10):
        client.post("/password/", TWICE | {"old_password": "a guess"})
    assert client.post("/password/", TWICE | {"old_password": PASSWORD}).status_code == 429
    assert User.objects.get(username="viewer").check_password(PASSWORD)
    recorded = str(list(AccessAttempt.objects.values()))
    assert "viewer" in recorded and NEW not in recorded and "a guess" not in recorded


def test_a_reset_link_works_once_and_lifts_a_lock(lab, administrator):
    session = client_for(lab.viewer)
    for _ in range(10):
        log_in("viewer", "wrong")
    link = re.search(r"/reset/\d+/[\w-]+/", act(administrator, "reset", lab.viewer).text)[0]
    for_another = link.replace(f"/{lab.viewer.pk}/", f"/{administrator.pk}/")
    assert Client().post(for_another, TWICE).status_code == 404
    assert Client().post(link, TWICE).status_code == 302
    assert Client().get(link).status_code == 404
    assert session.get("/").status_code == 302
    assert log_in("viewer", NEW) == 302


def test_a_reset_link_expires(lab, settings):
    link = reset_path(lab.viewer)
    assert Client().get(link).status_code == 200
    settings.PASSWORD_RESET_TIMEOUT = -1
    assert Client().get(link).status_code == 404


def test_a_manager_can_neither_list_accounts_nor_act_on_one(lab):
    assert client_for(lab.manager).get("/people/").status_code == 404
    for action in ("reset", "promote", "deactivate"):
        assert act(lab.manager, action, lab.viewer).status_code == 404


def test_deactivating_ends_sessions_for_good_and_keeps_labels(lab, objects, administrator):
    item, session = objects.items.first(), client_for(lab.labeller)
    set_label(objects, [item.pk], "unsure", lab.labeller)
    act(administrator, "deactivate", lab.labeller)
    assert log_in("labeller") == 200
    assert "deactivated" in client_for(administrator).get("/people/").text
    assert act(administrator, "reset", lab.labeller).status_code == 400
    assert objects.items.get(pk=item.pk).label == "unsure"
    act(administrator, "reactivate", lab.labeller)
    assert session.get("/").status_code == 302
    assert log_in("labeller") == 302


def test_the_last_administrator_stays(lab, administrator):
    act(administrator, "promote", lab.viewer)
    act(administrator, "deactivate", lab.viewer)
    for action in ("deactivate", "demote"):
        assert act(administrator, action, administrator).status_code == 400
    act(administrator, "reactivate", lab.viewer)
    assert act(administrator, "demote", administrator).status_code == 302
    assert list(User.objects.filter(is_superuser=True)) == [lab.viewer]
