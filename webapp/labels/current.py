"""How an item's current label follows from its events."""

from collections.abc import Iterable
from typing import NamedTuple

from webapp.datasets.models import DISPUTED
from webapp.labels.models import Source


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
