"""See why: a model's evidence on a figure, and what a bag of words' visual words look like."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from core.errors import GlintError
from core.samples import Samples
from figures.bow import BowMethod
from figures.bow_evidence import keypoint_pulls
from figures.layout import Layout, evidence
from webapp.panels.editor_views import figure_in_sight
from webapp.panels.words import example_figures, word_strips
from webapp.projects.access import fetch
from webapp.registry.models import ModelVersion
from webapp.requests import Request, whole_number

WORDS_PER_PAGE = 60


def why(request: Request, pk: int) -> HttpResponse:
    item = figure_in_sight(request, pk)
    usable = item.dataset.project.model_versions.filter(kind="figures").exclude(file="")
    # At first, the model that gave the figure's verdict.
    latest = item.predictions.order_by("-pk").values_list("run__version", flat=True).first()
    versions = list(usable.filter(archived=False))
    chosen = whole_number(request.GET, "model", latest or (versions[0].pk if versions else 0))
    context: dict = {"item": item}
    if chosen:
        version = get_object_or_404(usable, pk=chosen)
        model, image = version.load(), item.read_image()
        verdict = model.verdicts(Samples([model.method.extractor(image)], [item.caption]))
        context |= {
            "version": version,
            "versions": versions if version in versions else [version, *versions],
            "verdict": {name: values[0] for name, values in verdict.items()},
        }
        if isinstance(model.method, Layout):
            context |= {"shows": "layout", "marks": evidence(image)}
        elif isinstance(model.method, BowMethod):
            # The strongest are drawn last, on top.
            points = sorted(keypoint_pulls(model.method, image), key=lambda point: abs(point.pull))
            least = max(item.width, item.height) / 150
            dots = [(p, max(least, p.size / 2), 0.1 + 0.9 * abs(p.pull)) for p in points]
            context |= {"shows": "keypoints", "dots": dots}
    return render(request, "panels/_why.html", context)


def words(request: Request, pk: int) -> HttpResponse:
    version = fetch(ModelVersion, request.user, pk)
    if not isinstance(version.load().method, BowMethod):
        raise GlintError(f"{version} is no bag of words, so it has no visual words.")
    dataset, files = example_figures(version)
    strips = word_strips(version, dataset, files) if dataset and files else []
    context = {
        "version": version,
        "source": dataset,
        "figures": len(files),
        "page": Paginator(strips, WORDS_PER_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "panels/_words.html", context)
