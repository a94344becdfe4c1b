"""The child's end of the socket that ties it to its `ChildProcess`. Messages are lines of JSON.

The socket closes when the parent wants the child to stop, and however the parent itself ends.
"""

import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import msgspec

from dropfour_bots.faults import Fault

VARIABLE = "DROPFOUR_PARENT_LINK"
STOP_SECONDS = 15

_parent: socket.socket | None = None
_has_reported = False


class ChildReport(msgspec.Struct):
    """A child says once that it is ready, with any `news`, or else why it failed."""

    news: str = ""
    fault: Fault | None = None


def take() -> socket.socket | None:
    """The bare socket, for a child that can have no threads. None if we are nobody's child."""
    if not (descriptor := os.environ.pop(VARIABLE, None)):
        return None
    if sys.platform == "win32":
        link = socket.fromshare(sys.stdin.buffer.read())
    else:
        link = socket.socket(fileno=int(descriptor))
    link.set_inheritable(False)
    return link


def attach(hear: Callable[[bytes], object] = lambda line: None) -> None:
    """From now on a thread passes messages to `hear`, and stops us when the socket closes."""
    global _parent
    if _parent := take():
        threading.Thread(target=_follow, args=(_parent, hear), name="parent", daemon=True).start()


def send(message: object) -> None:
    if _parent:
        with suppress(OSError):
            _parent.sendall(as_line(message))


def report(news: str = "", fault: Fault | None = None) -> None:
    global _has_reported
    if not _has_reported:
        _has_reported = True
        send(ChildReport(news, fault))


def as_line(message: object) -> bytes:
    return msgspec.json.encode(message) + b"\n"


def stop_self() -> None:
    """Ask this process to end in good order, from any thread."""
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGTERM)  # There, os.kill would run no handler.
    else:
        os.kill(os.getpid(), signal.SIGTERM)


def _follow(parent: socket.socket, hear: Callable[[bytes], object]) -> None:
    with suppress(OSError):
        for line in parent.makefile("rb"):
            hear(line)
    stop_self()
    time.sleep(STOP_SECONDS)
    os._exit(1)
