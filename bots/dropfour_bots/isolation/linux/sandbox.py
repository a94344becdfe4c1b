"""One bot's confinement, which the monitor makes before it forks the bot."""

import os
import resource
import signal
import socket
import struct
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from threading import Thread

assert sys.platform == "linux"

from dropfour_bots.isolation.linux import landlock, policy, seccomp
from dropfour_bots.isolation.linux.disk import DiskMeter
from dropfour_bots.isolation.linux.guard import Guard
from dropfour_bots.isolation.linux.python_reads import report_denied_reads
from dropfour_bots.isolation.linux.system_calls import call
from dropfour_bots.isolation.news import Confinement, Denied, Ending
from dropfour_bots.isolation.no_sandbox import NoSandbox

_CAPABILITIES_VERSION = 0x20080522
_OPEN_FILES = 1024

# Made once in the fork server, and not at each bot's start.
_program = cache(policy.program)
with suppress(OSError):
    _program(landlock.version(), True)
    _program(landlock.version(), False)


class Sandbox(NoSandbox):
    def __init__(self, confinement: Confinement) -> None:
        self._confinement = confinement
        self._monitors_end, self._bots_end = socket.socketpair()
        folders = [*confinement["writable"], confinement["shared"]]
        self._disk = DiskMeter(folders, confinement["disk_mb"])

    def enter(self, *, is_python: bool) -> None:
        self._monitors_end.close()
        confinement, abi = self._confinement, self._confinement["landlock"]
        for kind in (resource.RLIMIT_CORE, resource.RLIMIT_NICE, resource.RLIMIT_RTPRIO):
            _lower(kind, 0)
        _lower(resource.RLIMIT_NOFILE, _OPEN_FILES)
        # Twice the limit, so that the monitor usually sees it first, and can name it.
        _lower(resource.RLIMIT_FSIZE, 2 * confinement["disk_mb"] << 20)
        seccomp.forbid_new_privileges()
        rules = [
            *((path, landlock.LIST) for path in confinement["listable"]),
            *((path, landlock.READ) for path in [*confinement["readable"], "/proc/self"]),
            *((path, landlock.WRITE) for path in confinement["writable"] + confinement["devices"]),
        ]
        landlock.restrict(rules, abi)
        call("capset", struct.pack("Ii", _CAPABILITIES_VERSION, 0), bytes(24))
        listener = seccomp.install(_program(abi, is_python))
        with self._bots_end:
            socket.send_fds(self._bots_end, [b"+"], [listener])
        os.close(listener)
        if is_python:
            report_denied_reads()

    def guard(
        self, bot: int, tell: Callable[[Denied], None], end: Callable[[Ending], None]
    ) -> None:
        self._bots_end.close()

        def serve() -> None:
            with self._monitors_end:
                _, descriptors, _, _ = socket.recv_fds(self._monitors_end, 1, 1)
            for descriptor in descriptors:
                Guard(seccomp.Listener(descriptor), bot, self._confinement, tell, end).serve()

        Thread(target=serve, daemon=True).start()

    def has_filled_its_disk(self, processes: Iterable[int]) -> bool:
        return self._disk.is_due() and self._disk.is_over(processes)

    def kill(self, bot: int) -> None:
        with suppress(ProcessLookupError):
            os.killpg(bot, signal.SIGKILL)


def _lower(kind: int, most: int) -> None:
    limits = (
        most if n == resource.RLIM_INFINITY else min(n, most) for n in resource.getrlimit(kind)
    )
    resource.setrlimit(kind, (next(limits), next(limits)))
