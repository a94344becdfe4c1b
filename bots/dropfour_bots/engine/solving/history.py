"""The moves that have lately settled a search, which are likely to settle the next one too.

Each side has a set of such cells, and one more for each cell that it may have to answer. Playing
the same moves again also leads to the same positions, which the table already knows.
"""

from dropfour_bots.engine.kernel import inlined
from dropfour_bots.engine.solving.memory import load_at, store_at
from dropfour_bots.engine.wide import WORD_BITS

from ..bitboard import ALL_CELLS, WORDS, count_cells

# After the sets for the cells come one for the root, which answers no cell, and the side's own.
_ANY_CELL = WORDS * WORD_BITS + 1
HISTORY_WORDS = 2 * (_ANY_CELL + 1) * WORDS


@inlined
def _address(history: int, ply: int, index: int) -> int:
    return history + (2 * index + (ply & 1)) * (8 * WORDS)


@inlined
def recall(history: int, ply: int, last_cell: int) -> tuple[int, int]:
    """The cells that were good anywhere, and those that were good in answer to `last_cell`."""
    anywhere = load_at(_address(history, ply, _ANY_CELL), ALL_CELLS)
    return anywhere, load_at(_address(history, ply, count_cells(last_cell - 1)), ALL_CELLS)


@inlined
def remember(history: int, ply: int, last_cell: int, good: int, failed: int) -> None:
    """Note the cell that settled a search, and forget those that were tried before it."""
    anywhere, in_answer = recall(history, ply, last_cell)
    store_at(_address(history, ply, _ANY_CELL), anywhere & ~failed | good)
    store_at(_address(history, ply, count_cells(last_cell - 1)), in_answer & ~failed | good)
