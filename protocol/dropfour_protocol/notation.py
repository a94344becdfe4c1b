"""Games as text. In text, columns count from 1 or, on a board of more than nine, from a."""

import re
from collections.abc import Iterable

from dropfour_protocol.board import Board
from dropfour_protocol.errors import DropfourError
from dropfour_protocol.rules import STANDARD, Rules

_MOVE = re.compile(r"([^\s,;\ufeff])((?<=[a-pA-P])[0-9]{1,2})?")
# Where one digit cannot name every column, digits that touch are one number.
_WIDE_MOVE = re.compile(r"([0-9]{1,9}|[^\s,;\ufeff])((?<=[a-pA-P])[0-9]{1,2})?")
_QUOTED_LENGTH = 50


class NotationError(DropfourError, ValueError):
    """A move string is not a legal game."""


class ColumnZero(NotationError):
    """A move string has a 0, where columns count from 1."""


def format_moves(moves: Iterable[int], rules: Rules = STANDARD) -> str:
    return bytes(iter(moves)).translate(rules.column_names.encode().ljust(256, b"?")).decode()


def parse_moves(text: str, *, base: int = 1, rules: Rules = STANDARD) -> Board:
    """Read `4453`, `4 4 5 3`, `4,4,5,3`, `ddec` or the cells `d1 d2 e1 c1`; `-` is the empty board.

    `base` is the number that stands for the leftmost column. Rows count from 1 at the bottom.
    """
    board = Board(rules=rules)
    if text.strip() == "-":
        return board
    numbers = {str(base + column): column for column in range(rules.columns)}
    styles = set()
    for move in (_MOVE if rules.column_names.isdigit() else _WIDE_MOVE).finditer(text):
        symbol, row = move.groups()
        column = numbers.get(symbol, rules.letters.find(symbol.lower()))
        styles.add(symbol in numbers)
        if fault := _fault(board, symbol, column, base) or _doubt(board, column, row, styles):
            shown = text.strip()
            shown = shown if len(shown) <= _QUOTED_LENGTH else shown[:_QUOTED_LENGTH] + "..."
            error = ColumnZero if symbol == "0" and column < 0 else NotationError
            raise error(f"move {len(board.moves) + 1} of {shown!r} {fault}")
        board = board.drop(column)
    return board


def _fault(board: Board, symbol: str, column: int, base: int) -> str:
    if column in board.open_columns:
        return ""
    if column < 0:
        rules = board.rules
        numbers, letters = f"{base}-{base + rules.columns - 1}", f"a-{rules.letters[-1]}"
        is_wide = not rules.column_names.isdigit()
        ways = f"{letters}, or {numbers} with spaces" if is_wide else f"{numbers} or {letters}"
        hint = ", counting from 1 and not from 0" if symbol == "0" else ""
        return f"is {symbol!r}, but columns are written {ways}{hint}"
    if board.outcome() is not None:
        return "comes after the end of the game"
    return f"is in column {symbol}, which is full"


def _doubt(board: Board, column: int, row: str | None, styles: set[bool]) -> str:
    if len(styles) > 1:
        return "may be a column or a row; write only digits, only letters, or cells such as d1"
    if row and int(row) != (lands := board.moves.count(column) + 1):
        letter = board.rules.letters[column]
        return f"is {letter}{row}, but that disc lands on {letter}{lands}; row 1 is the bottom"
    return ""


def draw_board(board: Board) -> str:
    """Draw the board in plain text. X moved first."""
    marks = {None: " ", 0: "X", 1: "O"}
    rows = ["| " + "".join(marks[cell] for cell in row) + " |" for row in board.grid]
    return "\n".join([*rows, f"+-{board.rules.column_names}-+"])
