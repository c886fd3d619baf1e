from django.contrib.auth.models import User
from django.db import transaction

from core.errors import GlintError
from webapp.projects.access import Role
from webapp.projects.models import Membership, Project
from webapp.registry.services import add_starter


@transaction.atomic
def create_project(name: str, manager: User | None, description: str = "") -> Project:
    project = Project.objects.create(name=name, description=description)
    if manager:
        set_role(project, manager, Role.MANAGER)
    add_starter(project)
    return project


def describe_project(project: Project, name: str, description: str) -> None:
    project.name, project.description = name, description
    project.save(update_fields=["name", "description"])


@transaction.atomic
def set_role(project: Project, user: User, role: int | None) -> None:
    """Add, change or (with None) remove a member. Their labels stay."""
    managers = project.memberships.select_for_update(of=["self"]).filter(
        role=Role.MANAGER, user__is_active=True
    )
    if role != Role.MANAGER and [membership.user_id for membership in managers] == [user.pk]:
        raise GlintError("A project needs a manager. Make someone else a manager first.")
    if role is None:
        project.memberships.filter(user=user).delete()
    else:
        Membership.objects.update_or_create(project=project, user=user, defaults={"role": role})
