"""The one-time link that creates the first administrator."""

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from webapp.requests import posted

PASSWORD_BACKEND = "django.contrib.auth.backends.ModelBackend"


def setup_path() -> str | None:
    """Derived from the secret key, and void once there is an administrator."""
    if User.objects.filter(is_superuser=True).exists():
        return None
    return reverse("setup", args=[salted_hmac("setup", "", algorithm="sha256").hexdigest()[:32]])


@login_not_required
@transaction.atomic
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not constant_time_compare(request.path, setup_path() or ""):
        raise Http404
    form: UserCreationForm = UserCreationForm(posted(request), instance=User(is_superuser=True))
    if form.is_valid():
        login(request, form.save(), PASSWORD_BACKEND)
        return redirect("projects")
    return render(request, "accounts/setup.html", {"form": form})
