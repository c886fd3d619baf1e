"""The one access rule. Every page, image, download and API route finds its rows through it."""

from functools import reduce
from typing import Any, ClassVar, Self, TypeVar, cast

from django.contrib.auth.models import AnonymousUser, User
from django.core.exceptions import PermissionDenied
from django.db import models
from django.shortcuts import get_object_or_404

Person = User | AnonymousUser


class Role(models.IntegerChoices):
    VIEWER = 1
    LABELLER = 2
    MANAGER = 3


class Restricted(models.QuerySet):
    def restrict(self, user: Person, role: Role = Role.VIEWER) -> Self:
        """Rows of the projects where the user has at least this role. Administrators have all."""
        if not isinstance(user, User) or not user.is_active:
            return self.none()
        if user.is_superuser:
            return self.all()
        projects = user.memberships.filter(role__gte=role).values("project_id")
        path = cast(type[Guarded], self.model).project_path
        return self.filter(**{f"{path}__in": projects})


class Guarded(models.Model):
    """A row that belongs to a project, which the lookup `project_path` reaches."""

    project_path: ClassVar[str] = "project"

    objects = Restricted.as_manager()

    class Meta:
        abstract = True


G = TypeVar("G", bound=Guarded)


def fetch(model: type[G], user: Person, pk: int, role: Role = Role.VIEWER) -> G:
    """The row, with its project loaded. Outsiders get 404; members without the role, 403."""
    rows: Restricted = Restricted(model).filter(pk=pk)
    if model.project_path != "pk":
        rows = rows.select_related(model.project_path)
    if row := next(iter(rows.restrict(user, role)), None):
        return row
    get_object_or_404(rows.restrict(user))
    raise PermissionDenied(f"Only a {role.label.lower()} of this project can do that.")


def fetch_in_sight(model: type[G], user: Person, pk: int, role: Role = Role.VIEWER) -> G:
    """`fetch` for a dataset or a row of one, where the answer gives labels or predictions away."""
    row = fetch(model, user, pk, role)
    dataset: Any = reduce(getattr, model.project_path.split("__")[:-1], row)
    dataset.require_sight(user)
    return row


def role_of(user: Person, project: Any) -> int:
    """The user's Role, or 0. Remembered on the project instance, as pages ask many times."""
    if not isinstance(user, User):
        return 0
    if user.is_superuser:
        return Role.MANAGER
    known = vars(project).setdefault("_roles", {})
    if user.pk not in known:
        roles = user.memberships.filter(project=project).values_list("role", flat=True)
        known[user.pk] = next(iter(roles), 0)
    return known[user.pk]
