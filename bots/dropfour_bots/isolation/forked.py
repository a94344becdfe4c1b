"""The back end for Linux and macOS: the runner's end of a bot that a monitor has forked."""

import json
import os
import select
import signal
import socket
import sys
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

import msgspec
import psutil

from dropfour_bots.isolation import usage
from dropfour_bots.isolation.fork_server import FORK_SERVER
from dropfour_bots.isolation.news import Answered, Denied, Ending, Members, News, Order, Printed
from dropfour_bots.isolation.stopwatch import Usage

assert sys.platform != "win32"

_CHUNK = 1 << 16

_decode_news = msgspec.json.Decoder(Members | Denied | Ending).decode


class ForkedBot:
    """It uses no thread. See BackEnd in bot_process.py."""

    def __init__(self, order: Order) -> None:
        self._unsent = b""
        self._unheard = b""
        self._members: Members | None = None
        self._paused: list[int] = []
        self._seen: set[int] = set()
        self._group: set[int] = set()
        with ExitStack() as ours, ExitStack() as theirs:
            self._link, far_end = socket.socketpair()
            ours.enter_context(self._link)
            theirs.enter_context(far_end)
            # We keep both ends of this pipe, to see whether a request has been read.
            self._unread, self._requests = _pipe(ours, ours)
            self._answers, answers = _pipe(ours, theirs)
            self._printed, printed = _pipe(ours, theirs)
            with FORK_SERVER.link(untrusted=order["untrusted"]) as link:
                socket.send_fds(link, [b"?"], [far_end.fileno(), self._unread, answers, printed])
                if link.recv(1) != b"+":
                    raise OSError("the system would not start another process")
            far_end.close()
            self._link.sendall(json.dumps(order).encode() + b"\n")
            self._descriptors = ours.pop_all()
        # A bot can reopen its own pipes, and take back what we have just been told is there.
        for descriptor in (self._requests, self._answers, self._printed):
            os.set_blocking(descriptor, False)
        self._events = select.poll()
        for descriptor in (self._answers, self._printed, self._link.fileno()):
            self._events.register(descriptor, select.POLLIN)

    @property
    def has_started(self) -> bool:
        return self._members is not None

    def usage(self) -> Usage:
        """The monitor looks for new processes too seldom for a clock, so we look too."""
        if self._members is None:
            return usage.of_processes([])
        leader, alive, monitor = self._members.leader, set(psutil.pids()), None
        for pid in alive - self._seen:
            with suppress(OSError):
                self._group |= {pid} if os.getpgid(pid) == leader else set()
        self._seen = alive
        self._group &= alive
        with suppress(OSError):
            monitor = os.getsid(leader)
        return usage.of_processes({leader, *self._group, *self._members.strays}, monitor)

    def write(self, data: bytes) -> None:
        self._unsent += data
        with suppress(BlockingIOError):
            self._unsent = self._unsent[os.write(self._requests, self._unsent[:_CHUNK]) :]
        if self._unsent:
            self._events.register(self._requests, select.POLLOUT)

    def news(self, seconds: float) -> list[News] | None:
        if not (ready := dict(self._events.poll(seconds * 1000))):
            return None
        news: list[News] = []
        if self._requests in ready:
            self._events.unregister(self._requests)
            self.write(b"")
        if self._printed in ready:
            news.append(Printed(self._read(self._printed)))
        if self._answers in ready:
            news.append(Answered(self._read(self._answers)))
        if self._link.fileno() in ready:
            news += self._hear_monitor()
        return news

    def has_read_everything(self) -> bool:
        waiting = select.poll()
        waiting.register(self._unread, select.POLLIN)
        return not any(event & select.POLLIN for _, event in waiting.poll(0))

    def end_input(self) -> None:
        # Swapping the descriptor closes the pipe, and leaves a number for `close` to close.
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), self._requests, inheritable=False)

    def pause(self) -> None:
        if self._members:
            self._paused = [-self._members.leader, *self._members.strays]
            _signal(self._paused, signal.SIGSTOP)

    def resume(self) -> None:
        _signal(self._paused, signal.SIGCONT)
        self._paused = []

    def is_waiting(self) -> bool:
        with suppress(psutil.Error):
            if self._members:
                return psutil.Process(self._members.leader).status() == psutil.STATUS_SLEEPING
        return False

    def ask_for_stack(self) -> None:
        if self._members:
            _signal([self._members.leader], signal.SIGUSR1)

    def kill(self) -> None:
        with suppress(OSError):
            self._link.shutdown(socket.SHUT_WR)

    def close(self) -> None:
        self._descriptors.close()

    def _hear_monitor(self) -> list[News]:
        data = b""
        with suppress(ConnectionError):
            data = self._link.recv(_CHUNK)
        *lines, self._unheard = (self._unheard + data).split(b"\n")
        news: list[News] = []
        for item in map(_decode_news, lines) if data else [Ending()]:
            if isinstance(item, Members):
                self._members = item
                continue
            if isinstance(item, Ending):
                self._events.unregister(self._link)
            news.append(item)
        return news

    def _read(self, descriptor: int) -> bytes:
        try:
            data = os.read(descriptor, _CHUNK)
        except BlockingIOError:
            return b""
        if not data:
            self._events.unregister(descriptor)
        return data


def _signal(targets: Sequence[int], number: int) -> None:
    for target in targets:
        with suppress(OSError):
            os.kill(target, number)


def _pipe(reader: ExitStack, writer: ExitStack) -> tuple[int, int]:
    """Make a pipe whose ends close with the two stacks."""
    read_end, write_end = os.pipe()
    reader.callback(os.close, read_end)
    writer.callback(os.close, write_end)
    return read_end, write_end
