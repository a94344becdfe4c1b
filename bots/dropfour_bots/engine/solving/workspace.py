"""A search's memory: a few words of state, then the table. Kernels know it by its address."""

import mmap
from contextlib import suppress

import numpy as np

from dropfour_bots.engine.solving.book import map_book

# The words of the state.
NODES, NEXT_CHECK, NODE_LIMIT, DEADLINE, BOOK, TABLE, SLOTS = range(7)
NEVER = 1 << 62

_HUGE_PAGE = 2 << 20


class Workspace:
    def __init__(self, *, table_bytes: int, book: bool) -> None:
        self._memory = mmap.mmap(-1, table_bytes + _HUGE_PAGE, flags=mmap.MAP_PRIVATE)
        # With small pages, nearly every probe of the table would also miss the TLB.
        with suppress(AttributeError, OSError):
            self._memory.madvise(mmap.MADV_HUGEPAGE)
        words = np.frombuffer(self._memory, np.int64)
        self._table = words[-words.ctypes.data % _HUGE_PAGE // 8 :][: table_bytes // 8]
        self.state = np.zeros(SLOTS + 1, np.int64)
        self.state[BOOK] = map_book().ctypes.data if book else 0
        self.state[TABLE] = self._table.ctypes.data
        self.state[SLOTS] = len(self._table)
        self.address: int = self.state.ctypes.data

    def clear(self) -> None:
        self._table.fill(0)
