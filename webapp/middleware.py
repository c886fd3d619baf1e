"""Failures that users can act on, in plain words."""

import errno
import logging

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from core.errors import GlintError

DISK_FULL = "The server's disk is full. Free some space, then try again."
POSTGRES_DISK_FULL = "53100"
NO_DATABASE = "The database can't be reached, or can't be written to. Try again in a moment."

logger = logging.getLogger(__name__)


def explain(error: BaseException) -> tuple[str, int] | None:
    """A message and HTTP status for an expected failure; None for a fault in Glint."""
    if isinstance(error, GlintError):
        return str(error), 400
    codes = {
        getattr(error, "errno", None),
        getattr(error.__cause__, "sqlite_errorname", None),
        getattr(error.__cause__, "sqlstate", None),
    }
    if codes & {errno.ENOSPC, errno.EDQUOT, "SQLITE_FULL", POSTGRES_DISK_FULL}:
        return DISK_FULL, 507
    if isinstance(error, OperationalError | InterfaceError):
        logger.warning("Database: %s", error)
        return NO_DATABASE, 503
    return None


class PlainErrors(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not (explained := explain(error)):
            return None
        message, status = explained
        if request.get_preferred_type(["text/html", "application/json"]) == "application/json":
            return JsonResponse({"detail": message}, status=status)
        # Rendered without the request, whose user may be out of reach with the database.
        return HttpResponse(render_to_string("refused.html", {"message": message}), status=status)
