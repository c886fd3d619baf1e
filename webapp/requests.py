"""Reading a request."""

from django.contrib.auth.models import User
from django.http import HttpRequest, QueryDict
from django_htmx.middleware import HtmxDetails

from core.errors import GlintError


class Request(HttpRequest):
    """For type checking: a request that has passed the login middleware."""

    user: User
    htmx: HtmxDetails


def posted(request: HttpRequest) -> QueryDict | None:
    """The data to bind a form to."""
    return request.POST if request.method == "POST" else None


def whole_number(data: QueryDict, name: str, default: int, below: int = 2**62) -> int:
    text = data.get(name) or str(default)
    if not (text.isascii() and text.isdigit() and len(text) < 20 and int(text) < below):
        raise GlintError(f"{name} must be a whole number below {below}.")
    return int(text)
