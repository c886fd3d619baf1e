"""Personal tokens, and the check that every API request passes."""

import secrets
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.utils import timezone
from ninja.security import HttpBearer

from core.errors import GlintError
from webapp.api.models import Token
from webapp.projects.invitations import digest

MAX_TOKENS = 50
# In SQL, as building this query would be a large part of every request.
HOLDER = (
    "SELECT u.*, t.read_only, t.last_used = %s AS used_today FROM api_token t "
    "JOIN auth_user u ON u.id = t.user_id WHERE t.digest = %s AND u.is_active"
)


def create_token(user: User, name: str, read_only: bool = False) -> str:
    """The secret. It can't be had again, as only its hash is kept."""
    if user.api_tokens.count() >= MAX_TOKENS:
        raise GlintError(f"You may have {MAX_TOKENS} tokens. Revoke one first.")
    secret = f"glint_{secrets.token_urlsafe(32)}"
    user.api_tokens.create(name=name, read_only=read_only, digest=digest(secret))
    return secret


class PersonalToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        today, hashed = timezone.localdate(), digest(token)
        user: Any = next(iter(User.objects.raw(HOLDER, [today, hashed])), None)
        if not user:
            return None
        if not user.used_today:
            Token.objects.filter(digest=hashed).update(last_used=today)
        if user.read_only and request.method != "GET":
            raise PermissionDenied("This token is read-only.")
        request.user = user
        return user
