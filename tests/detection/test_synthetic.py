import csv

import numpy as np

from core.images import read_image
from detection.find import cut_thumbnail, find_objects
from detection.find_boxes import box_centres, thumbnail_side
from detection.synthetic import Optics, make_objects, write_objects, write_slides


def rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_seed_decides_every_byte(tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        write_objects(tmp_path / name, 2, 5, seed)
    assert contents(tmp_path / "a") == contents(tmp_path / "b") != contents(tmp_path / "c")


def test_objects_come_with_labels_and_positive_slides_hold_distractors(tmp_path):
    write_objects(tmp_path, 3, 80, 0)
    table = rows(tmp_path / "labels.csv")
    labels = {}
    for row in table:
        labels.setdefault(row["slide"], set()).add(row["label"])
    first, second, third = labels.values()
    assert len(table) == 240
    assert first | second == {"hemozoin", "gametocyte", "distractor"}
    assert third == first & second & third == {"distractor"}
    side = thumbnail_side()
    assert read_image(tmp_path / table[0]["file"]).pixels.shape == (side, side, 3)


def test_slides_match_their_table_and_their_objects_can_be_found(tmp_path):
    truth = write_slides(tmp_path, 4, 1, 0)
    table = rows(tmp_path / "slides.csv")
    infected = {item.slide for item in truth if item.label != "distractor"}
    assert infected == {row["slide"] for row in table if row["status"] == "positive"}
    assert len(infected) == len({row["patient"] for row in table}) == 2
    for name in {item.field for item in truth}:
        image = read_image(tmp_path / name)
        boxes = find_objects(image)
        centres = np.array([(item.x, item.y) for item in truth if item.field == name])
        assert np.linalg.norm(centres[:, None] - box_centres(boxes), axis=2).min(1).max() <= 3
        assert len(boxes) <= len(centres) + 5
        assert cut_thumbnail(image, boxes[0]).pixels.shape[0] == thumbnail_side()


def test_hemozoin_is_bluer_than_distractors_but_the_classes_overlap():
    rng = np.random.default_rng(0)
    optics = Optics.random(rng)

    def blueness(label):
        objects = make_objects(rng, optics, [label] * 100)
        colours = np.array([image.unit()[10:21, 10:21].mean((0, 1)) for image in objects])
        return colours[:, 2] / colours[:, 0]

    hemozoin_is_bluer = (blueness("hemozoin")[:, None] > blueness("distractor")).mean()
    assert 0.7 < hemozoin_is_bluer < 0.97
