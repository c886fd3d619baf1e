"""Panels for each figure that has none yet, or whose verdict or caption has changed."""

from core.errors import GlintError, Problem
from glint.reading import describe_problems
from webapp.datasets.models import Item
from webapp.jobs.models import Job
from webapp.panels import services
from webapp.registry.models import ModelVersion
from workers.features import CHUNK_ITEMS
from workers.stage import Payload, Save, Stage, portions


def plan(job: Job) -> list[Payload]:
    version = services.splitting_version(job.dataset)
    parts = portions(services.due_figures(job.dataset, version), CHUNK_ITEMS["figures"])
    return [{"ids": part, "version": version and version.pk} for part in parts]


def split(job: Job, payload: Payload) -> Save:
    version = ModelVersion.objects.filter(pk=payload["version"]).first()
    rows = Item.objects.filter(pk__in=payload["ids"])
    figures = {figure.id: figure for figure in services.figures_of(rows)}
    drafts, problems = [], []
    for item in rows:
        item.dataset = job.dataset
        try:
            if figures[item.pk].is_due(version):
                drafts.append(services.redraft(item, figures[item.pk], version))
        except GlintError as error:
            problems.append(Problem(item.name, str(error)))

    def save() -> None:
        services.save_splits(job.dataset, drafts)
        job.log(*(f"Skipped {line}" for line in describe_problems(problems)))

    return save


STAGES = [Stage("Splitting figures", split, plan)]
