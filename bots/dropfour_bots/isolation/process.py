"""The one way to start a program of our own. parent_link.py is the other end."""

import socket
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import IO, Any

import msgspec

from dropfour_bots.faults import Fault, FaultError
from dropfour_bots.isolation import parent_link
from dropfour_bots.isolation.programs import python_module


class ChildFailed(FaultError):
    """A child stopped before it was ready."""


class ChildProcess:
    """Runs `module`. Its errors go to `log`, or else where ours do. Its methods block."""

    def __init__(
        self,
        module: str,
        arguments: Sequence[str] = (),
        *,
        environment: Mapping[str, str],
        log: IO[bytes] | None = None,
    ) -> None:
        self.link, far_end = socket.socketpair()
        with far_end:
            self.process = _start_linked(
                [module, *arguments],
                far_end,
                environment,
                stdout=log or subprocess.DEVNULL,
                stderr=log,
            )
        self._lines = self.link.makefile("rb")

    @property
    def is_running(self) -> bool:
        return self.process.poll() is None

    def send(self, message: object) -> None:
        self.link.sendall(parent_link.as_line(message))

    def receive(self, kind: Any) -> Any:
        """The next message, or None once the child has gone."""
        with suppress(OSError, ValueError):
            if (line := self._lines.readline()).endswith(b"\n"):
                return msgspec.json.decode(line, type=kind)
        return None

    def ready(self, title: str) -> str:
        """Wait for the child's report, and return its news."""
        report: parent_link.ChildReport | None = self.receive(parent_link.ChildReport)
        if report and not report.fault:
            return report.news
        silence = Fault("cannot_load", f"{title} stopped with status {self.process.wait()}")
        raise ChildFailed((report and report.fault) or silence)

    def ask_to_stop(self) -> None:
        with suppress(OSError):
            self.link.shutdown(socket.SHUT_RDWR)

    def stop(self) -> None:
        self.ask_to_stop()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(parent_link.STOP_SECONDS)
        self.process.kill()
        self.process.wait()
        self._lines.close()
        self.link.close()


def _start_linked(
    module: list[str], link: socket.socket, environment: Mapping[str, str], **options: Any
) -> subprocess.Popen[bytes]:
    """Ctrl-C does not reach the child, since we stop our children in order."""
    command, variables = python_module(module, environment)
    variables[parent_link.VARIABLE] = str(link.fileno())
    if sys.platform == "win32":
        apart = subprocess.CREATE_NEW_PROCESS_GROUP
        process = subprocess.Popen(
            command, env=variables, stdin=subprocess.PIPE, creationflags=apart, **options
        )
        assert process.stdin
        # A socket cannot be inherited there. If the child has gone already, `ready` will say so.
        with suppress(OSError), process.stdin:
            process.stdin.write(link.share(process.pid))
        return process
    return subprocess.Popen(
        command,
        env=variables,
        stdin=subprocess.DEVNULL,
        pass_fds=[link.fileno()],
        start_new_session=True,
        **options,
    )
