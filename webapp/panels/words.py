"""Example patches for visual words, from few enough figures to find them within a request."""

from collections import defaultdict
from functools import lru_cache, partial

import cv2
import numpy as np
from django.db.models import QuerySet

from core.images import Image, preview
from figures.bow import BowMethod
from figures.bow_evidence import word_patches
from webapp.datasets.items import data_url
from webapp.datasets.models import Dataset, Item
from webapp.registry.models import ModelVersion

MOST_FIGURES = 40
MOST_PIXELS = 60_000_000
PATCHES, PATCH_SIDE, GAP = 5, 40, 2


def example_figures(version: ModelVersion) -> tuple[Dataset | None, tuple[str, ...]]:
    """Files spread over the model's training figures or, without those, of the project's."""
    if version.snapshot:
        dataset, ids = version.snapshot.dataset, version.snapshot.frozen.ids
        spread = ids[:: -(-len(ids) // MOST_FIGURES)].tolist()
        items: QuerySet[Item] = Item.objects.filter(pk__in=spread)
    else:
        datasets = version.project.datasets.filter(kind=version.kind, archived=False)
        if not (filled := [dataset for dataset in datasets if dataset.item_count]):
            return None, ()
        dataset, items = filled[0], filled[0].live_items
    files, pixels = [], 0
    for item in items.order_by("pk")[:MOST_FIGURES]:
        if pixels + item.width * item.height <= MOST_PIXELS:
            files.append(item.file)
            pixels += item.width * item.height
    return dataset, tuple(files)


@lru_cache(maxsize=4)
def word_strips(
    version: ModelVersion, dataset: Dataset, files: tuple[str, ...]
) -> list[tuple[int, str]]:
    """Each word that these figures hold, with its patches side by side as one data URL."""
    method = version.load().method
    assert isinstance(method, BowMethod)
    loaders = [partial(dataset.read_image, file) for file in files]
    strips, places = {}, defaultdict(list)
    for word, patches in enumerate(word_patches(method, loaders, PATCHES, MOST_FIGURES)):
        if patches:
            strips[word] = np.full(
                (PATCH_SIDE, PATCHES * (PATCH_SIDE + GAP) - GAP, 3), 255, np.uint8
            )
        for place, patch in enumerate(patches):
            places[patch.figure].append((word, place * (PATCH_SIDE + GAP), patch.box))
    for figure, wanted in places.items():
        pixels = loaders[figure]().rgb8()
        for word, left, (x0, y0, x1, y1) in wanted:
            strips[word][:, left : left + PATCH_SIDE] = cv2.resize(
                pixels[y0:y1, x0:x1], (PATCH_SIDE, PATCH_SIDE), interpolation=cv2.INTER_AREA
            )
    return [
        (word, data_url(*preview(Image(strip), strip.shape[1]))) for word, strip in strips.items()
    ]
