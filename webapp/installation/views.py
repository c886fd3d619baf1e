import shutil

from django.conf import settings
from django.db import connection
from django.db.models import Count
from django.http import Http404, HttpResponse
from django.shortcuts import render

from webapp.jobs.models import ACTIVE, Chunk, Job, Lane, Status, Worker, silence_limit
from webapp.requests import Request


def system(request: Request) -> HttpResponse:
    if not request.user.is_superuser:
        raise Http404
    active = Chunk.objects.filter(status__in=ACTIVE).values_list("lane", "status")
    counts = {(lane, status): n for lane, status, n in active.annotate(n=Count("pk"))}
    context = {
        "workers": Worker.objects.order_by("-seen"),
        "silence_limit": silence_limit(),
        "lanes": [
            (lane, counts.get((lane, Status.RUNNING), 0), counts.get((lane, Status.WAITING), 0))
            for lane in Lane.values
        ],
        "jobs": Job.objects.filter(status__in=ACTIVE).select_related("project")[:100],
        "disk": shutil.disk_usage(settings.DATA_DIR),
        "data_dir": settings.DATA_DIR,
        "database": connection.display_name,
        "broker": "Redis" if settings.REDIS_URL else "files in the data folder",
    }
    return render(request, "installation/system.html", context)
