"""What administrators do to accounts. Accounts are never deleted, as labels point to them."""

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.contrib.sessions.models import Session
from django.db import transaction
from django.urls import reverse

from core.errors import GlintError


def reset_path(user: User) -> str:
    """It works for three days, until the password changes or the user logs in. None is stored."""
    if not user.is_active:
        raise GlintError(f"{user} is deactivated. Reactivate the account first.")
    return reverse("password-reset", args=[user.pk, default_token_generator.make_token(user)])


@transaction.atomic
def set_active(user: User, active: bool) -> None:
    if not active:
        _keep_an_administrator(without=user)
        # Left alone, they would come back to life with the account.
        user.api_tokens.all().delete()
        for session in Session.objects.all():
            if session.get_decoded().get(SESSION_KEY) == str(user.pk):
                session.delete()
    User.objects.filter(pk=user.pk).update(is_active=active)


@transaction.atomic
def set_administrator(user: User, administrator: bool) -> None:
    if not administrator:
        _keep_an_administrator(without=user)
    User.objects.filter(pk=user.pk).update(is_superuser=administrator)


def _keep_an_administrator(without: User) -> None:
    administrators = User.objects.filter(is_superuser=True, is_active=True).order_by("pk")
    if list(administrators.select_for_update(no_key=True)) == [without]:
        raise GlintError("The portal needs an administrator. Make someone else one first.")
