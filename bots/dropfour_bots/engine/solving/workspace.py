"""What a solver keeps between searches. Kernels know it by its address."""

import mmap
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from dropfour_bots.engine.solving.book import map_book

from .. import RULES
from .history import HISTORY_WORDS
from .table import ENTRY_WORDS, SMALL_TIER_SLOTS

# Each thread's own words: a cache line of facts, then the table's small tier and the history, which
# are written too often to share. Then come the marks, if threads need them, and the large tier.
TOTAL_NODES, BOOK, MARKS, LARGE_TIER, LARGE_TIER_SLOTS = range(5)
SMALL_TIER = 8
MARK_SLOTS = 1 << 12
HISTORY = SMALL_TIER + SMALL_TIER_SLOTS * ENTRY_WORDS
_OWN_WORDS = HISTORY + HISTORY_WORDS

_HUGE_PAGE = 2 << 20


class Workspace:
    def __init__(self, *, size: int, book: bool, threads: int) -> None:
        marks = threads * _OWN_WORDS
        large_tier = marks + (MARK_SLOTS * ENTRY_WORDS if threads > 1 else 0)
        words = _zeros(large_tier + max(size // 8 - _OWN_WORDS, _OWN_WORDS))
        self._own, self._shared = words[:marks].reshape(threads, -1), words[marks:]
        # Held here too: two threads may each map it at once, and the cache keeps only one.
        self._book = map_book() if book and RULES.is_standard else None
        self._own[:, BOOK] = 0 if self._book is None else self._book.ctypes.data
        self._own[:, MARKS] = words[marks:].ctypes.data
        self._own[:, LARGE_TIER] = words[large_tier:].ctypes.data
        self._own[:, LARGE_TIER_SLOTS] = (len(words) - large_tier) // ENTRY_WORDS
        self.addresses: list[int] = [own.ctypes.data for own in self._own]

    @property
    def nodes(self) -> int:
        return int(self._own[:, TOTAL_NODES].sum())

    def clear(self) -> None:
        self._shared[:] = 0
        self._own[:, SMALL_TIER:] = 0


def _zeros(count: int) -> NDArray[np.int64]:
    memory = mmap.mmap(-1, 8 * count + _HUGE_PAGE, access=mmap.ACCESS_COPY)
    # With small pages, nearly every probe of the table would also miss the TLB.
    with suppress(AttributeError, OSError):
        memory.madvise(mmap.MADV_HUGEPAGE)  # type: ignore[attr-defined, unused-ignore]
    words = np.frombuffer(memory, np.int64)
    return words[-words.ctypes.data % _HUGE_PAGE // 8 :][:count]
