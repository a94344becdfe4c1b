"""The clock that times a bot. It shows what a move would have taken on a quiet machine.

A bot is charged for all the processor time that it used, in every thread and child, and for the
time that it slept. What is left of the real time was spent waiting for a core, and is free. So a
bot that crowds itself with threads gains nothing: it pays for what they use.
"""

from collections.abc import Callable, Mapping
from math import inf
from time import perf_counter
from typing import NamedTuple

# Reading the system's counters takes longer than a quick bot's move. So a reading serves for a
# while, and a move this short is charged its real time.
_READING_SERVES_SECONDS = 0.02
_SHORT_SECONDS = 0.01
_FROZEN_SECONDS = 0.2
# Where the system does not report waiting, a bot that uses no processor for this long is asleep.
_IDLE_SECONDS, _IDLE_SHARE = 0.25, 0.01
# A bot that never gets a core must not hold up its game for ever.
_MOST_SLOWDOWN = 100


class Usage(NamedTuple):
    """A reading of counters that only grow, in seconds.

    `processor` is the whole bot's time. `awake` has the time that each of its threads has run or
    waited for a core, if the system reports that. `ours` is the same for the thread that reads.
    """

    processor: float
    awake: Mapping[int, float] | None = None
    ours: float = 0.0


class Stopwatch:
    """Whoever gives `step_seconds` looks at least that often, so a longer gap is a frozen machine.

    After a `look`, `real_ms` is the time that has really passed, and `has_helpers` says whether
    more than one thread was at work.
    """

    def __init__(self, read: Callable[[], Usage], step_seconds: float = inf) -> None:
        self._read = read
        self._step_seconds = step_seconds
        self._read_at = -inf
        self._began = self.real_ms = 0.0
        self._interval: _Interval | None = None

    @property
    def has_helpers(self) -> bool:
        return self._interval is not None and self._interval.busy_threads > 1

    def start(self) -> None:
        now = perf_counter()
        if now - self._read_at > _READING_SERVES_SECONDS:
            self._base = self._read()
            now = self._read_at = perf_counter()
        self._began, self._interval = now, None

    def look(self) -> float:
        """The milliseconds to charge since `start`."""
        seconds = perf_counter() - self._began
        self.real_ms = 1000 * seconds
        if seconds < _SHORT_SECONDS:
            return self.real_ms
        self._interval = self._interval or _Interval(self._base, self._step_seconds)
        return 1000 * self._interval.charge(seconds, self._read())


class _Interval:
    """The readings since a start. Threads and processes may end, so it keeps the most seen."""

    def __init__(self, base: Usage, step_seconds: float) -> None:
        self._base = base
        self._step_seconds = step_seconds
        self._seconds, self._ours = 0.0, base.ours
        self._our_first_step = self._frozen = self._processor = self._idle = 0.0
        self._idle_from = 0.0, 0.0
        self._awake: dict[int, float] = {}

    @property
    def busy_threads(self) -> int:
        return sum(seconds > _SHORT_SECONDS for seconds in self._awake.values())

    def charge(self, seconds: float, usage: Usage) -> float:
        step = seconds - self._seconds
        our_step = min(max(usage.ours - self._ours, 0), step)
        if (gap := step - our_step - self._step_seconds) > _FROZEN_SECONDS:
            self._frozen += gap
        # Only as we ask, and as we take the answer, does a wait of ours look like the bot's sleep.
        our_delay = self._our_first_step + our_step
        if not self._seconds:
            self._our_first_step = our_step
        self._seconds, self._ours = seconds, usage.ours
        self._processor = max(self._processor, usage.processor - self._base.processor)
        passed = seconds - self._frozen
        if usage.awake is None:
            asleep = self._idle_time(passed)
        else:
            asleep = max(passed - self._longest_awake(usage.awake) - our_delay, 0)
        return max(min(self._processor + asleep, passed), passed / _MOST_SLOWDOWN)

    def _longest_awake(self, awake: Mapping[int, float]) -> float:
        before = self._base.awake or {}
        self._awake |= {thread: total - before.get(thread, 0) for thread, total in awake.items()}
        return max(self._awake.values(), default=0)

    def _idle_time(self, passed: float) -> float:
        since, processor = self._idle_from
        if self._processor - processor > _IDLE_SHARE * (passed - since):
            self._idle_from = passed, self._processor
        elif passed - since >= _IDLE_SECONDS:
            self._idle += passed - since
            self._idle_from = passed, self._processor
        return self._idle
