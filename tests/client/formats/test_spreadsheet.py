import csv
import io

import pytest

from dropfour_client.formats.spreadsheet import write_rows


def written(row, delimiter=","):
    write_rows(text := io.StringIO(), [row], delimiter)
    return text.getvalue()


@pytest.mark.parametrize("ours", ",;\t")
@pytest.mark.parametrize("theirs", ",;\t")
@pytest.mark.parametrize(
    "cell", ["=1+1", "x;=1+1;", "x\t@A1", "x, -1", "x\n+1", "x\r=1", 'x;"=1"', "x;;=1", "\t=1"]
)
def test_no_cell_is_a_formula_wherever_a_spreadsheet_splits_the_row(cell, ours, theirs):
    rows = csv.reader(io.StringIO(written(["a", cell, "b"], ours), newline=""), delimiter=theirs)

    assert not [c for row in rows for c in row if c.lstrip().startswith(tuple("=+-@"))]


def test_numbers_and_harmless_text_stay_as_they_are():
    assert written([-3, "-", "a-b", "x, y", None]) == '-3,-,a-b,"x, y",\n'


def test_text_that_holds_another_separator_is_quoted():
    assert written([1, "late; crashed"]) == '1,"late; crashed"\n'
