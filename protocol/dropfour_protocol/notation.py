"""Games as text. In text, columns are 1-7."""

from collections.abc import Iterable

from dropfour_protocol.board import COLUMNS, Board
from dropfour_protocol.errors import DropfourError

_SEPARATORS = ",;\ufeff"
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
    """Read `4453`, `4 4 5 3`, `4,4,5,3` or `ddec`; `-` is the empty board.

    `base` is the digit that stands for the leftmost column.
    """
    board = Board()
    if text.strip() == "-":
        return board
    digits = "01234567"[base : base + COLUMNS]
    for symbol in text:
        if symbol.isspace() or symbol in _SEPARATORS:
            continue
        column = max(digits.find(symbol), _LETTERS.find(symbol.lower()))
        if column not in board.open_columns:
            shown = text.strip()
            shown = shown if len(shown) <= _QUOTED_LENGTH else shown[:_QUOTED_LENGTH] + "..."
            fault = _fault(board, symbol, column, digits)
            error = ColumnZero if symbol == "0" and column < 0 else NotationError
            raise error(f"move {len(board.moves) + 1} of {shown!r} {fault}")
        board = board.drop(column)
    return board


def _fault(board: Board, symbol: str, column: int, digits: str) -> str:
    if column < 0:
        hint = ", counting from 1 and not from 0" if symbol == "0" else ""
        return f"is {symbol!r}, but columns are written {digits[0]}-{digits[-1]} or a-g{hint}"
    if board.outcome() is not None:
        return "comes after the end of the game"
    return f"is in column {symbol}, which is full"


def draw_board(board: Board) -> str:
    """Draw the board in plain text. X moved first."""
    marks = {None: " ", 0: "X", 1: "O"}
    rows = ["| " + "".join(marks[cell] for cell in row) + " |" for row in board.grid]
    return "\n".join([*rows, "+-1234567-+"])
