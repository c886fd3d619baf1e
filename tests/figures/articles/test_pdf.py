import io

import PIL.Image
import pytest

from core.errors import GlintError
from figures.articles.pdf import read_pdf
from figures.articles.pdf.rendering import MAX_RENDER_PIXELS
from figures.limits import MAX_PDF_PAGES
from tests.figures.articles.documents import (
    BLUE,
    GREEN,
    RED,
    TITLE,
    box,
    front,
    outline,
    pdf,
    photo,
    prose,
    seen,
    text,
)

BODY = prose(60, 520, 15, wide=True)
FIGURE = box(100, 100, 300, 200)
CAPTION = text(100, 320, "Figure 1. Cells.")
SIDEWAYS = "0 -1 1 0 0 800 cm\n"
TABLE = text(100, 80, "Table 1. Counts.") + "".join(
    box(100, y, 300, 1, GREEN) + text(110, y + 12, "12") + text(300, y + 12, "34")
    for y in (90, 110, 130)
)


@pytest.fixture
def read(tmp_path):
    def read(data):
        (tmp_path / "file").write_bytes(data)
        return read_pdf(tmp_path / "file")

    return read


def assert_figure(figure, width=300, height=200, colours=(RED,)):
    assert seen(figure.png) == (
        pytest.approx(width + 4, abs=5),
        pytest.approx(height + 4, abs=5),
        set(colours),
    )


PAGES = {
    "vector": [FIGURE + CAPTION + BODY],
    "raster strips": ["".join(photo(100, y, 300, 50) for y in (100, 150, 200, 250)) + CAPTION],
    "panels apart": [box(100, 100, 110, 200) + box(290, 100, 110, 200) + CAPTION + BODY],
    "form": ["q 2 0 0 2 100 100 cm /Form Do Q\n" + CAPTION + BODY],
    "clipped": ["q 100 100 300 200 re W n " + photo(0, 0, 600, 800) + "Q\n" + CAPTION + BODY],
    "white backdrop": [box(0, 0, 600, 800, (255, 255, 255)) + FIGURE + CAPTION + BODY],
    "framed": [outline(80, 85, 400, 250) + FIGURE + CAPTION + BODY],
    "tinted": [box(80, 85, 400, 250, (230, 230, 230)) + FIGURE + CAPTION + BODY],
    "caption beside": [FIGURE + text(420, 110, "Figure 1. Cells.") + BODY],
    "caption above": [text(100, 88, "Figure 1. Cells.") + FIGURE + BODY],
    "caption overleaf": [FIGURE, text(60, 80, "Figure 1. Cells.") + BODY],
    "caption before": [BODY + text(60, 730, "Figure 1. Cells."), FIGURE],
    "sideways": [SIDEWAYS + FIGURE + CAPTION],
    "below a table": [TABLE + box(100, 170, 300, 200) + text(100, 390, "Figure 1. Cells.")],
    "below a logo": [box(100, 15, 80, 35, GREEN) + FIGURE + CAPTION + BODY],
    "hidden text": [FIGURE + text(100, 320, "Cells of the liver", grey=1) + CAPTION + BODY],
    "mentioned": [FIGURE + CAPTION + text(60, 508, "Figure 2 shows how they grew", 10) + BODY],
}


@pytest.mark.parametrize("style", PAGES)
def test_a_figure_comes_out_whole_and_alone(read, style):
    result = read(pdf(front(), *PAGES[style], form=box(0, 0, 150, 100)))
    assert [(f.number, f.caption) for f in result.figures] == [("1", "Cells.")]
    assert result.problems == []
    assert_figure(result.figures[0])


@pytest.mark.parametrize("entries", ["/Rotate 90", "/Rotate 180", "/CropBox[40 50 580 760]"])
def test_turned_and_cropped_pages(read, entries):
    (figure,) = read(pdf(front(), FIGURE + CAPTION + BODY, page_entries=entries)).figures
    assert_figure(figure)


@pytest.mark.parametrize(
    ("label", "number"),
    [
        ("Fig. 1 |", "1"),
        ("FIGURE 12", "12"),
        ("FIG. 3.", "3"),
        ("Figure 2.4:", "2.4"),
        ("F I G U R E 5", "5"),
        ("Supplementary Figure 1.", "S1"),
        ("Extended Data Fig. 2 |", "ED2"),
        ("Figure 2-figure supplement 1.", "2-supplement-1"),
    ],
)
def test_labels(read, label, number):
    (figure,) = read(pdf(front(), FIGURE + text(100, 320, f"{label} Cells."))).figures
    assert (figure.number, figure.caption, figure.page) == (number, "Cells.", 2)


def test_each_column_keeps_its_figure_and_axis_title(read):
    left = box(60, 100, 220, 150) + text(150, 262, "Time", 8) + text(60, 285, "Fig. 1. Red.")
    right = prose(310, 100, 6) + box(310, 180, 220, 100, BLUE) + text(310, 300, "Fig. 2. Blue.")
    red, blue = read(pdf(front(), left + prose(60, 320, 20) + right + prose(310, 330, 20))).figures
    assert_figure(red, 220, 164)
    assert_figure(blue, 220, 100, [BLUE])


def test_captions_above_a_stack_of_figures(read):
    first = text(100, 88, "Figure 1. Red.") + FIGURE
    second = text(100, 325, "Figure 2. Blue.") + box(100, 337, 300, 200, BLUE)
    figures = read(pdf(front(), first + second)).figures
    assert {f.caption: seen(f.png)[2] for f in figures} == {"Red.": {RED}, "Blue.": {BLUE}}


@pytest.mark.parametrize("labelled", [False, True])
def test_a_manuscript_with_legends_apart_from_its_figures(read, labelled):
    legends = text(60, 100, "Figure 1. Red.", 10) + text(60, 130, "Figure 2. Blue.", 10)
    plates = [
        box(100, 100, 300, 200, colour) + text(100, 85, f"Figure {number}") * labelled
        for number, colour in ((1, RED), (2, BLUE))
    ]
    figures = read(pdf(front(), legends, BODY, *plates)).figures
    found = [(f.caption, f.page, seen(f.png)[2]) for f in figures]
    assert found == [("Red.", 4, {RED}), ("Blue.", 5, {BLUE})]


def test_a_figure_over_two_pages_is_one(read):
    second = box(100, 100, 300, 200, BLUE) + CAPTION
    (figure,) = read(pdf(front(), FIGURE + text(100, 320, "Figure 1. Cont."), second)).figures
    assert figure.caption == "Cells."
    assert_figure(figure, 300, 411, [RED, BLUE])


def test_a_caption_runs_onto_the_next_page(read):
    first = box(100, 500, 300, 200) + text(100, 720, "Figure 1. Cells of the")
    (figure,) = read(pdf(front(), first, text(100, 80, "liver, stained.") + BODY)).figures
    assert figure.caption == "Cells of the liver, stained."


@pytest.mark.parametrize(
    ("extra", "doi"),
    [
        (text(60, 60, "https://doi.org/10.1234/Own.1", 8), "10.1234/own.1"),
        (text(60, 60, "doi:10.1234/journal.", 8) + text(60, 69, "x.12", 8), "10.1234/journal.x.12"),
        (text(60, 700, "[1] Cells. doi:10.1234/cited.2", 8), ""),
        (text(60, 700, "Data deposited at doi:10.1234/cited.2", 8), ""),
        (text(60, 188, "as was shown in the earlier study (doi:10.1234/cited.2) and", 10), ""),
    ],
)
def test_only_the_articles_own_doi_counts(read, extra, doi):
    metadata = read(pdf(front(extra), text(60, 300, "doi:10.1234/cited.3"))).metadata
    assert (metadata.title, metadata.doi) == (TITLE, doi)


def test_a_caption_without_a_picture_is_reported(read):
    result = read(pdf(front(), CAPTION + BODY))
    assert result.figures == []
    assert result.problems == ["Figure 1: no picture fits its caption on page 2."]


def test_a_poster_is_drawn_within_the_pixel_limit(read):
    page = box(1000, 1000, 9000, 9000) + text(1000, 10100, "Figure 1. Cells.", 60)
    (figure,) = read(pdf(page, size=(12000, 12000))).figures
    width, height = PIL.Image.open(io.BytesIO(figure.png)).size
    assert width * height == pytest.approx(MAX_RENDER_PIXELS, rel=0.01)


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>/ID[<00><00>]"
REFUSED = {
    "encrypted": pdf(front(), trailer=LOCK),
    "scanned": pdf(photo(0, 0, 600, 800)),
    "cut short": pdf(front())[:300],
    "the limit is 2,000": pdf(*[""] * (MAX_PDF_PAGES + 1)),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_its_cause(read, cause):
    with pytest.raises(GlintError, match=cause):
        read(REFUSED[cause])
