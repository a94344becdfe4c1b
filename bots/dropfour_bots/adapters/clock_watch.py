"""Inside a Python bot's process: noticing whether the bot thinks by the wall clock."""

import re
import signal
import time
from collections.abc import Callable
from typing import Any

_CLOCKS = [
    f"{name}{unit}" for name in ("time", "monotonic", "perf_counter") for unit in ("", "_ns")
]
_ALARMS = ("alarm", "setitimer")
# Two readings only measure a move, as for a line in the log.
_READINGS_TO_WATCH = 3
# datetime's clock cannot be wrapped.
_READS_DATETIME = re.compile(r"\.(utc)?now\(")


class ClockWatch:
    """Counts a bot's readings of the clock. Make it before the bot's `source` runs."""

    def __init__(self, source: str) -> None:
        self.readings = 0
        self._always = bool(_READS_DATETIME.search(source))
        for name in _CLOCKS:
            setattr(time, name, _Counted(getattr(time, name), self, 1))
        for name in filter(vars(signal).__contains__, _ALARMS):
            setattr(signal, name, _Counted(getattr(signal, name), self, _READINGS_TO_WATCH))

    def was_watched(self) -> bool:
        """Whether the bot has watched the clock since the last call."""
        readings, self.readings = self.readings, 0
        return self._always or readings >= _READINGS_TO_WATCH


class _Counted:
    """A clock that counts its calls. A plain function would become a method if a class kept it."""

    def __init__(self, function: Callable[..., Any], watch: ClockWatch, weight: int) -> None:
        self.__name__, self.__module__ = function.__name__, function.__module__
        self._function, self._watch, self._weight = function, watch, weight

    def __call__(self, *arguments: Any) -> Any:
        self._watch.readings += self._weight
        return self._function(*arguments)

    def __reduce__(self) -> str:
        return self.__name__
