import csv
import io
import subprocess
import sys

import numpy as np
import pytest

from core.images import Image, encode_image, read_image
from detection.find import find_objects
from detection.synthetic import write_slides

NAME = "synthetic-slide-01/field-001.png"


@pytest.fixture
def folder(tmp_path):
    write_slides(tmp_path, slides=2, fields_per_slide=1, seed=3)
    return tmp_path


def glint_find(*arguments):
    command = [sys.executable, "manage.py", "find", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    boxes = {}
    for name, *box in list(csv.reader(io.StringIO(done.stdout)))[1:]:
        boxes.setdefault(name, []).append([int(value) for value in box])
    return done, boxes


def test_it_prints_the_boxes_of_each_field_at_the_given_size(folder):
    done, boxes = glint_find(folder, "--object-size", 9)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("file,x0,y0,x1,y1\n")
    assert len(boxes) == 2
    assert boxes[NAME] == find_objects(read_image(folder / NAME), 9).tolist()


def test_a_bad_field_is_named_and_a_dim_one_needs_no_bit_depth(folder):
    dim = read_image(folder / NAME).pixels.astype(np.uint16) * 4
    (folder / "dim.png").write_bytes(encode_image(Image(dim, 65535, white_assumed=True)))
    (folder / "broken.png").write_bytes(b"not a picture")
    done, boxes = glint_find(folder)
    assert done.returncode == 1
    assert done.stderr.startswith("glint: broken.png: ")
    assert done.stderr.count("\n") == 1
    assert abs(len(boxes["dim.png"]) - len(boxes[NAME])) <= 1


def test_an_impossible_size_is_refused_before_any_output(folder):
    done, _ = glint_find(folder, "--object-size", 1)
    assert (done.returncode, done.stdout) == (1, "")
    assert "object size must be from 4" in done.stderr
