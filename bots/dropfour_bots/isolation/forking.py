"""The fork server's own process."""

import gc
import os
import signal
import socket
import sys
from contextlib import suppress

assert sys.platform != "win32"

from dropfour_bots.adapters.python_worker import serve
from dropfour_bots.isolation import parent_link
from dropfour_bots.isolation.monitor import monitor
from dropfour_bots.isolation.process_tree import reap

_DESCRIPTORS = 4
_PATROL_SECONDS = 0.5


def _serve(link: socket.socket, runner: int) -> None:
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
