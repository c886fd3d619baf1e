from collections.abc import Callable
from typing import Any, cast

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, include, path
from django.views.decorators.csrf import csrf_exempt
from django.views.generic import RedirectView

from webapp.api import views
from webapp.api.errors import refusal
from webapp.api.root import api


def _without_session(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """The API goes by tokens and ignores cookies, so it needs neither a login nor a CSRF check."""

    @login_not_required
    @csrf_exempt
    def wrapper(request: HttpRequest, **arguments: Any) -> HttpResponse:
        response = view(request, **arguments)
        if response.status_code == 405:
            allowed = response["Allow"]
            response = refusal(f"This route takes {allowed}.", 405)
            response["Allow"] = allowed
        return response

    return wrapper


def _unknown(request: HttpRequest, rest: str) -> HttpResponse:
    return refusal("There is no such route. /api/docs lists them; none ends in a slash.", 404)


_routes = [
    path("", RedirectView.as_view(pattern_name="api:openapi-view"), name="api-root"),
    *(route for route in cast(list[URLPattern], api.urls[0]) if route.name != "api-root"),
    path("<path:rest>", _unknown, name="unknown"),
]
for _route in _routes:
    _route.callback = _without_session(_route.callback)

urlpatterns = [
    path("tokens/", views.tokens, name="tokens"),
    path("tokens/<int:pk>/revoke/", views.revoke, name="token-revoke"),
    path("api/", include((_routes, "api"))),
]
