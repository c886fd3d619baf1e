"""The page where people make and revoke their own tokens."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from webapp.api.tokens import create_token
from webapp.requests import Request, posted


class TokenForm(forms.Form):
    name = forms.CharField(max_length=100, help_text="What will use it, such as “my notebook”.")
    read_only = forms.BooleanField(
        label="Read-only", required=False, help_text="It can list and download, and change nothing."
    )


@never_cache
def tokens(request: Request) -> HttpResponse:
    form, secret = TokenForm(posted(request)), ""
    if form.is_valid():
        form, secret = TokenForm(), create_token(request.user, **form.cleaned_data)
    context = {"form": form, "secret": secret, "tokens": request.user.api_tokens.all()}
    return render(request, "api/tokens.html", context)


@require_POST
def revoke(request: Request, pk: int) -> HttpResponse:
    token = get_object_or_404(request.user.api_tokens, pk=pk)
    token.delete()
    messages.success(request, f"The token “{token}” no longer works.")
    return redirect("tokens")
