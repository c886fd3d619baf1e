from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse

from webapp.projects.access import Guarded, Role


class Project(Guarded):
    """Who may see and change what."""

    project_path = "pk"

    # Not unique: refusing a name would tell an outsider that the project exists.
    name = models.CharField(max_length=100)
    description = models.TextField(max_length=2000, blank=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.pk])


class Membership(Guarded):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint("user", "project", name="one_membership")]

    def __str__(self) -> str:
        return f"{self.user} in {self.project}"


class Invitation(Guarded):
    """A link that makes one person a member. Using or revoking it deletes the row."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    role = models.PositiveSmallIntegerField(choices=Role)
    # Whom it is meant for, to tell invitations apart.
    note = models.CharField(max_length=100, blank=True)
    # The SHA-256 of the link's token.
    digest = models.CharField(max_length=64, unique=True)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    expires = models.DateTimeField()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Invitation to {self.project}"
