"""What has happened in a project lately."""

from collections import Counter
from collections.abc import Sequence
from datetime import date, datetime
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import Q
from django.utils import timezone

from webapp.datasets.models import Dataset
from webapp.jobs.models import Job, Status
from webapp.labels.models import Action, Source
from webapp.projects.models import Project

SHOWN = 10
# Only this many of each dataset's latest actions are read, of only the newest datasets.
ACTIONS_READ = 200
DATASETS_READ = 30


class Event(NamedTuple):
    time: datetime
    author: str
    text: str
    url: str
    job: Job | None = None


def recent_events(project: Project, datasets: Sequence[Dataset], user: User) -> list[Event]:
    """Newest first. Of a dataset that blinds the user, only their own doings."""
    newest = sorted(datasets, key=lambda dataset: -dataset.pk)[:DATASETS_READ]
    blinding = {dataset.pk for dataset in datasets if dataset.blinds(user)}
    jobs = project.jobs.filter(dataset__archived=False).filter(
        ~Q(dataset__in=blinding) | Q(author=user)
    )
    events = [_job_event(job) for job in jobs.select_related("author")[:SHOWN]]
    events += _labelling({dataset.pk: dataset for dataset in newest}, blinding, user)
    return sorted(events, key=lambda event: event.time, reverse=True)[:SHOWN]


def _job_event(job: Job) -> Event:
    url = (job.status == Status.DONE and job.result_url) or job.get_absolute_url()
    return Event(job.created, job.author.username if job.author else "", job.title, url, job)


def _labelling(datasets: dict[int, Dataset], blinding: set[int], user: User) -> list[Event]:
    """One event per person, dataset and day."""
    latest = Q(pk__in=[])
    for pk in datasets:
        latest |= Q(pk__in=Action.objects.filter(dataset=pk).order_by("-pk")[:ACTIONS_READ])
    rows = Action.objects.filter(latest).values_list(
        "created", "dataset_id", "author__username", "item_count", "source", "label", "undone"
    )
    times: dict[tuple, datetime] = {}
    oldest: dict[int, date] = {}
    counts: Counter[tuple] = Counter()
    read: Counter[int] = Counter()
    for time, pk, author, count, source, label, undone in sorted(rows, key=lambda row: row[0]):
        day = timezone.localdate(time)
        oldest.setdefault(pk, day)
        read[pk] += 1
        hidden = pk in blinding and author != user.username
        if label and not (hidden or undone or source in (Source.IMPORT, Source.MODEL)):
            times[pk, author, day] = time
            counts[pk, author, day] += count
    events = []
    for (pk, author, day), count in counts.items():
        bound = "at least " if read[pk] == ACTIONS_READ and day == oldest[pk] else ""
        text = f"Gave {bound}{count:,} label{'s' * (count != 1)} in {datasets[pk]}"
        url = datasets[pk].get_absolute_url()
        events.append(Event(times[pk, author, day], author or "", text, url))
    return events
