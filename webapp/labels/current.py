"""How an item's current label follows from its events."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from webapp.datasets.models import DISPUTED
from webapp.labels.models import Source

OPINION_SOURCES = (Source.PERSON, Source.QUEUE)


class Vote(NamedTuple):
    author: int | None
    label: str
    source: str


def current_label(history: Iterable[Vote]) -> tuple[str, str]:
    """The label and its source, from the events that were not undone, oldest first.

    Each person's latest word counts, and people who differ make a dispute. A manager's ruling
    replaces all that people said before. People outrank an import, and an import a model.
    """
    people: dict[int | None, Vote] = {}
    others: dict[str, str] = {}
    for vote in history:
        if vote.source in (Source.IMPORT, Source.MODEL):
            others[vote.source] = vote.label
        elif vote.source == Source.SETTLED:
            people = {vote.author: vote}
        else:
            people[vote.author] = vote
    votes = [vote for vote in people.values() if vote.label]
    if len({vote.label for vote in votes}) > 1:
        return DISPUTED, ""
    if votes:
        return votes[0].label, votes[0].source
    for source in (Source.IMPORT, Source.MODEL):
        if others.get(source):
            return others[source], source
    return "", ""


def opinions(history: Iterable[Vote]) -> dict[int, str]:
    """Each person's own latest label, the most recent last. A ruling is nobody's opinion."""
    said: dict[int, str] = {}
    for vote in history:
        if vote.author and vote.source in OPINION_SOURCES:
            said.pop(vote.author, None)
            if vote.label:
                said[vote.author] = vote.label
    return said


class Standing(NamedTuple):
    """The fields of an Item that follow from its events."""

    label: str
    label_source: str
    labeller_id: int | None
    cross_checked: bool


def standing(history: Sequence[Vote]) -> Standing:
    people = list(opinions(history))
    return Standing(*current_label(history), people[-1] if people else None, len(people) > 1)
