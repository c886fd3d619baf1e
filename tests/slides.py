"""Small synthetic slides, for tests of fields and slide results."""

import math

from detection.find_boxes import box_centres
from detection.synthetic import write_slides
from tests.lab import finished, import_folder, run_experiment
from webapp.datasets.services import create_dataset
from webapp.experiments.review import Review
from webapp.labels.services import import_labels
from webapp.registry.models import ModelVersion
from webapp.registry.services import start_training


def import_slides(lab, folder, slides=2, fields=2, name="Slides", seed=2):
    """The dataset, with what was drawn in `truth`. Odd slides are positive."""
    dataset = create_dataset(lab.project, name, "objects", synthetic=True)
    dataset.truth = write_slides(folder, slides, fields, seed)
    import_folder(dataset, folder, as_fields=True)
    return dataset


def label_as_drawn(dataset):
    """Whatever else was found, such as a piece of a cell's rim, is a distractor."""
    rest = [(pk, "distractor") for pk in dataset.items.values_list("pk", flat=True)]
    labels = [
        (item.pk, drawn.label)
        for item in dataset.items.select_related("original")
        for drawn in dataset.truth
        if drawn.field == item.original.name
        and math.dist(box_centres(item.box)[0], (drawn.x, drawn.y)) < 6
    ]
    import_labels(dataset, rest + labels, None)


def train(dataset, method="polar-svm"):
    result = run_experiment(dataset, method).results.get()
    version = start_training(Review(result, result.own_point), None)
    finished(version.job)
    return ModelVersion.objects.get(pk=version.pk)
