from django import forms
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from core.errors import GlintError
from webapp.accounts.links import full_link, void_link
from webapp.accounts.setup import PASSWORD_BACKEND
from webapp.projects import invitations, services
from webapp.projects.access import Role, fetch
from webapp.projects.models import Invitation, Membership, Project
from webapp.requests import Request, posted, whole_number


class InvitationForm(forms.Form):
    note = forms.CharField(
        label="For whom",
        max_length=100,
        required=False,
        help_text="Optional. A reminder for the project's managers.",
    )
    role = forms.TypedChoiceField(choices=Role, coerce=int, initial=Role.LABELLER)


@never_cache
def members(request: Request, pk: int) -> HttpResponse:
    needed = Role.MANAGER if request.method == "POST" else Role.VIEWER
    project = fetch(Project, request.user, pk, needed)
    form, link = InvitationForm(posted(request)), None
    if form.is_valid():
        path = invitations.invite(project, author=request.user, **form.cleaned_data)
        form, link = InvitationForm(), full_link(request, path)
    context = {
        "project": project,
        "members": project.memberships.select_related("user").order_by("-role", "user__username"),
        "invitations": invitations.usable().filter(project=project).select_related("author"),
        "roles": Role.choices,
        "form": form,
        "link": link,
    }
    return render(request, "projects/members.html", context)


@require_POST
def change_role(request: Request, pk: int) -> HttpResponse:
    member = fetch(Membership, request.user, pk, Role.MANAGER)
    if (role := whole_number(request.POST, "role", 0)) not in Role.values:
        raise GlintError("Choose viewer, labeller or manager.")
    services.set_role(member.project, member.user, role)
    messages.success(request, f"{member.user} is now a {Role(role).label.lower()}.")
    return redirect("members", member.project_id)


@require_POST
def remove(request: Request, pk: int) -> HttpResponse:
    member = fetch(Membership, request.user, pk, Role.MANAGER)
    services.set_role(member.project, member.user, None)
    messages.success(request, f"{member.user} is no longer in {member.project}. Their labels stay.")
    if member.user == request.user:
        return redirect("projects")
    return redirect("members", member.project_id)


@require_POST
def revoke(request: Request, pk: int) -> HttpResponse:
    invitation = fetch(Invitation, request.user, pk, Role.MANAGER)
    invitation.delete()
    messages.success(request, "That link no longer works.")
    return redirect("members", invitation.project_id)


@login_not_required
@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    """Opening the link changes nothing, as chat programs open links to preview them."""
    if not (invitation := invitations.find(token)):
        return void_link(request, "a manager of the project")
    form: UserCreationForm | None = None
    if isinstance(request.user, User):
        if request.method == "POST":
            invitations.accept(invitation, request.user)
            return redirect(invitation.project)
        member = invitations.adds_nothing(invitation, request.user)
    else:
        form, member = UserCreationForm(posted(request)), False
        if form.is_valid():
            user = form.save(commit=False)  # Hashing is slow, so it goes before the transaction.
            with transaction.atomic():
                user.save()
                invitations.accept(invitation, user)
            login(request, user, PASSWORD_BACKEND)
            return redirect(invitation.project)
    context = {"invitation": invitation, "form": form, "member": member}
    return render(request, "projects/join.html", context)
