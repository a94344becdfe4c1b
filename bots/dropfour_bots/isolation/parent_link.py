"""The child's end of the socket that ties a `dropfour` process to the one that started it.

The child reports once that it is ready, or why it failed. The socket closes however the parent
ends, even by SIGKILL, and then the child stops too.
"""

import json
import os
import signal
import socket
import threading
import time
from contextlib import suppress

VARIABLE = "DROPFOUR_LIFELINE"
_CLEAN_UP_SECONDS = 4

_unreported: list[socket.socket] = []


def attach() -> None:
    if descriptor := os.environ.pop(VARIABLE, None):
        parent = socket.socket(fileno=int(descriptor))
        parent.set_inheritable(False)
        _unreported.append(parent)
        threading.Thread(target=_follow, args=(parent,), name="link", daemon=True).start()


def report_ready(news: str) -> None:
    _report({"ready": news})


def report_failure(sentence: str) -> None:
    _report({"failure": sentence})


def _report(news: dict[str, str]) -> None:
    if _unreported:
        with suppress(OSError):
            _unreported.pop().sendall(json.dumps(news).encode() + b"\n")


def _follow(parent: socket.socket) -> None:
    with suppress(OSError):
        parent.recv(1)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(_CLEAN_UP_SECONDS)
    os.kill(os.getpid(), signal.SIGKILL)
