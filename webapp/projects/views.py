from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render

from webapp.projects import services
from webapp.projects.access import fetch
from webapp.projects.models import Project
from webapp.requests import Request, posted


class ProjectForm(forms.ModelForm):
    class Meta:
        model = Project
        fields = ["name", "description"]
        widgets = {"description": forms.Textarea({"rows": 2})}


def projects(request: Request) -> HttpResponse:
    form = ProjectForm(posted(request))
    if form.is_valid():
        return redirect(services.create_project(manager=request.user, **form.cleaned_data))
    context = {"projects": Project.objects.restrict(request.user), "form": form}
    return render(request, "projects/list.html", context)


def project(request: Request, pk: int) -> HttpResponse:
    project = fetch(Project, request.user, pk)
    context = {"project": project, "datasets": project.datasets.filter(archived=False)}
    return render(request, "projects/home.html", context)
