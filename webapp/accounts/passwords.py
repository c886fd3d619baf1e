"""Changing one's own password, and setting a new one by an administrator's link."""

from axes.utils import reset as forget_failed_logins
from django import forms
from django.contrib import messages
from django.contrib.auth import authenticate, login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from webapp.accounts.links import void_link
from webapp.accounts.setup import PASSWORD_BACKEND
from webapp.requests import Request, posted


class ThrottledChangeForm(PasswordChangeForm):
    """A wrong old password counts as a failed login, or an open session would allow guessing."""

    def __init__(self, request: Request) -> None:
        super().__init__(request.user, posted(request))
        self.request = request
        # django-axes records the posted data of a failure, and would keep these passwords.
        request.POST = QueryDict()

    def clean_old_password(self) -> str:
        password = self.cleaned_data["old_password"]
        if not authenticate(self.request, username=self.request.user.username, password=password):
            raise forms.ValidationError("That is not your current password.")
        return password


@never_cache
def change(request: Request) -> HttpResponse:
    form = ThrottledChangeForm(request)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is changed, and your other sessions have ended.")
        return redirect("projects")
    return render(request, "accounts/password.html", {"form": form})


@login_not_required
@never_cache
def reset(request: HttpRequest, pk: int, token: str) -> HttpResponse:
    person = User.objects.filter(pk=pk, is_active=True).first()
    if not (person and default_token_generator.check_token(person, token)):
        return void_link(request, "an administrator")
    form = SetPasswordForm(person, posted(request))
    if form.is_valid():
        form.save()
        forget_failed_logins(username=person.username)
        login(request, person, PASSWORD_BACKEND)
        messages.success(request, "Your new password is set.")
        return redirect("projects")
    return render(request, "accounts/reset.html", {"form": form, "person": person})
