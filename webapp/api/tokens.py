"""Personal tokens, and the check that every API request passes."""

import secrets

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.utils import timezone
from ninja.security import HttpBearer

from core.errors import GlintError
from webapp.api.models import Token
from webapp.projects.invitations import digest

MAX_TOKENS = 50


def create_token(user: User, name: str, read_only: bool = False) -> str:
    """The secret. It can't be had again, as only its hash is kept."""
    if user.api_tokens.count() >= MAX_TOKENS:
        raise GlintError(f"You may have {MAX_TOKENS} tokens. Revoke one first.")
    secret = f"glint_{secrets.token_urlsafe(32)}"
    user.api_tokens.create(name=name, read_only=read_only, digest=digest(secret))
    return secret


class PersonalToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Token | None:
        try:
            found = Token.objects.select_related("user").get(digest=digest(token))
        except Token.DoesNotExist:
            return None
        if not found.user.is_active:
            return None
        if found.last_used != (today := timezone.localdate()):
            Token.objects.filter(pk=found.pk).update(last_used=today)
        if found.read_only and request.method != "GET":
            raise PermissionDenied("This token is read-only.")
        request.user = found.user
        return found
