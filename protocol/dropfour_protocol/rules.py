"""The size of the board and the length of a line, and where each cell's bit lies.

A set of discs is an integer with one bit per cell. Each column has a spare bit on top, so that a
shifted line never wraps into the next column. On the standard board:

     6 13 20 27 34 41 48     spare
     5 12 19 26 33 40 47
     4 11 18 25 32 39 46
     3 10 17 24 31 38 45
     2  9 16 23 30 37 44
     1  8 15 22 29 36 43
     0  7 14 21 28 35 42
"""

import re
from collections.abc import Callable
from functools import cached_property

from msgspec import Struct

from dropfour_protocol.errors import DropfourError

SHORTEST_SIDE, LONGEST_SIDE = 4, 16
SHORTEST_LINE, LONGEST_LINE = 3, 8
MOST_CELLS = LONGEST_SIDE**2

_USUAL_LINE = 4
_MOST_DIGITS = 9
_LENGTHS = ("three", "four", "five", "six", "seven", "eight")
_WRITTEN = re.compile(r"\s*([0-9]{1,9})\s*[xX\u00d7]\s*([0-9]{1,9})\s*(?::\s*([0-9]{1,9})\s*)?")

Cells = tuple[int, ...]


class RulesError(DropfourError, ValueError):
    """There is no such game, or something that was made for one board is used on another."""


class Rules(Struct, frozen=True, dict=True, cache_hash=True):
    """Whoever first has `connect` discs in a line wins. `Rules()` is the standard game."""

    columns: int = 7
    rows: int = 6
    connect: int = _USUAL_LINE

    def __post_init__(self) -> None:
        for number, sentence, least, most in (
            (self.columns, "a board has {} to {} columns", SHORTEST_SIDE, LONGEST_SIDE),
            (self.rows, "a board has {} to {} rows", SHORTEST_SIDE, LONGEST_SIDE),
            (self.connect, "a line has {} to {} discs", SHORTEST_LINE, LONGEST_LINE),
        ):
            if type(number) is not int or not least <= number <= most:
                raise RulesError(f"{sentence.format(least, most)}, not {number!r}")
        if self.connect > max(self.columns, self.rows):
            raise RulesError(
                f"no line of {self.connect} fits on {self.columns} columns and {self.rows} rows; "
                "shorten the line or enlarge the board"
            )

    @classmethod
    def parse(cls, text: str) -> "Rules":
        """Read `COLUMNSxROWS[:CONNECT]`, as `str` writes it."""
        if not (written := _WRITTEN.fullmatch(text)):
            raise RulesError(
                f"{text[:40]!r} is not a board; write COLUMNSxROWS[:CONNECT], as in 8x7 or 11x9:5"
            )
        return cls(*(int(number) for number in written.groups() if number))

    def __str__(self) -> str:
        size = f"{self.columns}x{self.rows}"
        return size if self.connect == _USUAL_LINE else f"{size}:{self.connect}"

    def file_name(self, standard_name: str) -> str:
        """Each board has a file of its own, as `arena-11x9-5.db` is to `arena.db`."""
        stem, dot, suffix = standard_name.partition(".")
        mark = "" if self.is_standard else f"-{self}".replace(":", "-")
        return stem + mark + dot + suffix

    @cached_property
    def is_standard(self) -> bool:
        return self == STANDARD

    @cached_property
    def cells(self) -> int:
        return self.columns * self.rows

    @cached_property
    def column_names(self) -> str:
        """One character for each column, as moves are written."""
        return ("123456789" if self.columns <= _MOST_DIGITS else self.letters)[: self.columns]

    @cached_property
    def letters(self) -> str:
        return "abcdefghijklmnop"[: self.columns]

    @property
    def column_span(self) -> str:
        return f"{self.column_names[0]}-{self.column_names[-1]}"

    @property
    def line_name(self) -> str:
        return f"{_LENGTHS[self.connect - SHORTEST_LINE]} in a row"

    @cached_property
    def centre_first(self) -> tuple[int, ...]:
        """The columns, from the centre outwards."""
        return tuple(sorted(range(self.columns), key=lambda c: abs(2 * c + 1 - self.columns)))

    @cached_property
    def stride(self) -> int:
        """From a cell's bit to that of the cell on its right."""
        return self.rows + 1

    @cached_property
    def directions(self) -> tuple[int, int, int, int]:
        """From a cell's bit to the next in a line: up, across, falling and rising."""
        return 1, self.stride, self.stride - 1, self.stride + 1

    @cached_property
    def bottom_cells(self) -> Cells:
        return tuple(1 << column * self.stride for column in range(self.columns))

    @cached_property
    def top_cells(self) -> Cells:
        return tuple(cell << self.rows - 1 for cell in self.bottom_cells)

    def cells_of(self, discs: int) -> set[tuple[int, int]]:
        """As `(row, column)`, with row 0 at the top."""
        return {
            (row, column)
            for row in range(self.rows)
            for column, top in enumerate(self.top_cells)
            if discs & top >> row
        }

    def cells_in_lines(self, discs: int) -> int:
        """Those of the discs that lie in a whole line."""
        cells = 0
        for step in self.directions:
            offsets, starts = range(0, self.connect * step, step), discs
            for offset in offsets:
                starts &= discs >> offset
            if starts:
                for offset in offsets:
                    cells |= starts << offset
        return cells

    @cached_property
    def has_line(self) -> Callable[[int], bool]:
        """Written out with its shifts ready, since the referee comes here on every move."""
        _, across, falling, rising = self.directions
        # Two pairs this far apart make a run of up to four. Few boards need a longer look.
        gap = min(self.connect - 2, 2)
        across_gap, falling_gap, rising_gap = across * gap, falling * gap, rising * gap
        is_enough = self.connect == gap + 2

        def has_line(discs: int) -> bool:
            if (
                (pairs := discs & discs >> 1) & pairs >> gap
                or (pairs := discs & discs >> across) & pairs >> across_gap
                or (pairs := discs & discs >> falling) & pairs >> falling_gap
                or (pairs := discs & discs >> rising) & pairs >> rising_gap
            ):
                return is_enough or self.cells_in_lines(discs) != 0
            return False

        return has_line

    @cached_property
    def for_dropping(self) -> tuple[int, Cells, Cells, int, Callable[[int], bool]]:
        """All that `Board.drop` asks, in one look-up, since five would slow it by a fifth."""
        return self.columns, self.bottom_cells, self.top_cells, 2 * self.connect - 2, self.has_line


STANDARD = Rules()
