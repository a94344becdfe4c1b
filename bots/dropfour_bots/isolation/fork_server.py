"""A process that has done its imports, and forks a monitor on request.

A tournament starts bots tens of thousands of times, and a fork costs far less than an interpreter.
The runner cannot fork for itself: it has threads, and its memory holds tokens.
"""

import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from dropfour_bots.isolation.confinement import harmless_variables
from dropfour_bots.isolation.process import ChildProcess
from dropfour_protocol.safety import child_environment

_FORK_SECONDS = 120


def environment(*, untrusted: bool) -> dict[str, str]:
    # So that a Python program's prints arrive even if it is then killed.
    variables = child_environment() | {"PYTHONUNBUFFERED": "1"}
    return harmless_variables(variables) if untrusted else variables


class _ForkServer:
    """The runner's end. Threads share the process, which lives only while it has a user.

    Untrusted bots have a second one, since a fork can read the variables that it was started with.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._children: dict[bool, ChildProcess] = {}

    @contextmanager
    def in_use(self) -> Iterator[None]:
        with self._lock:
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                while self._children and not self._users:
                    self._children.popitem()[1].stop()

    @contextmanager
    def link(self, *, untrusted: bool) -> Iterator[socket.socket]:
        """The sole use of its socket. Raises OSError."""
        with self._lock:
            if untrusted in self._children and not self._children[untrusted].is_running:
                self._children.pop(untrusted).stop()
            if untrusted not in self._children:
                self._children[untrusted] = child = ChildProcess(
                    f"{__package__}.forking",
                    [str(os.getpid())],
                    environment=environment(untrusted=untrusted),
                )
                child.link.settimeout(_FORK_SECONDS)
            yield self._children[untrusted].link


FORK_SERVER = _ForkServer()
