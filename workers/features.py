"""The stage that fills the feature cache, and the samples that later stages read from it."""

from collections.abc import Callable, Sequence

from core.errors import GlintError, Problem
from core.method import Extractor
from core.samples import Samples
from glint.reading import describe_problems
from webapp.datasets import features
from webapp.jobs.models import Job
from webapp.snapshots.models import Snapshot
from workers.stage import Payload, Stage, portions

# Items per chunk: a second or two of work.
CHUNK_ITEMS = {"objects": 2000, "figures": 50}


def feature_stage(
    extractors: Callable[[Job], Sequence[Extractor]], item_ids: Callable[[Job], Sequence[int]]
) -> Stage:
    def distinct(job: Job) -> list[Extractor]:
        return list({extractor.key: extractor for extractor in extractors(job)}.values())

    def plan(job: Job) -> list[Payload]:
        missing = features.uncached(job.dataset, distinct(job), item_ids(job))
        return [{"ids": ids} for ids in portions(missing, CHUNK_ITEMS[job.dataset.kind])]

    def run(job: Job, payload: Payload) -> None:
        _refuse(features.fill(job.dataset, distinct(job), features.sources(payload["ids"])))

    return Stage("Measuring images", run, plan)


def snapshot_samples(snapshot: Snapshot, extractor: Extractor) -> Samples:
    frozen = snapshot.frozen
    items = features.sources(frozen.ids.tolist())
    _, samples, problems = features.usable_samples(snapshot.dataset, extractor, items)
    _refuse(problems)
    samples.positive, samples.groups = frozen.positive, frozen.groups
    return samples


def _refuse(problems: list[Problem]) -> None:
    if problems:
        raise GlintError(describe_problems(problems)[0])
