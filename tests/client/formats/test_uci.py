import pytest

from dropfour_client.formats.positions import read_file
from dropfour_protocol import NotationError, parse_moves

ROW = ",".join("xobbbb" + "bbbbbb" + "oobbbb" + "xxbbbb" + "xobbbb" + "b" * 12)
HEADING = ",".join(f"{column}{row}" for column in "abcdefg" for row in range(1, 7))


@pytest.mark.parametrize(
    "text", [f"{ROW},win", ROW, ROW.replace(",", "\t"), f"{HEADING},class\n{ROW},win"]
)
def test_a_row_goes_column_by_column_from_the_bottom(text):
    (position,) = read_file(text, "table")

    assert position.game.board.grid == parse_moves("43435511").grid


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (f"{ROW[:-2]},draw", "has 42 cells, and this has 41"),
        (f"b{ROW[1:]},draw", "an empty cell under it"),
        (ROW.translate(str.maketrans("box,", "012\t")) + "\t2", "UCI table with digits"),
    ],
)
def test_a_bad_row_is_no_title(row, cause):
    with pytest.raises(NotationError, match=cause):
        read_file(row, "table")
