import json

import numpy as np

from figures.coco import CocoFigure, coco_json


def test_boxes_become_corner_and_size_with_ids_across_figures():
    first = CocoFigure("a.png", 100, 50, np.array([[10, 5, 40, 25]]), [("A", "Liver.")], "CC0")
    coco = json.loads(coco_json([first, CocoFigure("b.png", 9, 9, [(0, 0, 9, 9)])]))
    one, two = coco["annotations"]
    assert (one["bbox"], one["area"]) == ([10, 5, 30, 20], 600)
    assert one["attributes"] == {"letter": "A", "caption": "Liver."}
    assert (two["id"], two["image_id"]) == (2, coco["images"][1]["id"])
    assert coco["licenses"] == [{"id": coco["images"][0]["license"], "name": "CC0", "url": ""}]
