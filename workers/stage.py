"""What a kind of job is made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from django.db.models import Sum

from glint.parallel import chunks, cores
from webapp.jobs.models import Job, Worker

T = TypeVar("T")
Payload = dict[str, Any]
Save = Callable[[], Any]


@dataclass(frozen=True)
class Stage:
    """`plan` lists a payload (JSON) per chunk; without it the stage is one chunk.

    `run` computes, outside any transaction, and may be interrupted or repeated. The function that
    it returns does the database writes: the runner calls it in the transaction that marks the
    chunk done, so they happen exactly once. What that returns (JSON) goes to `previous_results`.
    """

    title: str
    run: Callable[[Job, Payload], Save | None]
    plan: Callable[[Job], Sequence[Payload]] | None = None


def previous_results(job: Job) -> list[Any]:
    """What the chunks of the stage before this one returned, in their order."""
    chunks = job.chunks.filter(stage=job.stage - 1).exclude(result=None)
    return list(chunks.order_by("position").values_list("result", flat=True))


def portions(items: Sequence[T], most: int) -> list[Sequence[T]]:
    """Runs of at most `most` items, and enough of them to keep every worker busy."""
    return chunks(items, most, Worker.alive().aggregate(n=Sum("slots"))["n"] or cores())
