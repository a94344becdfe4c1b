"""The game, on an immutable bitboard. `rules.py` shows where each cell's bit lies."""

from collections.abc import Iterable
from enum import IntEnum, StrEnum
from typing import Any, NamedTuple

from msgspec import Struct

from dropfour_protocol.errors import DropfourError
from dropfour_protocol.rules import STANDARD, Rules

# The standard board, for what plays no other.
COLUMNS, ROWS, CELLS = STANDARD.columns, STANDARD.rows, STANDARD.cells


class Seat(IntEnum):
    FIRST = 0
    SECOND = 1

    @property
    def other(self) -> "Seat":
        return SEATS[1 - self]


SEATS = (Seat.FIRST, Seat.SECOND)


class Reason(StrEnum):
    """How a game ended. `FOUR` is a winning line of any length."""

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
    """A position and the moves that led to it. `Board()` is the empty standard board."""

    moves: tuple[int, ...] = ()
    mover_discs: int = 0
    all_discs: int = 0
    _won: bool = False
    rules: Rules = STANDARD

    @classmethod
    def after(cls, moves: Iterable[int], rules: Rules = STANDARD) -> "Board":
        if isinstance(moves, str) and moves:
            raise TypeError(f"Board.after takes a list of columns; use parse_moves({moves!r})")
        board = cls(rules=rules)
        for column in moves:
            board = board.drop(column)
        return board

    @classmethod
    def from_grid(cls, grid: Iterable[Any], rules: Rules = STANDARD) -> "Board":
        """The position in rows of cells, top row first, with some order of moves that reaches it.

        Cells are as in `grid`, Kaggle's 0, 1 and 2, or an observation's planes. A grid that no
        game reaches raises NotationError.
        """
        from dropfour_protocol.cells import board_from_cells

        return board_from_cells(grid, rules)

    @property
    def to_move(self) -> Seat:
        return SEATS[len(self.moves) & 1]

    @property
    def open_columns(self) -> list[int]:
        """The legal moves: none once the game is over."""
        if self._won:
            return []
        filled = self.all_discs
        return [column for column, top in enumerate(self.rules.top_cells) if not filled & top]

    @property
    def grid(self) -> list[list[Seat | None]]:
        """`grid[row][column]`, top row first."""
        tops = self.rules.top_cells
        return [[self._owner(top >> row) for top in tops] for row in range(self.rules.rows)]

    def drop(self, column: int) -> "Board":
        """Return the board after the side to move plays `column`, or raise IllegalMove."""
        rules, before, moves = self.rules, self.all_discs, self.moves
        columns, bottoms, tops, discs_before_a_win, has_line = rules.for_dropping
        if self._won or not 0 <= column < columns or before & tops[column]:
            raise IllegalMove(f"{self._why_not(column)} (position {str(self) or 'empty'})")
        after = before | before + bottoms[column]
        waiting = before ^ self.mover_discs
        return Board(
            moves=moves + (column,),  # noqa: RUF005 (unpacking is slower)
            mover_discs=waiting,
            all_discs=after,
            _won=len(moves) >= discs_before_a_win and has_line(after ^ waiting),
            rules=rules,
        )

    def winning_columns(self, seat: int) -> list[int]:
        """The columns where a disc of `seat`, dropped now, would complete a line."""
        discs, filled = self._discs(seat), self.all_discs
        if discs.bit_count() < self.rules.connect - 1:
            return []
        has_line, bottoms = self.rules.has_line, self.rules.bottom_cells
        return [
            column
            for column in self.open_columns
            if has_line(discs | (filled + bottoms[column]) & ~filled)
        ]

    def outcome(self) -> Outcome | None:
        if self._won:
            return Outcome(self.to_move.other, Reason.FOUR)
        if len(self.moves) == self.rules.columns * self.rules.rows:
            return Outcome(None, Reason.FULL)
        return None

    def winning_cells(self) -> set[tuple[int, int]]:
        """The `(row, column)` in `grid` of every disc in a winning line."""
        return self.rules.cells_of(self.rules.cells_in_lines(self.all_discs ^ self.mover_discs))

    def winning_plies(self) -> tuple[int, ...]:
        """The same discs, as indices into `moves`."""
        cells, moves, bottom = self.winning_cells(), self.moves, self.rules.rows - 1
        return tuple(
            ply
            for ply, column in enumerate(moves)
            if (bottom - moves[:ply].count(column), column) in cells
        )

    def __str__(self) -> str:
        """The move string, with columns from 1 or, past nine columns, from a."""
        names = self.rules.column_names
        return "".join(names[column] for column in self.moves)

    def __repr__(self) -> str:
        rules = "" if self.rules.is_standard else f", {self.rules!r}"
        return f"Board.after({list(self.moves)}{rules})"

    def _discs(self, seat: int) -> int:
        if seat not in (0, 1):
            raise ValueError(f"a seat is 0 or 1, not {seat!r}; for Kaggle's mark, use mark - 1")
        return self.mover_discs if seat == self.to_move else self.mover_discs ^ self.all_discs

    def _owner(self, cell: int) -> Seat | None:
        if not self.all_discs & cell:
            return None
        return self.to_move if self.mover_discs & cell else self.to_move.other

    def _why_not(self, column: int) -> str:
        if self.outcome() is not None:
            return "the game is over"
        if 0 <= column < self.rules.columns:
            return "that column is full"
        return f"there is no column {column}; columns are numbered 0-{self.rules.columns - 1}"
