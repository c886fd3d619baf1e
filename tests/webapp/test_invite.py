import re

from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from tests.lab import PASSWORD, client_for
from webapp.projects.access import Role, role_of
from webapp.projects.invitations import invite
from webapp.projects.models import Invitation, Project
from webapp.projects.services import set_role

NEWCOMER = {"username": "newcomer", "password1": PASSWORD, "password2": PASSWORD}


def role(lab, user):
    return role_of(user, Project.objects.get(pk=lab.project.pk))


def test_a_newcomer_joins_once_by_a_link_that_is_not_stored(lab, settings):
    settings.PUBLIC_URL = "https://glint.example"
    url = f"/projects/{lab.project.pk}/members/"
    page = client_for(lab.manager).post(url, {"role": Role.LABELLER}).text
    link, token = re.search(r"https://glint.example(/join/([\w-]+)/)", page).groups()
    assert (
        token not in str(list(Invitation.objects.values())) + client_for(lab.manager).get(url).text
    )
    client = Client()
    assert client.get(link).status_code == 200
    assert client.post(link, NEWCOMER | {"password2": "other"}).status_code == 200
    assert client.post(link, NEWCOMER, follow=True).context["project"] == lab.project
    newcomer = User.objects.get(username="newcomer")
    assert role(lab, newcomer) == Role.LABELLER and not newcomer.is_superuser
    assert Client().post(link, NEWCOMER | {"username": "second"}).status_code == 404
    assert not User.objects.filter(username="second").exists()


def test_an_existing_user_joins_only_by_confirming(lab):
    link, client = invite(lab.project, Role.VIEWER, lab.manager), client_for(lab.outsider)
    client.get(link)
    assert not role(lab, lab.outsider)
    client.post(link)
    assert role(lab, lab.outsider) == Role.VIEWER


def test_a_link_never_lowers_a_role_and_stays_for_someone_else(lab):
    link = invite(lab.project, Role.VIEWER, lab.manager)
    client_for(lab.labeller).post(link)
    assert role(lab, lab.labeller) == Role.LABELLER
    assert Client().get(link).status_code == 200


def test_expired_and_revoked_links_and_those_of_former_managers_are_void(lab):
    expired = invite(lab.project, Role.VIEWER, lab.manager)
    Invitation.objects.update(expires=timezone.now())
    revoked = invite(lab.project, Role.VIEWER, lab.manager)
    revoke = f"/invitations/{Invitation.objects.first().pk}/revoke/"
    people = lab.outsider, lab.labeller, lab.manager
    assert [client_for(user).post(revoke).status_code for user in people] == [404, 403, 302]
    set_role(lab.project, lab.teammate, Role.MANAGER)
    orphaned = invite(lab.project, Role.MANAGER, lab.teammate)
    set_role(lab.project, lab.teammate, None)
    for link in (expired, revoked, orphaned, "/join/made-up/"):
        assert client_for(lab.teammate).post(link).status_code == 404


def test_only_managers_invite_and_see_invitations(lab):
    invite(lab.project, Role.VIEWER, lab.manager, note="the new student")
    url = f"/projects/{lab.project.pk}/members/"
    assert "the new student" in client_for(lab.manager).get(url).text
    assert "the new student" not in client_for(lab.labeller).get(url).text
    assert client_for(lab.labeller).post(url, {"role": Role.MANAGER}).status_code == 403
    assert client_for(lab.outsider).get(url).status_code == 404


def test_a_manager_changes_roles_and_removes_but_leaves_a_manager(lab):
    client, member = client_for(lab.manager), lab.viewer.memberships.get().pk
    assert client_for(lab.viewer).post(f"/members/{member}/role/", {"role": 3}).status_code == 403
    assert client_for(lab.outsider).post(f"/members/{member}/remove/").status_code == 404
    assert client.post(f"/members/{member}/role/", {"role": 9}).status_code == 400
    client.post(f"/members/{member}/role/", {"role": Role.LABELLER})
    assert role(lab, lab.viewer) == Role.LABELLER
    client.post(f"/members/{member}/remove/")
    assert not role(lab, lab.viewer)
    own = lab.manager.memberships.get().pk
    assert client.post(f"/members/{own}/remove/").status_code == 400
    assert client.post(f"/members/{own}/role/", {"role": Role.VIEWER}).status_code == 400
