from django.contrib.auth.decorators import login_not_required
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.urls import include, path


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return HttpResponse("ok", "text/plain")


urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("", include("webapp.accounts.urls")),
    path("", include("webapp.projects.urls")),
    path("", include("webapp.jobs.urls")),
    path("", include("webapp.datasets.urls")),
    path("", include("webapp.labels.urls")),
    path("", include("webapp.imports.urls")),
    path("", include("webapp.experiments.urls")),
    path("", include("webapp.registry.urls")),
    path("", include("webapp.snapshots.urls")),
    path("", include("webapp.exports.urls")),
    path("", include("webapp.slides.urls")),
    path("", include("webapp.panels.urls")),
    path("", include("webapp.api.urls")),
    path("", include("webapp.installation.urls")),
]
