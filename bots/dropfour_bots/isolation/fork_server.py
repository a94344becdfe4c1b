"""A process that has done its imports, and forks a monitor on request.

A tournament starts bots tens of thousands of times, and a fork costs far less than an interpreter.
The runner cannot fork for itself: it has threads, and its memory holds tokens.
"""

import gc
import importlib
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from dropfour_protocol.safety import child_environment

_DESCRIPTORS = 4
_FORK_SECONDS = 120
_STOP_SECONDS = 5
_PATROL_SECONDS = 0.5


def environment() -> dict[str, str]:
    # So that a Python program's prints arrive even if it is then killed.
    return child_environment() | {"PYTHONUNBUFFERED": "1"}


class _ForkServer:
    """The runner's end. Threads share the process, which lives only while it has a user."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._running: tuple[subprocess.Popen[bytes], socket.socket] | None = None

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
        """Start `monitor.guard` on copies of the descriptors, or raise OSError."""
        with self._lock:
            if self._running and self._running[0].poll() is not None:
                self._stop()
            _, line = self._running or self._start()
            socket.send_fds(line, [b"?"], descriptors)
            if line.recv(1) != b"+":
                raise OSError("the system would not start another process")

    def _start(self) -> tuple[subprocess.Popen[bytes], socket.socket]:
        line, far_end = socket.socketpair()
        line.settimeout(_FORK_SECONDS)
        with far_end:
            process = subprocess.Popen(
                # -P keeps a user's own random.py, in the working folder, off the import path.
                [sys.executable, "-P", "-m", __name__, str(far_end.fileno()), str(os.getpid())],
                env=environment(),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[far_end.fileno()],
                # Ctrl-C is for the runner, which then closes its bots in good order.
                start_new_session=True,
            )
        self._running = process, line
        return self._running

    def _stop(self) -> None:
        if self._running:
            (process, line), self._running = self._running, None
            line.close()
            with suppress(subprocess.TimeoutExpired):
                process.wait(_STOP_SECONDS)
            process.kill()
            process.wait()


FORK_SERVER = _ForkServer()


def _serve(line: socket.socket, runner: int) -> None:
    from dropfour_bots.isolation.monitor import guard
    from dropfour_bots.isolation.process_tree import reap

    importlib.import_module("dropfour_bots.adapters.python_worker")
    gc.freeze()  # A collection in a fork would otherwise copy every page that it looked at.
    signal.signal(signal.SIGCHLD, lambda number, frame: reap())
    line.settimeout(_PATROL_SECONDS)
    # A fork of the runner would hold its sockets open after its death. Monitors follow our exit.
    while os.getppid() == runner:
        try:
            request, descriptors, _, _ = socket.recv_fds(line, 1, _DESCRIPTORS)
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
            line.close()
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            guard(*descriptors)
        for descriptor in descriptors:
            os.close(descriptor)
        with suppress(ConnectionError):
            line.send(b"+" if child else b"-")


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])), runner=int(sys.argv[2]))
    os._exit(0)
