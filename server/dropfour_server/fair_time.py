"""The time that games' clocks run on."""

import time
from collections.abc import Callable

TICK_SECONDS = 0.01
_LONGEST_STEP_SECONDS = 0.025


class FairTime:
    """Monotonic time that stands still while the server does.

    The event loop calls `tick` every few milliseconds, and no more than one short step is counted
    between two ticks. So a freeze, a garbage collection or a flood costs a player one step, and
    the sockets are read several times within any grace.
    """

    def __init__(self, real_seconds: Callable[[], float] = time.perf_counter) -> None:
        self._real_seconds = real_seconds
        self._ticked_at = real_seconds()
        self._counted_ms = 0.0
        self.stalled_seconds = 0.0

    def now_ms(self) -> float:
        step = self._real_seconds() - self._ticked_at
        if step > _LONGEST_STEP_SECONDS:
            step = _LONGEST_STEP_SECONDS
        return self._counted_ms + 1000 * step

    def tick(self) -> float:
        """Count the time since the last tick, and return `now_ms`."""
        real = self._real_seconds()
        step, self._ticked_at = real - self._ticked_at, real
        self._counted_ms += 1000 * min(step, _LONGEST_STEP_SECONDS)
        self.stalled_seconds += max(0.0, step - _LONGEST_STEP_SECONDS)
        return self._counted_ms
