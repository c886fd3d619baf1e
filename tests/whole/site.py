"""The fixture `site`: two populated projects, and a way to send any route as anyone."""

import re
from contextlib import contextmanager
from http.cookies import SimpleCookie

import pytest
from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.db import connection, transaction
from django.test import Client
from django.utils import timezone

from tests.lab import client_for
from webapp.api.models import Token
from webapp.api.tokens import create_token


class Site:
    def __init__(self, folder):
        # Here, as it loads every analysis, which most test runs don't need.
        from tests.whole.projects import Populated

        self.own = Populated("our-lab", 1, folder / "own")
        self.other = Populated("their-lab", 2, folder / "other")
        self.admin = User.objects.create_superuser("admin")
        self.keys = {None: ("", "")}
        for project in (self.own, self.other):
            for user in (project.manager, project.labeller, project.viewer):
                self._let_in(user)
        self._let_in(self.admin)
        Token.objects.update(last_used=timezone.localdate())
        self.client = Client(raise_request_exception=False)

    def _let_in(self, user):
        self.keys[user] = client_for(user).session.session_key, create_token(user, "walk")

    def send(self, request, user, token=None):
        """The response, with its `body` and `queries`. Whatever it changed is rolled back."""
        session, secret = self.keys[user]
        self.client.cookies = SimpleCookie({settings.SESSION_COOKIE_NAME: session})
        headers = {"Authorization": f"Bearer {token or secret}"}
        with transaction.atomic():
            with _recorded() as queries:
                response = request.send(self.client, headers)
                response.body = response.getvalue()
            transaction.set_rollback(True)
        response.queries = queries
        response.wrote = any(re.match("INSERT|UPDATE|DELETE", query) for query in queries)
        return response


@contextmanager
def _recorded():
    queries = []

    def record(execute, sql, params, many, context):
        queries.append(sql)
        assert not any(isinstance(value, str) and "\0" in value for value in params or ()), (
            "PostgreSQL refuses NUL."
        )
        return execute(sql, params, many, context)

    with connection.execute_wrapper(record):
        yield queries


def _empty_database():
    # Ids are never used again, so the projects' files outlast other tests.
    call_command("flush", interactive=False, reset_sequences=False)


@pytest.fixture(scope="session")
def built_site(django_db_setup, django_db_blocker, tmp_path_factory):
    """Built once, as that is slow, and then taken out of the database."""
    ours = [model for model in apps.get_models() if model.__module__.startswith("webapp.")]
    with django_db_blocker.unblock():
        try:
            site = Site(tmp_path_factory.mktemp("site"))
            return site, {model: list(model.objects.all()) for model in (User, Session, *ours)}
        finally:
            _empty_database()


@pytest.fixture(scope="module")
def loaded_site(built_site, django_db_blocker):
    site, tables = built_site
    with django_db_blocker.unblock(), transaction.atomic():
        for model, rows in tables.items():
            model.objects.bulk_create(rows)
    yield site
    with django_db_blocker.unblock():
        _empty_database()


@pytest.fixture
def site(loaded_site, db):
    return loaded_site
