from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render

from webapp.datasets import purge
from webapp.datasets.overview import balance_for
from webapp.jobs.models import ACTIVE
from webapp.projects import services
from webapp.projects.access import Role, fetch
from webapp.projects.activity import recent_events
from webapp.projects.models import Project
from webapp.projects.next_step import next_step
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
    everything = list(project.datasets.all())
    datasets = [dataset for dataset in everything if not dataset.archived]
    purges = project.jobs.filter(kind=purge.DATASET_JOB, status__in=ACTIVE)
    context = {
        "project": project,
        "datasets": [(dataset, balance_for(dataset, request.user)) for dataset in datasets],
        "archived": [dataset for dataset in everything if dataset.archived],
        "purging": set(purges.values_list("dataset_id", flat=True)),
        "step": next_step(project, datasets, request.user),
        "events": recent_events(project, datasets, request.user),
    }
    return render(request, "projects/home.html", context)


def project_settings(request: Request, pk: int) -> HttpResponse:
    project = fetch(Project, request.user, pk, Role.MANAGER)
    initial = {"name": project.name, "description": project.description}
    form = ProjectForm(posted(request), initial=initial)
    if form.is_valid():
        services.describe_project(project, **form.cleaned_data)
        return redirect(project)
    context = {"project": project, "form": form, "section": "project"}
    return render(request, "projects/settings.html", context)
