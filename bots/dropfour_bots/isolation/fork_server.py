"""A process that has done its imports, and forks a monitor on request.

A tournament starts bots tens of thousands of times, and a fork costs far less than an interpreter.
The runner cannot fork for itself: it has threads, and its memory holds tokens.
"""

import gc
import os
import signal
import socket
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from dropfour_bots.isolation import parent_link
from dropfour_bots.isolation.process import ChildProcess
from dropfour_protocol.safety import child_environment

_DESCRIPTORS = 4
_FORK_SECONDS = 120
_PATROL_SECONDS = 0.5


def environment() -> dict[str, str]:
    # So that a Python program's prints arrive even if it is then killed.
    return child_environment() | {"PYTHONUNBUFFERED": "1"}


class _ForkServer:
    """The runner's end. Threads share the process, which lives only while it has a user."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._child: ChildProcess | None = None

    @contextmanager
    def in_use(self) -> Iterator[None]:
        with self._lock:
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._stop()

    def fork(self, descriptors: Sequence[int]) -> None:
        """Start a monitor on copies of the descriptors, or raise OSError."""
        with self._lock:
            if not (self._child and self._child.is_running):
                self._stop()
                self._child = ChildProcess(__name__, [str(os.getpid())], environment=environment())
                self._child.link.settimeout(_FORK_SECONDS)
            socket.send_fds(self._child.link, [b"?"], descriptors)
            if self._child.link.recv(1) != b"+":
                raise OSError("the system would not start another process")

    def _stop(self) -> None:
        child, self._child = self._child, None
        if child:
            child.stop()


FORK_SERVER = _ForkServer()


def _serve(link: socket.socket, runner: int) -> None:
    from dropfour_bots.adapters.python_worker import serve
    from dropfour_bots.isolation.monitor import monitor
    from dropfour_bots.isolation.process_tree import reap

    gc.freeze()  # A collection in a fork would otherwise copy every page that it looked at.
    signal.signal(signal.SIGCHLD, lambda number, frame: reap())
    link.settimeout(_PATROL_SECONDS)
    # A fork of the runner would hold its sockets open after its death. Monitors follow our exit.
    while os.getppid() == runner:
        try:
            request, descriptors, _, _ = socket.recv_fds(link, 1, _DESCRIPTORS)
        except TimeoutError:
            continue
        except ConnectionError:
            return
        if not request:
            with suppress(ChildProcessError):
                while True:
                    os.wait()
            return
        try:
            child: int | None = os.fork()
        except OSError:
            child = None
        if child == 0:
            link.close()
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            monitor(*descriptors, serve_python=serve)
        for descriptor in descriptors:
            os.close(descriptor)
        with suppress(ConnectionError):
            link.send(b"+" if child else b"-")


if __name__ == "__main__":
    if link := parent_link.take():
        _serve(link, runner=int(sys.argv[1]))
    os._exit(0)
