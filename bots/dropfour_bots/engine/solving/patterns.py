"""Sets of cells that the solver reasons with. Rows count from 1, at the bottom."""

from dropfour_bots.engine.bitboard import ALL_CELLS, BOTTOM_ROW, FIRST_COLUMN, STRIDE
from dropfour_bots.engine.kernel import inlined
from dropfour_bots.engine.solving.lanes import Lanes
from dropfour_protocol.board import CELLS, COLUMNS, ROWS

ODD_ROWS = BOTTOM_ROW * 0b010101
EVEN_ROWS = BOTTOM_ROW * 0b101010
SPARE_ROW = BOTTOM_ROW << ROWS
# The steps between neighbours in a line.
UP, ACROSS, RISING, FALLING = 1, STRIDE, STRIDE + 1, STRIDE - 1


@inlined
def win_at(ply: int) -> int:
    """The score of making four with the game's disc number `ply`."""
    return (CELLS + 2 - ply) >> 1


@inlined
def fours(cells: Lanes, step: int) -> Lanes:
    """The first cell of each line of four that lies within `cells`."""
    pairs = cells & cells >> step
    return pairs & pairs >> 2 * step


@inlined
def above(cells: Lanes) -> Lanes:
    """Every cell with one of `cells` somewhere beneath it."""
    stops = cells | SPARE_ROW
    return ALL_CELLS & ~(stops ^ stops - BOTTOM_ROW)


@inlined
def is_symmetric(key: int) -> bool:
    whole_column = FIRST_COLUMN << 1 | 1
    differences = 0
    for column in range(COLUMNS // 2):
        differences |= key >> column * STRIDE ^ key >> (COLUMNS - 1 - column) * STRIDE
    return differences & whole_column == 0
