"""The administrators' list of accounts."""

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from core.errors import GlintError
from webapp.accounts import services
from webapp.accounts.links import full_link
from webapp.requests import Request

CHANGES = {
    "deactivate": (services.set_active, False, "{} is deactivated. Their labels stay."),
    "reactivate": (services.set_active, True, "{} can log in again."),
    "promote": (services.set_administrator, True, "{} is now an administrator."),
    "demote": (services.set_administrator, False, "{} is no longer an administrator."),
}


def people(request: Request) -> HttpResponse:
    _require_administrator(request)
    rows = User.objects.order_by("-is_active", "username").prefetch_related("memberships__project")
    page = Paginator(rows, 100).get_page(request.GET.get("page"))
    return render(request, "accounts/people.html", {"page": page})


@never_cache
def person(request: Request, pk: int) -> HttpResponse:
    _require_administrator(request)
    person, link = get_object_or_404(User, pk=pk), None
    action = request.POST.get("action", "")
    if action in CHANGES:
        change, value, outcome = CHANGES[action]
        change(person, value)
        messages.success(request, outcome.format(person))
        return redirect("projects" if person == request.user else "people")
    if action == "reset":
        link = full_link(request, services.reset_path(person))
    elif request.method == "POST":
        raise GlintError(f"Choose one of: reset, {', '.join(CHANGES)}.")
    return render(request, "accounts/person.html", {"person": person, "link": link})


def _require_administrator(request: Request) -> None:
    """An account reaches other projects too, so no project's manager may act on it."""
    if not request.user.is_superuser:
        raise Http404
