"""The opening book: Markus Thill's 12-ply distance database, from `bitbully-databases` (MIT).

It holds one of each mirrored pair of 12-disc positions in which the mover cannot win at once.
A record is a signed big-endian 32-bit code, by which the file is sorted, and a signed byte:
0 for a draw, otherwise 100 less the plies left, negated if the mover loses.
"""

from functools import cache
from importlib.resources import files

import numpy as np
from numba import int8, int32
from numpy.typing import NDArray

from dropfour_bots.engine.bitboard import STRIDE
from dropfour_bots.engine.kernel import inlined
from dropfour_bots.engine.solving.memory import bytes_at
from dropfour_protocol.board import CELLS, COLUMNS
from dropfour_protocol.files import FileError

BOOK_PLY = 12
NOT_IN_BOOK = 99
_RECORDS = 4_200_899
_RECORD_BYTES = 5


@cache
def map_book() -> NDArray[np.uint8]:
    """Mapped once and for good, so its address lasts, and processes share its pages."""
    try:
        path = files("bitbully_databases") / "assets" / "book_12ply_distances.dat"
        return np.memmap(str(path), np.uint8, "r", shape=_RECORDS * _RECORD_BYTES)
    except (ImportError, OSError, ValueError) as error:
        raise FileError(
            f"cannot read the opening book ({error}); reinstall the package bitbully-databases"
        ) from error


@inlined
def _encode(first_discs: int, all_discs: int, leftmost: int, step: int) -> int:
    """Column by column from the bottom: 10 for a first player's disc, 11 for another, then 0."""
    code = 0
    for index in range(COLUMNS):
        cell = 1 << (leftmost + index * step) * STRIDE
        while all_discs & cell:
            code = code << 2 | (2 if first_discs & cell else 3)
            cell <<= 1
        code <<= 1
    signed: int = int32(code << 1)
    return signed


@inlined
def _code_at(book: int, index: int) -> int:
    record = bytes_at(book + index * _RECORD_BYTES)
    code: int = int32(record[0] << 24 | record[1] << 16 | record[2] << 8 | record[3])
    return code


@inlined
def book_score(book: int, mover_discs: int, all_discs: int) -> int:
    """The score of a position with BOOK_PLY discs, in the book at the address `book`."""
    code = _encode(mover_discs, all_discs, 0, 1)
    mirrored = _encode(mover_discs, all_discs, COLUMNS - 1, -1)
    # Two binary searches in step, so that their cache misses overlap.
    index, mirrored_index, span = 0, 0, _RECORDS
    while span > 1:
        half = span >> 1
        index += half * (_code_at(book, index + half) <= code)
        mirrored_index += half * (_code_at(book, mirrored_index + half) <= mirrored)
        span -= half
    if _code_at(book, mirrored_index) == mirrored:
        index = mirrored_index
    elif _code_at(book, index) != code:
        return NOT_IN_BOOK
    value: int = int8(bytes_at(book + index * _RECORD_BYTES)[4])
    if value == 0:
        return 0
    score = (CELLS + 2 - (BOOK_PLY + 100 - abs(value))) >> 1
    return score if value > 0 else -score
