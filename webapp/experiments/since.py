"""How the labels have moved on since an experiment's snapshot."""

from typing import NamedTuple

import numpy as np
from django.db.models import Q

from webapp.datasets.models import Item
from webapp.labels.models import LabelEvent
from webapp.snapshots.models import LABEL_CODES, Snapshot

# Looking no further keeps the page quick after a bulk action on a million items.
MOST_EVENTS = 2000


class Since(NamedTuple):
    changed: int
    added: int
    # There were too many label events to look at them all.
    at_least: bool


def labels_since(snapshot: Snapshot) -> Since:
    later = Q(created__gte=snapshot.created) | Q(undone__gte=snapshot.created)
    events = LabelEvent.objects.filter(action__in=snapshot.dataset.actions.filter(later))
    touched = list(events.values_list("item_id", flat=True)[:MOST_EVENTS])
    if not touched:
        return Since(0, 0, False)
    now = dict(Item.objects.filter(pk__in=touched).values_list("pk", "label"))
    frozen = snapshot.frozen
    places = np.flatnonzero(np.isin(frozen.ids, touched))
    then = {int(frozen.ids[place]): LABEL_CODES[frozen.label_codes[place]] for place in places}
    return Since(
        sum(now.get(pk, label) != label for pk, label in then.items()),
        sum(label in LABEL_CODES and pk not in then for pk, label in now.items()),
        len(touched) == MOST_EVENTS,
    )
