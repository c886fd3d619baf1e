import csv
import shutil

from click.testing import CliRunner

from glint.commands.extract import extract
from tests.figures.articles.documents import jats, paper, picture


def run(source, output):
    result = CliRunner().invoke(extract, [str(source), "-o", str(output)])
    with (output / "figures.csv").open(encoding="utf-8") as file:
        return result, list(csv.DictReader(file))


def fill(folder, contents):
    folder.mkdir()
    for name, data in contents.items():
        (folder / name).write_bytes(data)
    return folder


def test_an_article_that_comes_twice_is_saved_once_and_bad_files_are_named(tmp_path):
    package = fill(tmp_path / "package", {"a.nxml": jats(), "g001.jpg": picture()})
    inbox = fill(tmp_path / "in", {"a.pdf": paper(), "bad.pdf": b"%PDF"})
    shutil.make_archive(inbox / "package", "gztar", package)
    result, (row,) = run(inbox, tmp_path / "out")
    assert (row["article"], row["number"], row["caption"]) == ("a", "1", "From the XML.")
    assert (tmp_path / "out" / row["file"]).read_bytes() == picture()
    assert result.exit_code == 1
    assert str(result.exception) == "bad.pdf: The file is damaged, cut short or not a PDF."


def test_later_runs_add_to_the_folder_and_repeat_nothing(tmp_path):
    run(fill(tmp_path / "one", {"a.pdf": paper()}), tmp_path / "out")
    run(fill(tmp_path / "two", {"b.pdf": paper("10.1234/b.2")}), tmp_path / "out")
    result, rows = run(tmp_path / "one", tmp_path / "out")
    assert result.exit_code == 0
    assert sorted(row["file"] for row in rows) == ["a-figure-1.png", "b-figure-1.png"]
