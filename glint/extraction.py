"""Images to features, a batch at a time. A bad image costs only its own result."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from core.errors import GlintError
from core.images import Image
from core.method import Extractor

BATCH_BYTES = 2**20
Loader = Callable[[], Image]
Outcome = list[np.ndarray] | GlintError


def extract(extractors: Sequence[Extractor], loaders: Sequence[Loader]) -> list[Outcome]:
    """For each image, an array per extractor, or the reason why there is none."""
    outcomes: dict[int, Outcome] = {}

    def batches() -> Iterator[dict[int, Image]]:
        batch: dict[int, Image] = {}
        size = 0
        for index, load in enumerate(loaders):
            try:
                batch[index] = image = load()
                size += image.pixels.nbytes
            except GlintError as error:
                outcomes[index] = error
            if size >= BATCH_BYTES:
                yield batch
                batch, size = {}, 0
        if batch:
            yield batch

    for batch in batches():
        outcomes.update(zip(batch, _extract_batch(extractors, list(batch.values())), strict=True))
    return [outcomes[index] for index in range(len(loaders))]


def _extract_batch(extractors: Sequence[Extractor], images: list[Image]) -> list[Outcome]:
    try:
        columns = [extractor.many(images) for extractor in extractors]
    except GlintError as error:
        if len(images) == 1:
            return [error]
        return [_extract_batch(extractors, [image])[0] for image in images]
    return [list(row) for row in zip(*columns, strict=True)]
