"""What a solver keeps between searches. Kernels know it by its address."""

import mmap
from contextlib import suppress

import numpy as np

from dropfour_bots.engine.solving.book import map_book
from dropfour_bots.engine.solving.table import SMALL_TIER_SLOTS

# Its words: a cache line of facts, the table's small tier, and the large tier in all the rest.
TOTAL_NODES, BOOK, LARGE_TIER_SLOTS = range(3)
SMALL_TIER = 8
LARGE_TIER = SMALL_TIER + SMALL_TIER_SLOTS

_HUGE_PAGE = 2 << 20


class Workspace:
    def __init__(self, *, size: int, book: bool) -> None:
        memory = mmap.mmap(-1, size + _HUGE_PAGE, access=mmap.ACCESS_COPY)
        # With small pages, nearly every probe of the table would also miss the TLB.
        with suppress(AttributeError, OSError):
            memory.madvise(mmap.MADV_HUGEPAGE)  # type: ignore[attr-defined, unused-ignore]
        words = np.frombuffer(memory, np.int64)
        self.words = words[-words.ctypes.data % _HUGE_PAGE // 8 :][: size // 8]
        # Held here too: two threads may each map it at once, and the cache keeps only one.
        self._book = map_book() if book else None
        self.words[BOOK] = 0 if self._book is None else self._book.ctypes.data
        self.words[LARGE_TIER_SLOTS] = len(self.words) - LARGE_TIER
        self.address: int = self.words.ctypes.data

    def clear(self) -> None:
        self.words[LARGE_TIER:] = 0
        self.words[SMALL_TIER:LARGE_TIER] = 0
