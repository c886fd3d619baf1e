import io
import unicodedata
from pathlib import Path

import openpyxl
import pytest

from core.csv_out import write_csv
from core.errors import GlintError
from core.folders import describe_images, list_files
from tests.shared import DATA, needs_shared


@pytest.fixture
def describe(tmp_path):
    """Describe images by name alone, with tables stored as the portal does: without a suffix."""

    def run(images, tables=None, kind="objects", others=()):
        files = dict.fromkeys(images.split(), tmp_path / "never-opened")
        for number, (name, content) in enumerate((tables or {}).items()):
            files[name] = tmp_path / str(number)
            files[name].write_bytes(content.encode() if isinstance(content, str) else content)
        return describe_images(files, kind, others)

    return run


def labels(listing):
    return [entry.label for entry in listing.entries]


def messages(listing):
    return [problem.message for problem in listing.problems]


def workbook(*sheets, merge=None):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        if merge:
            sheet.merge_cells(merge)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def touch(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()


def test_listing_is_sorted_and_leaves_junk_out(tmp_path):
    touch(tmp_path, "b/x.PNG", "a/é.png", "__MACOSX/a/x.png", "a/._x.png", "Thumbs.db", "~$l.xlsx")
    (tmp_path / "a/loop").symlink_to(tmp_path)
    assert list(list_files([tmp_path])) == ["a/é.png", "b/x.PNG"]


def test_names_stay_apart_across_folders(tmp_path):
    touch(tmp_path, "a/x.png", "b/x.png", "other/b/x.png")
    assert list(list_files([tmp_path / "a", tmp_path / "b"])) == ["a/x.png", "b/x.png"]
    assert len(list_files([tmp_path / "b", tmp_path / "other/b", tmp_path / "b"])) == 2
    assert list(list_files([tmp_path / "a/x.png"])) == [f"{tmp_path}/a/x.png"]


def test_a_missing_path_is_named():
    with pytest.raises(GlintError, match="nowhere: No such file"):
        list_files([Path("nowhere")])


H, D = "hemozoin", "distractor"


@pytest.mark.parametrize(
    ("images", "expected"),
    [
        ("wrap/Parasite/a.PNG wrap/non-parasite/a.png", [(H, ""), (D, "")]),
        ("w/s1/hemozoin/a.png w/s2/distractor/a.png", [(H, "s1"), (D, "s2")]),
        (
            "hemozoin/s1/a.png distractor/s1/a.png distractor/s2/a.png",
            [(H, "s1"), (D, "s1"), (D, "s2")],
        ),
        ("hemozoin/wrap/a.png distractor/wrap/a.png", [(H, ""), (D, "")]),
        ("s1/crops/a.png s2/crops/a.png", [(None, "s1"), (None, "s2")]),
        ("train/hemozoin/a.png test/distractor/a.png", [(H, ""), (D, "")]),
        ("1/a.png 0/a.png", [(H, ""), (D, "")]),
        ("0/a.png 1/a.png 2/a.png", [(None, "0"), (None, "1"), (None, "2")]),
        ("1/a.png", [(None, "")]),
        ("hemozoin/0/a.png distractor/1/a.png", [(H, "0"), (D, "1")]),
        ("hemozoin/distractor/a.png hemozoin/unlabelled/a.png", [(D, ""), (None, "")]),
        (
            "positive/s1/distractor/a.png negative/s2/distractor/a.png",
            [(D, "positive/s1"), (D, "s2")],
        ),
        ("/home/hemozoin/new/a.png /home/hemozoin/new/b.png", [(None, ""), (None, "")]),
    ],
)
def test_folders_give_labels_and_groups(describe, images, expected):
    listing = describe(images)
    assert [(entry.label, entry.group) for entry in listing.entries] == expected
    assert not listing.problems


def test_doubtful_folders_are_reported(describe):
    listing = describe("hemozoin/a.png debris/a.png debris/b.png")
    assert labels(listing) == [H, None, None]
    assert [problem.file for problem in listing.problems] == ["debris"]
    listing = describe("hemozoin/0/a.png hemozoin/1/a.png")
    assert labels(listing) == [None, None]
    assert "class or a slide" in messages(listing)[0]


TABLES = {
    "plain": "file,label\nx/é.png,hemozoin\nx/007.png,distractor\n",
    "semicolons": "\ufeffFile Name ; Class\r\n;\r\n x\\é.PNG ; Pos \r\n\r\n.\\x\\007.png;0;\r\n",
    "title": "Labels, second try\n\nlabel\tfile\n1\té\n0\t007\n",
    "windows": "sep=;\nfile;label\nC:\\a\\x\\é.png;1,0\nD:\\x\\007.png;0,0\n".encode("cp1252"),
    "unicode text": "file\tlabel\r\né.png\tyes\r\n007.png\tno\r\n".encode("utf-16"),
    "mac": unicodedata.normalize("NFD", "file,label\ré.png,parasite\r007.png,non-parasite"),
    "no header": "é.png,hemozoin\n007.png,distractor\n",
    "own heading": "file,slide,type\né.png,,hemozoin\n007.png,,distractor\n",
    "pandas": ',"file","label"\n0, "x/é.png",1.0\n1,"x/007.png",0.0\n',
    "workbook": workbook(
        [["My labels"], [], [None, "Image", "Label"], [None, "é", True], [None, 7, 0]]
    ),
    "two sheets": workbook([["file", "label"], ["é", 1]], [["label", "file"], [0, "007"]]),
}


@pytest.mark.parametrize("name", TABLES)
def test_tables_as_people_save_them(describe, name):
    listing = describe("w/x/é.png w/x/007.png", {"w/labels.csv": TABLES[name]})
    assert (labels(listing), listing.problems) == ([H, D], [])


def test_bad_rows_are_reported_by_number(describe):
    rows = "a.png,1\n\na.png,0\nb.png,hemozion\nz.png,1\nc.png,1\ns3/c.png,1\n,1\nd.png,1,2\nd,1"
    listing = describe("a.png b.png s1/c.png s2/c.png d.png", {"labels.csv": "file,label\n" + rows})
    assert labels(listing) == [None, None, None, None, H]
    expected = [
        "Row 4: The label 'distractor' conflicts with 'hemozoin' in row 2",
        "Row 5: Unknown label 'hemozion'",
        "Row 6: There is no image 'z.png'",
        "Row 7: 'c.png' could be s1/c.png or s2/c.png",
        "Row 8: There is no image 's3/c.png'",
        "Row 9: It names no file",
        "Row 10: It has 3 cells for 2 columns",
    ]
    for message, start in zip(messages(listing), expected, strict=True):
        assert message.startswith(start)


@pytest.mark.parametrize("last", ["c.png,1,z", 'c.png,1,"z"'])
def test_an_unclosed_quote_is_reported(describe, last):
    table = f'file,label,caption\na.png,1,x\nb.png,0,"y\n{last}\n'
    listing = describe("a.png b.png c.png", {"labels.csv": table})
    assert labels(listing)[0] == H
    assert messages(listing)[0].startswith("Row 3") and "quote" in messages(listing)[0]


def test_a_row_that_contradicts_its_folder_leaves_the_image_unlabelled(describe):
    table = "file,label\nhemozoin/a.png,0\nhemozoin/b.png,1\nhemozoin/c.png,\n"
    listing = describe("hemozoin/a.png hemozoin/b.png hemozoin/c.png", {"labels.csv": table})
    assert labels(listing) == [None, H, H]
    assert "its folder says hemozoin" in messages(listing)[0]


def test_a_table_can_show_that_a_folder_is_no_class(describe):
    table = "file,label\na.png,1\nb.png,0\n"
    listing = describe("hemozoin/a.png hemozoin/b.png", {"hemozoin/labels.csv": table})
    assert (labels(listing), listing.problems) == ([H, D], [])
    listing = describe("0/a.png 1/b.png", {"labels.csv": table})
    assert [(e.label, e.group) for e in listing.entries] == [(H, "0"), (D, "1")]


def test_a_table_speaks_of_its_own_folder(describe):
    tables = {"s1/labels.csv": "file,label\na.png,1\nb.png,1\n"}
    assert labels(describe("s1/a.png s2/a.png s2/b.png", tables)) == [H, None, None]
    tables = {"notes/labels.csv": "file,label\n../images/a.png,1\nb,0\n"}
    assert labels(describe("images/a.png images/b.png", tables)) == [H, D]


def test_the_slide_column_tells_equal_names_apart(describe):
    table = "file,slide,label,Patient ID,Note\na.png,s2,0,p1,dim\na.png,s1,1,P1,\n"
    entries = describe("s1/a.png s2/a.png", {"anything.csv": table}).entries
    assert entries == [
        ("s1/a.png", H, "s1", "p1", "", {}),
        ("s2/a.png", D, "s2", "p1", "", {"note": "dim"}),
    ]


def test_a_merged_cell_counts_for_all_its_rows(describe):
    rows = [["file", "label", "slide"], ["a", 1, "s1"], ["b", 0], ["c", 0]]
    listing = describe("a.png b.png c.png", {"labels.xlsx": workbook(rows, merge="C2:C3")})
    assert [entry.group for entry in listing.entries] == ["s1", "s1", ""]


def test_a_later_table_labels_images_already_there(describe):
    listing = describe("", {"labels.csv": "file,label\nb,1\n"}, others=["w/a.png", "w/b.png"])
    assert [(entry.name, entry.label) for entry in listing.entries] == [("w/b.png", H)]


def test_imageclef_captions_keep_their_quotes(describe):
    table = 'p-1.2\t"Open, and never closed\np-2\tA "big" cell; stained, 5"\n'
    listing = describe("COMP/p-1.2.jpg NOCOMP/p-2.jpg", {"Training2016.csv": table}, "figures")
    assert [(entry.label, entry.caption) for entry in listing.entries] == [
        ("compound", '"Open, and never closed'),
        ("single", 'A "big" cell; stained, 5"'),
    ]


def test_a_last_caption_may_hold_unquoted_commas(describe):
    listing = describe("a.png", {"t.csv": "file,caption\na.png,Red, green\n"}, "figures")
    assert listing.entries[0].caption == "Red, green"


def test_other_tables_cause_no_noise(describe):
    tables = {
        "sources.csv": "file,licence,doi\nz.png,CC BY,1\n",
        "panels.csv": "file,x0,y0,caption\na.png,0,0,Left\na.png,9,0,Right\n",
        "slide_labels.csv": "slide,label\ns1,positive\n",
        "stock.csv": "name,category\nGiemsa,stain\n",
        "README.txt": 'Figures, "as found\n',
    }
    assert describe("a.png", tables, "figures") == ([("a.png", None, "", "", "", {})], [])


def test_predictions_do_not_become_labels(describe):
    listing = describe("a.png", {"out.csv": "file,label,score\na.png,hemozoin,0.9\n"})
    assert labels(listing) == [None]
    assert "predictions" in messages(listing)[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "No table"),
        ("file,slide\na.png,s1\n", "no 'label' column"),
        ("file,label,Label\na.png,1,0\n", "Two columns"),
        (b"\xd0\xcf\x11\xe0 an old workbook", "save it as xlsx"),
    ],
)
def test_an_unusable_label_table_is_reported(describe, content, cause):
    assert cause in messages(describe("a.png", {"labels.csv": content}))[0]


def test_exports_import_back_whole(describe):
    captions = ["=1+1", "'=quoted", "'plain", '-5 °C, "cold"\nnext line', "@x", "-3"]
    names = [f"={number}.png" for number in range(len(captions))]
    text = io.StringIO()
    write_csv(text, ["file", "caption"], zip(names, captions, strict=True))
    listing = describe(" ".join(names), {"export.csv": text.getvalue()}, "figures")
    assert [entry.caption for entry in listing.entries] == captions


@needs_shared
def test_the_real_figures_are_described_without_noise():
    listing = describe_images(list_files([DATA / "figures"]), "figures")
    assert (len(listing.entries), labels(listing).count("compound")) == (1773, 769)
    assert all(entry.group for entry in listing.entries)
    assert not listing.problems
