import numpy as np
import PIL.Image
import pytest
from PIL import ImageDraw

from core.images import Image
from figures.letters import label_panels

GRID = [(0, 0, 200, 200), (200, 0, 400, 200), (0, 200, 200, 400), (200, 200, 400, 400)]
FOUR = "(A) Liver. (B) Gut. (C) Skin. (D) Lung."


def figure(letters="", paper="white", ink="black"):
    canvas = PIL.Image.new("RGB", (400, 400), paper)
    for (x, y, _, _), letter in zip(GRID, letters, strict=False):
        ImageDraw.Draw(canvas).text((x + 6, y + 3), letter, ink, font_size=22)
    return Image(np.asarray(canvas))


def test_a_pair_is_lettered_in_reading_order_however_the_boxes_come():
    texts = label_panels(figure(), GRID[1::-1], "(a) Liver. (b) Gut.")
    assert texts == [("b", "Gut."), ("a", "Liver.")]


@pytest.mark.parametrize("colours", [("white", "black"), ("black", "white")])
@pytest.mark.parametrize("drawn", ["ABCD", "ACBD", "abdc"])
def test_a_grid_follows_its_drawn_letters(drawn, colours):
    texts = label_panels(figure(drawn, *colours), GRID, FOUR)
    assert "".join(text.letter for text in texts) == drawn.upper()


@pytest.mark.parametrize(("drawn", "count"), [("", 4), ("A  D", 4), ("ABC", 3), ("A", 1), ("", 0)])
def test_in_doubt_panels_keep_the_whole_caption(drawn, count):
    assert label_panels(figure(drawn), GRID[:count], FOUR) == [("", FOUR)] * count


def test_places_must_match_the_layout():
    caption = "Liver (right) and gut (left)."
    assert label_panels(figure(), GRID[:2], caption) == [("", "gut"), ("", "Liver")]
    assert label_panels(figure(), GRID[::2], caption) == [("", caption)] * 2
