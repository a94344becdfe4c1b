"""The rules of Connect 4, on an immutable bitboard.

A set of discs is an integer with one bit per cell. Each column has a spare bit on top, so that a
shifted line never wraps into the next column:

     6 13 20 27 34 41 48     spare
     5 12 19 26 33 40 47
     4 11 18 25 32 39 46
     3 10 17 24 31 38 45
     2  9 16 23 30 37 44
     1  8 15 22 29 36 43
     0  7 14 21 28 35 42
"""

from collections.abc import Iterable
from enum import IntEnum, StrEnum
from typing import NamedTuple

from msgspec import Struct

from dropfour_protocol.errors import DropfourError

COLUMNS = 7
ROWS = 6
CELLS = COLUMNS * ROWS

_DISCS_BEFORE_A_WIN = 6
_STRIDE = ROWS + 1
_DIRECTIONS = (1, _STRIDE, _STRIDE - 1, _STRIDE + 1)
_BOTTOM_CELL = tuple(1 << column * _STRIDE for column in range(COLUMNS))
_TOP_CELL = tuple(cell << ROWS - 1 for cell in _BOTTOM_CELL)


class Seat(IntEnum):
    FIRST = 0
    SECOND = 1

    @property
    def other(self) -> "Seat":
        return SEATS[1 - self]


SEATS = (Seat.FIRST, Seat.SECOND)


class Reason(StrEnum):
    """How a game ended."""

    FOUR = "four"
    FULL = "full"
    TIMEOUT = "timeout"
    ILLEGAL = "illegal"
    CRASHED = "crashed"
    RESIGNED = "resigned"
    ABANDONED = "abandoned"
    ABORTED = "aborted"


FORFEITS = frozenset({Reason.TIMEOUT, Reason.ILLEGAL, Reason.CRASHED, Reason.ABANDONED})


class Outcome(NamedTuple):
    winner: Seat | None
    reason: Reason


class IllegalMove(DropfourError, ValueError):
    """A disc cannot go there."""


class Board(Struct, frozen=True, kw_only=True, gc=False):
    """A position and the moves that led to it. `Board()` is the empty board."""

    moves: tuple[int, ...] = ()
    mover_discs: int = 0
    all_discs: int = 0
    _won: bool = False

    @classmethod
    def after(cls, moves: Iterable[int]) -> "Board":
        board = cls()
        for column in moves:
            board = board.drop(column)
        return board

    @property
    def to_move(self) -> Seat:
        return SEATS[len(self.moves) & 1]

    @property
    def open_columns(self) -> list[int]:
        """The legal moves: none once the game is over."""
        if self._won:
            return []
        return [column for column, top in enumerate(_TOP_CELL) if not self.all_discs & top]

    @property
    def grid(self) -> list[list[Seat | None]]:
        """`grid[row][column]`, top row first."""
        return [
            [self._owner(_cell(row, column)) for column in range(COLUMNS)] for row in range(ROWS)
        ]

    def drop(self, column: int) -> "Board":
        """Return the board after the side to move plays `column`, or raise IllegalMove."""
        before = self.all_discs
        if self._won or not 0 <= column < COLUMNS or before & _TOP_CELL[column]:
            raise IllegalMove(f"{self._why_not(column)} (position {str(self) or 'empty'})")
        after = before | before + _BOTTOM_CELL[column]
        waiting = before ^ self.mover_discs
        return Board(
            moves=self.moves + (column,),  # noqa: RUF005 (unpacking is slower)
            mover_discs=waiting,
            all_discs=after,
            _won=len(self.moves) >= _DISCS_BEFORE_A_WIN and _has_four(after ^ waiting),
        )

    def winning_columns(self, seat: int) -> list[int]:
        """The columns where a disc of `seat`, dropped now, would make four."""
        discs, filled = self._discs(seat), self.all_discs
        return [
            column
            for column in self.open_columns
            if _has_four(discs | (filled + _BOTTOM_CELL[column]) & ~filled)
        ]

    def outcome(self) -> Outcome | None:
        if self._won:
            return Outcome(self.to_move.other, Reason.FOUR)
        if len(self.moves) == CELLS:
            return Outcome(None, Reason.FULL)
        return None

    def winning_cells(self) -> set[tuple[int, int]]:
        """The `(row, column)` in `grid` of every disc in a line of four."""
        discs, lines = self.all_discs ^ self.mover_discs, 0
        for step in _DIRECTIONS:
            starts = discs & discs >> step & discs >> 2 * step & discs >> 3 * step
            lines |= starts | starts << step | starts << 2 * step | starts << 3 * step
        return {
            (row, column)
            for row in range(ROWS)
            for column in range(COLUMNS)
            if lines & _cell(row, column)
        }

    def __str__(self) -> str:
        """The move string, with columns 1-7."""
        return "".join(str(column + 1) for column in self.moves)

    def __repr__(self) -> str:
        return f"Board.after({list(self.moves)})"

    def _discs(self, seat: int) -> int:
        return self.mover_discs if seat == self.to_move else self.mover_discs ^ self.all_discs

    def _owner(self, cell: int) -> Seat | None:
        if not self.all_discs & cell:
            return None
        return self.to_move if self.mover_discs & cell else self.to_move.other

    def _why_not(self, column: int) -> str:
        if self.outcome() is not None:
            return "the game is over"
        if 0 <= column < COLUMNS:
            return "that column is full"
        return f"there is no column {column}; columns are numbered 0-6"


def _cell(row: int, column: int) -> int:
    return _TOP_CELL[column] >> row


def _has_four(discs: int) -> bool:
    # `_DIRECTIONS` written out, since the referee comes here on every move.
    up, across = discs & discs >> 1, discs & discs >> 7
    falling, rising = discs & discs >> 6, discs & discs >> 8
    return (
        up & up >> 2 or across & across >> 14 or falling & falling >> 12 or rising & rising >> 16
    ) != 0
