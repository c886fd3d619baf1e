"""After the demo's import: label what was drawn, and compare the methods."""

import math
from collections import defaultdict
from typing import Any

from detection.find_boxes import DEFAULT_OBJECT_SIZE, box_centres
from glint.evaluation import Protocol, Row
from webapp.experiments.services import start_experiment
from webapp.jobs.models import Job
from webapp.labels.services import import_labels
from workers.kinds import importing
from workers.kinds.demo import carry_on
from workers.stage import Payload, Save, Stage

# The last slides get no labels and no status: something to label, and a result to ask for.
UNKNOWN_SLIDES = 2


def label(job: Job, payload: Payload) -> Save:
    dataset, drawn = job.dataset, defaultdict(list)
    for truth in job.params["truth"]:
        drawn[truth["field"]].append(truth)
    unknown = list(dataset.groups.reverse().values_list("pk", flat=True)[:UNKNOWN_SLIDES])
    found: Any = dataset.items.exclude(group__in=unknown).values_list("pk", "original__name", "box")
    labels = []
    for pk, field, box in found:
        centre = box_centres(box)[0]
        gap, name = min((math.dist(centre, (t["x"], t["y"])), t["label"]) for t in drawn[field])
        labels.append((pk, name if gap <= DEFAULT_OBJECT_SIZE / 2 else "distractor"))

    def save() -> None:
        import_labels(dataset, labels, None)
        dataset.groups.filter(pk__in=unknown).update(status="")
        rows = [Row("cascade"), Row("polar-svm")]
        carry_on(start_experiment(dataset, rows, Protocol(repeats=1), None).job)

    return save


STAGES = [*importing.STAGES, Stage("Labelling what was drawn", label)]
