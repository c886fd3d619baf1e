from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from webapp.jobs import services
from webapp.jobs.models import Job
from webapp.projects.access import Role, fetch
from webapp.projects.models import Project
from webapp.requests import Request


def jobs(request: Request, pk: int) -> HttpResponse:
    project = fetch(Project, request.user, pk)
    rows = project.jobs.select_related("dataset", "author")
    page = Paginator(rows, 50).get_page(request.GET.get("page"))
    return render(request, "jobs/list.html", {"project": project, "page": page})


def job(request: Request, pk: int) -> HttpResponse:
    """The job's page, or the progress panel that other pages poll until the job ends."""
    job = fetch(Job, request.user, pk)
    if request.htmx and not job.active:
        return HttpResponseClientRefresh()
    template = "jobs/_progress.html" if request.htmx else "jobs/detail.html"
    return render(request, template, {"job": job, "project": job.project, "section": "jobs"})


@require_POST
def cancel(request: Request, pk: int) -> HttpResponse:
    job = controlled(request, pk)
    services.cancel(job)
    return redirect(job.result_url or job)


@require_POST
def retry(request: Request, pk: int) -> HttpResponse:
    job = controlled(request, pk)
    services.retry(job)
    return redirect(job.result_url or job)


def controlled(request: Request, pk: int) -> Job:
    job = fetch(Job, request.user, pk)
    own = job.author_id == request.user.pk
    return job if own else fetch(Job, request.user, pk, Role.MANAGER)
