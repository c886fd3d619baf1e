"""Panel boxes as COCO object-detection JSON."""

import json
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

_PANEL = {"id": 1, "name": "panel", "supercategory": "figure"}


class CocoFigure(NamedTuple):
    file_name: str
    width: int
    height: int
    # Rows of x0, y0, x1, y1.
    boxes: Iterable[Sequence[int]]
    # A (letter, caption) for each box, or none at all.
    texts: Sequence[tuple[str, str]] = ()
    licence: str = ""


def coco_json(figures: Iterable[CocoFigure]) -> str:
    images: list[dict[str, Any]] = []
    annotations: list[dict[str, Any]] = []
    licences: dict[str, int] = {}
    for image_id, figure in enumerate(figures, 1):
        size = {"width": int(figure.width), "height": int(figure.height)}
        images.append({"id": image_id, "file_name": figure.file_name, **size})
        if figure.licence:
            images[-1]["license"] = licences.setdefault(figure.licence, len(licences) + 1)
        for index, box in enumerate(figure.boxes):
            annotation = {"id": len(annotations) + 1, "image_id": image_id, **_geometry(box)}
            if figure.texts:
                letter, caption = figure.texts[index]
                annotation["attributes"] = {"letter": letter, "caption": caption}
            annotations.append(annotation)
    return json.dumps(
        {
            "info": {"description": "Panels of figures, exported from Glint"},
            "licenses": [{"id": id_, "name": name, "url": ""} for name, id_ in licences.items()],
            "categories": [_PANEL],
            "images": images,
            "annotations": annotations,
        }
    )


def _geometry(box: Sequence[int]) -> dict[str, Any]:
    x0, y0, x1, y1 = map(int, box)
    return {
        "category_id": _PANEL["id"],
        "bbox": [x0, y0, x1 - x0, y1 - y0],
        "area": (x1 - x0) * (y1 - y0),
        "segmentation": [[x0, y0, x1, y0, x1, y1, x0, y1]],
        "iscrowd": 0,
    }
