"""Every failure of the API is JSON with one line of `detail`."""

import logging

from django.core.exceptions import PermissionDenied, SuspiciousOperation
from django.http import Http404, HttpRequest, JsonResponse
from django.http.multipartparser import MultiPartParserError
from ninja.errors import AuthenticationError, HttpError, ValidationError

from webapp.middleware import explain

NO_TOKEN = "Send the header 'Authorization: Bearer TOKEN'. Make a token at /tokens/."

logger = logging.getLogger(__name__)


def refusal(detail: str, status: int) -> JsonResponse:
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return JsonResponse({"detail": detail}, status=status, headers=headers)


def answer(request: HttpRequest, error: Exception) -> JsonResponse:
    match error:
        case AuthenticationError():
            return refusal(NO_TOKEN, 401)
        case HttpError():
            return refusal(error.message, error.status_code)
        case PermissionDenied():
            return refusal(str(error), 403)
        case Http404():
            return refusal("This doesn't exist, or you are not a member of its project.", 404)
        case ValidationError():
            return refusal(_first_fault(error), 400)
        case SuspiciousOperation() | MultiPartParserError():
            return refusal(f"The request is too large or malformed. {error}", 400)
    if explained := explain(error):
        return refusal(*explained)
    logger.error("Fault in %s %s", request.method, request.path, exc_info=error)
    return refusal("Glint met a fault of its own. The server's log has the details.", 500)


def _first_fault(error: ValidationError) -> str:
    fault = error.errors[0]
    # A body's place starts with the name of the route's argument, which callers never see.
    source, *place = fault["loc"]
    name = ".".join(map(str, place[1:] if source == "body" else place[-1:])) or source
    return f"{name}: {fault['msg'].removeprefix('Value error, ')}."
