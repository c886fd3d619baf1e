"""Articles, and panel boxes that come with figures."""

from collections.abc import Mapping
from pathlib import Path

from webapp.jobs.models import Job
from workers.kinds.importing.staging import Taken
from workers.stage import Stage


def take(job: Job, files: Mapping[str, Path]) -> Taken:
    return Taken(set(), None, [])


STAGES: list[Stage] = []
