"""Noticing that this machine froze or slept."""

import asyncio
import time
from collections import deque
from collections.abc import Callable

from dropfour_protocol import Reason
from dropfour_protocol.messages import GameRecord

_TICK_SECONDS = 0.05
# A short stall matters only to a bot that then ran out of time. A long one cuts any search short.
_SHORT_SECONDS, _LONG_SECONDS = 0.2, 2.0
_REMEMBERED = 100


class Stalls:
    """By the calendar's clock, since the monotonic one sleeps with the machine."""

    def __init__(self, now: Callable[[], float] = time.time) -> None:
        self._now = now
        self._ticked_at = now()
        self._stalls: deque[tuple[float, float]] = deque(maxlen=_REMEMBERED)

    async def watch(self) -> None:
        while True:
            await asyncio.sleep(_TICK_SECONDS)
            self.tick()

    def tick(self) -> None:
        before, self._ticked_at = self._ticked_at, self._now()
        if self._ticked_at - before > _TICK_SECONDS + _SHORT_SECONDS:
            self._stalls.append((before, self._ticked_at))

    def spoiled(self, game: GameRecord) -> bool:
        """Whether a stall may have decided this game."""
        self.tick()
        # The referee's clocks stand still in a stall, so this is no later than the last one's end.
        began = game.ended_at - sum(game.used_ms) / 1000 - _SHORT_SECONDS
        least = _SHORT_SECONDS if game.reason == Reason.TIMEOUT else _LONG_SECONDS
        return any(
            start < game.ended_at and began < end and end - start > least
            for start, end in self._stalls
        )
