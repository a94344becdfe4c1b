"""The rules for kernels, on int64 sets of cells laid out as in `dropfour_protocol.board`."""

from typing import Any

from numba import types
from numba.extending import intrinsic

from dropfour_bots.engine.kernel import inlined
from dropfour_protocol.board import COLUMNS, ROWS

STRIDE = ROWS + 1
FIRST_COLUMN = (1 << ROWS) - 1
BOTTOM_ROW = sum(1 << column * STRIDE for column in range(COLUMNS))
ALL_CELLS = BOTTOM_ROW * FIRST_COLUMN
CENTRE_FIRST = (3, 2, 4, 1, 5, 0, 6)


def _count_bits(typing_context: Any, cells: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.int64), emit


count_cells = intrinsic(_count_bits)


@inlined
def column_cells(column: int) -> int:
    return FIRST_COLUMN << column * STRIDE


@inlined
def playable_cells(all_discs: int) -> int:
    """The lowest empty cell of each open column."""
    return (all_discs + BOTTOM_ROW) & ALL_CELLS


@inlined
def _fours_along(discs: int, step: int) -> int:
    pairs = discs & discs >> step
    return pairs & pairs >> 2 * step


@inlined
def has_four(discs: int) -> bool:
    straight = _fours_along(discs, 1) | _fours_along(discs, STRIDE)
    diagonal = _fours_along(discs, STRIDE - 1) | _fours_along(discs, STRIDE + 1)
    return straight | diagonal != 0


@inlined
def _gaps_along(discs: int, step: int) -> int:
    two_before = discs << step & discs << 2 * step
    two_after = discs >> step & discs >> 2 * step
    return two_before & (discs << 3 * step | discs >> step) | two_after & (
        discs >> 3 * step | discs << step
    )


@inlined
def threats(discs: int, all_discs: int) -> int:
    """The empty cells, playable or not, that would give `discs` four in a row."""
    cells = discs << 1 & discs << 2 & discs << 3
    cells |= _gaps_along(discs, STRIDE)
    cells |= _gaps_along(discs, STRIDE - 1) | _gaps_along(discs, STRIDE + 1)
    return cells & (ALL_CELLS ^ all_discs)
