"""Links that one person passes to another."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


def full_link(request: HttpRequest, path: str) -> str:
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def void_link(request: HttpRequest, maker: str) -> HttpResponse:
    """One answer for links that are used, expired, revoked or made up."""
    return render(request, "accounts/void_link.html", {"maker": maker}, status=404)
