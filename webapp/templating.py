"""Filters and tags that every template may use."""

from django import template
from django.http import HttpRequest

from webapp.jobs.models import Job
from webapp.projects.access import Role, role_of
from webapp.projects.models import Project

register = template.Library()


@register.filter
def percent(share: float | None, digits: int = 1) -> str:
    return "–" if share is None or isinstance(share, str) else f"{share:.{digits}%}"


@register.filter
def labels_in(request: HttpRequest, project: Project) -> bool:
    """`{% if request|labels_in:project %}` shows a control; the view still guards the action."""
    return role_of(request.user, project) >= Role.LABELLER


@register.filter
def manages(request: HttpRequest, project: Project) -> bool:
    return role_of(request.user, project) >= Role.MANAGER


register.filter(Job.error_for)


@register.inclusion_tag("_tab.html", takes_context=True)
def tab(context: template.Context, title: str, view: str, pk: int) -> dict:
    """A navigation link, marked as current on any page whose `section` or URL name is `view`."""
    current = view in (context.get("section"), context["request"].resolver_match.url_name)
    return {"title": title, "view": view, "pk": pk, "current": current}


@register.filter
def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
