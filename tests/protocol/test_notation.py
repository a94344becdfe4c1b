import pytest

from dropfour_protocol import Board, NotationError, Rules, draw_board, format_moves, parse_moves


@pytest.mark.parametrize(
    "text",
    ["4453", " 4 4 5 3\r\n", "4,4, 5,3", "4;4;5;3", "ddec", "DDEC", "d1 d2 e1 c1", "D1D2E1C1"],
)
def test_moves_read_however_they_are_typed(text):
    assert parse_moves(text).moves == (3, 3, 4, 2)


def test_columns_count_from_zero_only_on_request():
    assert parse_moves("3306", base=0).moves == (3, 3, 0, 6)
    assert format_moves((3, 3, 0, 6)) == "4417"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("440", "move 3 .* counting from 1"),
        ("d1 d3", "move 2 .* is d3, but that disc lands on d2"),
        ("1d 2d 1c", "move 2 .* may be a column or a row"),
        ("d 1 d 2", "move 2 .* may be a column or a row"),
        ("448", "move 3 .* 1-7"),
        ("4444444", "move 7 .* column 4, which is full"),
        ("12121212", "move 8 .* after the end"),
        ("4\x1b", r"move 2 of '4\\x1b'"),
    ],
)
def test_a_bad_move_is_named(text, complaint):
    with pytest.raises(NotationError, match=complaint):
        parse_moves(text)


def test_the_text_board():
    assert draw_board(parse_moves("1122374")).splitlines()[-3:] == [
        "| OO      |",
        "| XXXX  O |",
        "+-1234567-+",
    ]


def test_nine_columns_are_written_in_digits_and_more_in_letters():
    assert format_moves((0, 8), Rules(9, 7)) == "19"
    assert format_moves((0, 8, 9), Rules(10, 7)) == "aij"
    assert draw_board(Board(rules=Rules(10, 4))).endswith("|\n+-abcdefghij-+")


@pytest.mark.parametrize("text", ["kaj", "K A J", "11 1 10", "11,1,10", "k1 a1 j1"])
def test_moves_on_a_wide_board_read_however_they_are_typed(text):
    assert parse_moves(text, rules=Rules(11, 9, 5)).moves == (10, 0, 9)


def test_digits_that_touch_are_refused_on_a_wide_board():
    with pytest.raises(NotationError, match=r"is '4453', but .* a-k, or 1-11 with spaces"):
        parse_moves("4453", rules=Rules(11, 9, 5))


def test_a_cell_may_be_above_the_ninth_row():
    text = " ".join(f"a{row}" for row in range(1, 13))

    assert parse_moves(text, rules=Rules(4, 12)).moves == (0,) * 12
