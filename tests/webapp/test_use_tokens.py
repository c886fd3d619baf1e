import re

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from tests.api import Api
from tests.lab import client_for
from webapp.accounts.services import set_active
from webapp.api.models import Token


def me(secret):
    return Client().get("/api/me", headers={"Authorization": f"Bearer {secret}"})


def test_a_token_is_shown_once_stored_hashed_and_works_until_revoked(lab):
    browser = client_for(lab.viewer)
    made = browser.post("/tokens/", {"name": "notebook"})
    secret, token = re.search(r'value="(glint_[^"]+)"', made.text)[1], Token.objects.get()

    assert "no-store" in made["Cache-Control"]
    assert secret not in browser.get("/tokens/").text
    assert secret[6:] not in str(Token.objects.values().get())
    assert me(secret).json()["username"] == "viewer"
    assert me(token.digest).status_code == 401

    assert client_for(lab.manager).post(f"/tokens/{token.pk}/revoke/").status_code == 404
    assert me(secret).status_code == 200
    browser.post(f"/tokens/{token.pk}/revoke/")
    assert me(secret).status_code == 401


def test_a_read_only_token_reads_and_changes_nothing(lab):
    api = Api(lab.manager, read_only=True)
    assert "read-only" in api.post("/projects", 403, name="New")
    assert [project["name"] for project in api.all("/projects")] == ["Lab"]


def test_deactivating_an_account_ends_its_tokens_for_good(lab):
    api = Api(lab.labeller)
    lab.labeller.is_active = False
    lab.labeller.save()
    api.get("/me", 401)
    set_active(lab.labeller, False)
    set_active(lab.labeller, True)
    api.get("/me", 401)


def test_a_session_opens_no_api_route_and_a_token_no_page(lab):
    refused = client_for(lab.manager).get("/api/me")
    assert (refused.status_code, refused["WWW-Authenticate"]) == (401, "Bearer")
    assert Api(lab.manager).client.get("/tokens/").status_code == 302


def test_only_the_days_first_use_writes(lab):
    api = Api(lab.viewer)
    api.get("/me")
    with CaptureQueriesContext(connection) as queries:
        api.get("/me")
    assert [query["sql"].split()[0] for query in queries] == ["SELECT"]
    assert Token.objects.get().last_used
