"""Joining a project by link, with no mail server."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from core.errors import GlintError
from webapp.projects.access import Role, role_of
from webapp.projects.models import Invitation, Membership, Project
from webapp.projects.services import set_role

LIFETIME = timedelta(days=7)


def invite(project: Project, role: int, author: User, note: str = "") -> str:
    """The link's path. It can't be had again, as only its hash is kept."""
    token = secrets.token_urlsafe(24)
    project.invitations.create(
        role=role,
        note=note,
        digest=digest(token),
        author=author,
        expires=timezone.now() + LIFETIME,
    )
    return reverse("join", args=[token])


def usable() -> QuerySet[Invitation]:
    """Unexpired, and made by someone who could still make it."""
    manages = Membership.objects.filter(
        project=OuterRef("project"), user=OuterRef("author"), role=Role.MANAGER
    )
    return Invitation.objects.filter(
        Exists(manages) | Q(author__is_superuser=True),
        author__is_active=True,
        expires__gt=timezone.now(),
    )


def find(token: str) -> Invitation | None:
    return usable().filter(digest=digest(token)).select_related("project", "author").first()


def adds_nothing(invitation: Invitation, user: User) -> bool:
    return role_of(user, invitation.project) >= invitation.role


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    """Someone who has the role already, or a higher one, leaves the link unused."""
    if adds_nothing(invitation, user):
        return
    deleted, _ = usable().filter(pk=invitation.pk).delete()
    if not deleted:
        raise GlintError("This invitation has just been used or revoked. Ask for a new one.")
    set_role(invitation.project, user, invitation.role)


def digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
