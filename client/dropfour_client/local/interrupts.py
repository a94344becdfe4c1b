"""Stopping a command that has no event loop, in good order."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

if sys.platform == "win32":
    HANG_UP = signal.SIGBREAK
else:
    HANG_UP = signal.SIGHUP

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, HANG_UP)


class _Interrupts:
    """Turns stop signals into KeyboardInterrupt, which a `with` block of this one puts off."""

    def __init__(self) -> None:
        self._is_put_off = self._is_due = self._has_come = False

    @contextmanager
    def by_any_signal(self) -> Iterator[None]:
        """Ctrl-C, SIGTERM or a hang-up raises KeyboardInterrupt, once, so that clean-up is safe."""
        handlers = {number: signal.getsignal(number) for number in STOP_SIGNALS}
        self._has_come = False
        for number, handler in handlers.items():
            if number != HANG_UP or handler != signal.SIG_IGN:  # As it is under nohup.
                signal.signal(number, self._interrupt)
        try:
            yield
        finally:
            for number, handler in handlers.items():
                signal.signal(number, handler)

    def __enter__(self) -> None:
        if threading.current_thread() is threading.main_thread():
            self._is_put_off = True

    def __exit__(self, *error: object) -> None:
        if threading.current_thread() is threading.main_thread():
            self._is_put_off = False
            if self._is_due:
                self._is_due = False
                raise KeyboardInterrupt

    def _interrupt(self, number: int, frame: object) -> None:
        if not self._has_come:
            self._has_come, self._is_due = True, self._is_put_off
            if not self._is_put_off:
                raise KeyboardInterrupt


INTERRUPTS = _Interrupts()
