"""The rules for kernels, on sets of cells laid out as in `dropfour_protocol.rules`.

A set is an int64 where the board fits one, and otherwise a `Wide`. Every loop here has constant
bounds, so the compiler writes it out.
"""

from typing import Any

from numba import typeof

from dropfour_bots.engine.kernel import inlined
from dropfour_bots.engine.wide import as_cells, count_bits, words_for

from . import RULES

COLUMNS, CELLS, CONNECT, STRIDE = RULES.columns, RULES.cells, RULES.connect, RULES.stride
CENTRE_FIRST = RULES.centre_first
WORDS = words_for(RULES)
# Otherwise only upright lines fit, and the others' shifts might pass the end of the integer.
LINES_CROSS = COLUMNS >= CONNECT


def cells_in_rows(rows: range) -> Any:
    return as_cells(sum(bottom << row for bottom in RULES.bottom_cells for row in rows), RULES)


FIRST_COLUMN: int = as_cells((1 << RULES.rows) - 1, RULES)
BOTTOM_ROW: int = cells_in_rows(range(1))
ALL_CELLS: int = cells_in_rows(range(RULES.rows))
CELLS_TYPE = typeof(ALL_CELLS)

count_cells = count_bits


@inlined
def column_cells(column: int) -> int:
    return FIRST_COLUMN << column * STRIDE


@inlined
def playable_cells(all_discs: int) -> int:
    """The lowest empty cell of each open column."""
    return (all_discs + BOTTOM_ROW) & ALL_CELLS


@inlined
def line_ends(cells: int, step: int) -> int:
    """The last cell of each line that lies wholly in `cells`. Each round doubles the run."""
    # To the left, because AVX2 needs three instructions to shift a signed word to the right.
    ends = cells & cells << step
    ends &= ends << min(CONNECT - 2, 2) * step
    return ends & ends << max(CONNECT - 4, 0) * step


@inlined
def has_line(discs: int) -> bool:
    ends = line_ends(discs, 1)
    if LINES_CROSS:
        ends |= line_ends(discs, STRIDE)
        ends |= line_ends(discs, STRIDE - 1) | line_ends(discs, STRIDE + 1)
    return ends != 0


@inlined
def _gaps_along(discs: int, step: int) -> int:
    """The cells with `ahead` discs after them, and the rest of a line before, for any `ahead`."""
    run_ahead = discs >> step
    gaps = discs << (CONNECT - 1) * step | run_ahead
    for ahead in range(2, CONNECT):
        run_ahead &= discs >> ahead * step
        gaps = gaps & discs << (CONNECT - ahead) * step | run_ahead
    return gaps


@inlined
def threats(discs: int, all_discs: int) -> int:
    """The empty cells, playable or not, that would complete a line of `discs`."""
    cells = discs << 1
    for below in range(2, CONNECT):
        cells &= discs << below
    if LINES_CROSS:
        cells |= _gaps_along(discs, STRIDE)
        cells |= _gaps_along(discs, STRIDE - 1) | _gaps_along(discs, STRIDE + 1)
    return cells & (ALL_CELLS ^ all_discs)
