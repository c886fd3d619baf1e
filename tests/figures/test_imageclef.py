import random

import pytest

from core.errors import GlintError
from figures.imageclef import is_separation, read_separation, write_separation

BOXES = {"a & <b>": [(0, 0, 10, 20), (12, 0, 30, 20)], "é": [(1, 2, 3, 4)]}


def annotation(points):
    corners = "".join(f'<point x="{x}" y="{y}"/>' for x, y in points)
    return f"<annotation><filename> f1 </filename><object>{corners}</object></annotation>".encode()


def test_what_is_written_reads_back():
    data = write_separation(BOXES)
    assert is_separation(data)
    assert read_separation(data) == BOXES


def test_corners_come_in_any_order():
    assert read_separation(annotation([(9, 8), (1, 2), (1, 8), (9, 2)])) == {"f1": [(1, 2, 9, 8)]}


@pytest.mark.parametrize("data", [b"", b"text", b"<article><filename/></article>"])
def test_other_files_are_not_separations(data):
    assert not is_separation(data)


@pytest.mark.parametrize("points", [[(1, 2)], [("x", 2)] * 4, [("nan", 2)] * 4, [(1, 2)] * 4])
def test_a_bad_panel_is_named(points):
    with pytest.raises(GlintError, match="'f1' on line 1"):
        read_separation(annotation(points))


def test_mangled_files_give_sound_boxes_or_one_line():
    rng = random.Random(0)
    for _ in range(500):
        data = bytearray(write_separation(BOXES))
        data[rng.randrange(len(data))] = rng.choice(b'09-e.<>"&:\xff ')
        is_separation(bytes(data))
        try:
            figures = read_separation(bytes(data))
        except GlintError as error:
            assert "\n" not in str(error)
        else:
            assert all(0 <= b[0] < b[2] and 0 <= b[1] < b[3] for f in figures.values() for b in f)
