"""A synthetic figure that is plainly compound: two lettered photographs and a white gutter."""

import cv2
import numpy as np

from tests.lab import import_folder
from webapp.datasets.services import create_dataset

CAPTION = "Sections. (A) Liver after a week. (B) Kidney after a month."
BOXES = [[10, 10, 305, 290], [335, 10, 630, 290]]


def write_two_panels(path, seed=0):
    rng = np.random.default_rng(seed)
    figure = np.full((300, 640, 3), 255, np.uint8)
    for letter, (x0, y0, x1, y1) in zip("AB", BOXES, strict=True):
        blobs = rng.integers(20, 170, (14, 14, 3), np.uint8)
        figure[y0:y1, x0:x1] = cv2.resize(blobs, (x1 - x0, y1 - y0), interpolation=cv2.INTER_CUBIC)
        cv2.putText(figure, letter, (x0 + 8, y0 + 30), cv2.FONT_HERSHEY_SIMPLEX, 1, (255,) * 3, 2)
    path.parent.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(path, figure)


def import_two_panels(project, folder):
    """The figure as the only item of a new dataset, judged and split."""
    write_two_panels(folder / "two.png")
    (folder / "captions.csv").write_text(f"file,article,caption\ntwo.png,P1,{CAPTION}\n")
    dataset = create_dataset(project, "Two panels", "figures", synthetic=True)
    import_folder(dataset, folder)
    return dataset.items.get()
