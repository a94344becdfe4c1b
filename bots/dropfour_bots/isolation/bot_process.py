"""The runner's end of a bot's process: lines in, lines out, and a sure end. It uses no thread."""

import json
import os
import re
import select
import signal
import socket
import time
from collections import deque
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

import msgspec
import psutil

from dropfour_bots.isolation.fork_server import FORK_SERVER, environment
from dropfour_bots.isolation.limits import Limits
from dropfour_bots.isolation.monitor import Ending, Members, Order
from dropfour_bots.isolation.output import Output

_CHUNK = 1 << 16
_LONGEST_WAIT_SECONDS = 3600
_MONITOR_SECONDS = 5
# Enough reads to empty a pipe, but not to be held by a bot that never stops printing.
_DRAIN_ROUNDS = 4

_decode_news = msgspec.json.Decoder(Members | Ending).decode


class Ended(Exception):
    """The bot's process is gone. The text says how, and follows the bot's name."""

    def __init__(self, how: str, limit: str = "") -> None:
        super().__init__(how)
        self.limit = limit


class BotProcess:
    """Runs `command`, talking on its standard streams, or else our Python worker on other pipes.

    Lines that match `answer`, a pattern of one group, are received; the rest are logged.
    Only `interrupt` may be called from a second thread.
    """

    def __init__(
        self,
        command: list[str] | None,
        *,
        answer: re.Pattern[bytes],
        folder: Path,
        output: Output,
        limits: Limits,
    ) -> None:
        self._answer = answer
        self._output = output
        self._limits = limits
        self._unsent = b""
        self._unfinished = b""
        self._lines: deque[bytes] = deque()
        self._news = b""
        self._members: Members | None = None
        self._paused: list[int] = []
        self._ending: Ending | None = None
        with ExitStack() as ours, ExitStack() as theirs:
            self._link, far_end = socket.socketpair()
            ours.enter_context(self._link)
            theirs.enter_context(far_end)
            # We keep both ends of this pipe, to see whether a request has been read.
            self._unread, self._requests = _pipe(ours, ours)
            self._answers, answers = _pipe(ours, theirs)
            self._printed, printed = _pipe(ours, theirs)
            FORK_SERVER.fork([far_end.fileno(), self._unread, answers, printed])
            far_end.close()
            order = Order(
                command=command,
                folder=str(folder),
                variables=environment(),
                memory_mb=limits.memory_mb,
            )
            self._link.sendall(json.dumps(order).encode() + b"\n")
            self._descriptors = ours.pop_all()
        os.set_blocking(self._requests, False)
        self._events = select.poll()
        for descriptor in (self._answers, self._printed, self._link.fileno()):
            self._events.register(descriptor, select.POLLIN)

    def send(self, line: bytes) -> None:
        """What the pipe has no room for goes out during `receive`."""
        self._unsent += line + b"\n"
        self._write()

    def receive(self, deadline: float) -> bytes:
        """Return the next answer, or raise Ended, or TimeoutError at the monotonic `deadline`."""
        while not self._lines:
            if self._ending is not None:
                raise Ended(self._describe(self._ending), self._ending.limit)
            left = deadline - time.monotonic()
            self._pump(min(max(left, 0), _LONGEST_WAIT_SECONDS))
            if left <= 0 and not self._lines and self._ending is None:
                raise TimeoutError
        return self._lines.popleft()

    def log_unasked(self) -> None:
        """Move all that the bot has said so far to its log, so that none passes for an answer."""
        self._drain()
        self._log_lines()
        self._output.write(self._unfinished)
        self._unfinished = b""

    def has_read_everything(self) -> bool:
        waiting = select.poll()
        waiting.register(self._unread, select.POLLIN)
        return not any(event & select.POLLIN for _, event in waiting.poll(0))

    def end_input(self) -> None:
        # Swapping the descriptor closes the pipe, and leaves a number for `stop` to close.
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), self._requests, inheritable=False)

    def pause(self) -> None:
        """Stop the bot, and all that it has started, until `resume`."""
        while not (self._members or self._ending):
            self._pump(_MONITOR_SECONDS)
        if self._members and not self._ending:
            self._paused = [-self._members.leader, *self._members.strays]
            _signal(self._paused, signal.SIGSTOP)

    def resume(self) -> None:
        _signal(self._paused, signal.SIGCONT)
        self._paused = []

    def is_waiting(self) -> bool:
        """Whether it is idle, and neither computing nor on its way out."""
        with suppress(psutil.Error):
            if self._members:
                return psutil.Process(self._members.leader).status() == psutil.STATUS_SLEEPING
        return False

    def ask_for_stack(self) -> None:
        """Our Python worker replies with where it is."""
        if self._members and not self._ending:
            _signal([self._members.leader], signal.SIGUSR1)

    def interrupt(self) -> None:
        """Have the monitor kill the bot, which ends any `receive`."""
        with suppress(OSError):
            self._link.shutdown(socket.SHUT_WR)

    def stop(self) -> None:
        """Kill the bot and all that it started, log its last output, and free everything."""
        self.interrupt()
        try:
            give_up = time.monotonic() + _MONITOR_SECONDS
            while self._ending is None and time.monotonic() < give_up:
                self._pump(_MONITOR_SECONDS)
                self._log_lines()
            self.log_unasked()
            self._output.flush()
        finally:
            self._descriptors.close()

    def _log_lines(self) -> None:
        self._output.write(b"".join(line + b"\n" for line in self._lines))
        self._lines.clear()

    def _drain(self) -> None:
        for _ in range(_DRAIN_ROUNDS):
            if not self._pump(0):
                return

    def _pump(self, seconds: float) -> bool:
        """Serve the descriptors that are ready within `seconds`, and say whether any was."""
        ready = dict(self._events.poll(seconds * 1000))
        if self._requests in ready:
            self._events.unregister(self._requests)
            self._write()
        if self._printed in ready:
            self._output.write(self._read(self._printed))
        if self._answers in ready:
            self._sort(self._unfinished + self._read(self._answers))
        if self._link.fileno() in ready:
            self._hear_monitor()
        return bool(ready)

    def _hear_monitor(self) -> None:
        data = b""
        with suppress(ConnectionError):
            data = self._link.recv(_CHUNK)
        *lines, self._news = (self._news + data).split(b"\n")
        for news in map(_decode_news, lines) if data else [Ending()]:
            if isinstance(news, Members):
                self._members = news
            else:
                self._events.unregister(self._link)
                self._ending = news
                self._drain()

    def _sort(self, data: bytes) -> None:
        lines, newline, rest = data.rpartition(b"\n")
        pieces = self._answer.split(lines + newline)
        self._lines.extend(pieces[1::2])
        self._unfinished = rest[-_CHUNK:]
        if printed := b"".join(pieces[::2]) + rest[:-_CHUNK]:
            self._output.write(printed)

    def _read(self, descriptor: int) -> bytes:
        data = os.read(descriptor, _CHUNK)
        if not data:
            self._events.unregister(descriptor)
        return data

    def _write(self) -> None:
        with suppress(BlockingIOError):
            self._unsent = self._unsent[os.write(self._requests, self._unsent[:_CHUNK]) :]
        if self._unsent:
            self._events.register(self._requests, select.POLLOUT)

    def _describe(self, ending: Ending) -> str:
        if ending.limit:
            return f"went over its {self._limits.memory_mb:,} MB of memory"
        if ending.status is None:
            return "was stopped"
        if ending.status >= 0:
            return f"exited with status {ending.status}"
        return f"was ended by signal {-ending.status}, {signal.strsignal(-ending.status)}"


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
