import pytest

from detection.slide_table import SlideRow, read_slide_tables
from tests.core.test_folders import workbook
from tests.shared import DATA, needs_shared


@pytest.fixture
def read(tmp_path):
    def run(content, name="slides.csv"):
        (tmp_path / "stored").write_bytes(content.encode() if isinstance(content, str) else content)
        rows, problems = read_slide_tables({name: tmp_path / "stored"})
        return rows, [problem.message for problem in problems]

    return run


def test_an_untidy_table_is_read(read):
    table = (
        "Study 4\n\nSlide ID;Known status;Patient;Red cells;Volume (µL)\n"
        " 007 ;POS;Zoë;5.000.000;0,5\nB;negative;;n/a;1,250\nC;unknown\nTotal;;;5.000.000;1,75\n"
    )
    rows = [("007", "positive", "Zoë", 5_000_000, 0.5), ("B", "negative", "", None, 1.25)]
    assert read(table, "study.csv") == ([*rows, SlideRow("C")], [])


@pytest.mark.parametrize(
    "text", ["45000", "45,000", "45.000", "45 000", "45'000", "4,5E+04", "45000.0"]
)
def test_red_cells_in_any_spelling(read, text):
    assert read(f"slide;red_cells\nA;{text}\n") == ([SlideRow("A", red_cells=45_000)], [])


@pytest.mark.parametrize(
    "table",
    [
        "slide,volume\nA,1.125\n",
        "slide;volume (ml)\nA;0,001125\n",
        "slide;volume\nA;1125 nl\n",
        workbook([["slide", "volume"], ["A", 1.125]]),
    ],
    ids=["point", "millilitres", "unit in the cell", "workbook"],
)
def test_volumes_come_in_microlitres(read, table):
    assert read(table)[0][0].volume_ul == pytest.approx(1.125)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("slide;volume\nA;1.250\n", "Row 2, volume: '1.250' could be 1250 or 1.250"),
        ('slide,volume\nA,"1,250"\n', "could be 1250 or 1.250"),
        ("slide,volume\nA,-1\n", "not a positive number"),
        ("slide,volume\nA,0\n", "more than 0"),
        ("slide,red_cells\nA,4.5\n", "whole"),
        ("slide,status\nA,maybe\n", "'maybe' is not"),
        ("slide,status\nA,-\n", "negative or unknown"),
        ("slide,status\nA,1\nA,0\n", "Row 3: Rows for slide 'A' conflict"),
    ],
)
def test_a_doubtful_value_is_reported_and_left_empty(read, table, cause):
    rows, (message,) = read(table)
    assert rows == [SlideRow("A")]
    assert cause in message


@pytest.mark.parametrize("heading", ["file", "id"])
def test_object_labels_never_become_a_slides_status(read, heading):
    assert read(f"{heading},slide,label\na.png,A,positive\n", "labels.csv") == ([], [])


def test_a_slide_table_without_its_columns_is_reported(read):
    assert "needs a 'slide' column" in read("glass,result\nA,1\n")[1][0]


@needs_shared
def test_the_real_slide_counts_are_a_slide_table():
    rows, problems = read_slide_tables({"counts.csv": DATA / "slide-counts.csv"})
    assert (len(rows), sum(row.status == "positive" for row in rows), problems) == (55, 10, [])
