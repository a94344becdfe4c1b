"""Games as text. In text, columns are 1-7."""

import re
from collections.abc import Iterable

from dropfour_protocol.board import COLUMNS, Board
from dropfour_protocol.errors import DropfourError

_MOVE = re.compile(r"([^\s,;\ufeff])((?<=[a-gA-G])[0-9])?")
_LETTERS = "abcdefg"
_QUOTED_LENGTH = 50
_COLUMN_DIGITS = bytes.maketrans(bytes(range(COLUMNS)), b"1234567")


class NotationError(DropfourError, ValueError):
    """A move string is not a legal game."""


class ColumnZero(NotationError):
    """A move string has a 0, where columns count from 1."""


def format_moves(moves: Iterable[int]) -> str:
    return bytes(iter(moves)).translate(_COLUMN_DIGITS).decode()


def parse_moves(text: str, *, base: int = 1) -> Board:
    """Read `4453`, `4 4 5 3`, `4,4,5,3`, `ddec` or the cells `d1 d2 e1 c1`; `-` is the empty board.

    `base` is the digit that stands for the leftmost column. Rows count from 1 at the bottom.
    """
    board = Board()
    if text.strip() == "-":
        return board
    digits = "01234567"[base : base + COLUMNS]
    styles = set()
    for move in _MOVE.finditer(text):
        symbol, row = move.groups()
        column = max(digits.find(symbol), _LETTERS.find(symbol.lower()))
        styles.add(symbol in digits)
        if fault := _fault(board, symbol, column, digits) or _doubt(board, column, row, styles):
            shown = text.strip()
            shown = shown if len(shown) <= _QUOTED_LENGTH else shown[:_QUOTED_LENGTH] + "..."
            error = ColumnZero if symbol == "0" and column < 0 else NotationError
            raise error(f"move {len(board.moves) + 1} of {shown!r} {fault}")
        board = board.drop(column)
    return board


def _fault(board: Board, symbol: str, column: int, digits: str) -> str:
    if column in board.open_columns:
        return ""
    if column < 0:
        hint = ", counting from 1 and not from 0" if symbol == "0" else ""
        return f"is {symbol!r}, but columns are written {digits[0]}-{digits[-1]} or a-g{hint}"
    if board.outcome() is not None:
        return "comes after the end of the game"
    return f"is in column {symbol}, which is full"


def _doubt(board: Board, column: int, row: str | None, styles: set[bool]) -> str:
    if len(styles) > 1:
        return "may be a column or a row; write only digits, only letters, or cells such as d1"
    if row and int(row) != (lands := board.moves.count(column) + 1):
        letter = _LETTERS[column]
        return f"is {letter}{row}, but that disc lands on {letter}{lands}; row 1 is the bottom"
    return ""


def draw_board(board: Board) -> str:
    """Draw the board in plain text. X moved first."""
    marks = {None: " ", 0: "X", 1: "O"}
    rows = ["| " + "".join(marks[cell] for cell in row) + " |" for row in board.grid]
    return "\n".join([*rows, "+-1234567-+"])
