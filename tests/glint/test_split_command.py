import csv
import io

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from core.errors import GlintError
from glint.commands import common
from glint.commands.split import split
from glint.model import load_model
from tests.two_panels import CAPTION, write_two_panels


@pytest.fixture(autouse=True)
def one_core(monkeypatch):
    monkeypatch.setattr(common, "cores", lambda: 1)


def run(*arguments):
    result = CliRunner().invoke(split, list(map(str, arguments)))
    return result, list(csv.DictReader(io.StringIO(result.stdout)))


def test_panels_get_their_letters_and_parts_of_the_tables_caption(tmp_path):
    write_two_panels(tmp_path / "two.png")
    (tmp_path / "labels.csv").write_text(f"file,caption\ntwo.png,{CAPTION}\n")

    result, (left, right) = run(tmp_path)

    assert result.stdout.startswith("file,x0,y0,x1,y1,letter,caption\n")
    assert int(left["x1"]) <= int(right["x0"])
    assert (left["letter"], right["letter"]) == ("A", "B")
    assert "Liver" in left["caption"] and "Liver" not in right["caption"]


def test_a_figure_that_the_given_model_judges_single_gives_one_box(tmp_path):
    model = load_model("starter")
    model.method = model.method.at({"threshold": 1})
    model.save(tmp_path / "never.glint")
    write_two_panels(tmp_path / "two.png")

    _, rows = run(tmp_path / "two.png", "--model", tmp_path / "never.glint")

    assert [[row[side] for side in ("x0", "y0", "x1", "y1")] for row in rows] == [
        ["0", "0", "640", "300"]
    ]


def test_a_bad_file_is_named_and_costs_only_its_own_rows(tmp_path):
    cv2.imwrite(tmp_path / "blank.png", np.full((50, 60), 255, np.uint8))
    (tmp_path / "bad.png").write_bytes(b"no picture")

    result, rows = run(tmp_path)

    assert [row["file"] for row in rows] == ["blank.png"]
    assert isinstance(result.exception, GlintError) and "bad.png" in str(result.exception)
