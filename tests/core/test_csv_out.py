import csv
import io

import numpy as np
import pytest

from core.csv_out import write_csv


def written(*cells):
    text = io.StringIO()
    write_csv(text, ["=heading"], [cells])
    return list(csv.reader(io.StringIO(text.getvalue(), newline="")))


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "＝1"])
def test_text_cannot_become_a_formula(text):
    assert written(text) == [["'=heading"], ["'" + text]]


def test_a_carriage_return_cannot_start_a_row():
    assert written("a\r=1")[1:] == [["a\n=1"]]


def test_numbers_stay_numbers():
    cells = written(-1.5, np.float64(-0.25), "-1e-05", -3, None)[1]
    assert cells == ["-1.5", "-0.25", "-1e-05", "-3", ""]
