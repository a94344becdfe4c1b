"""The Python worker's end of `BotProcess.ask_for_stack`."""

import signal
import sys
from collections.abc import Callable
from types import FrameType


def on_request_for_stack(show: Callable[[FrameType | None], None]) -> None:
    """Windows has no signal to ask with."""
    if sys.platform != "win32":
        signal.signal(signal.SIGUSR1, lambda number, frame: show(frame))
