"""The runner's end of a bot's process: lines in, lines out, and a sure end."""

import re
import signal
import sys
import time
from collections import deque
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from dropfour_bots.isolation import confinement, toolchains, withheld
from dropfour_bots.isolation.fork_server import environment
from dropfour_bots.isolation.limits import Limits
from dropfour_bots.isolation.news import Answered, Denied, Ending, News, Order, Printed
from dropfour_bots.isolation.output import Output
from dropfour_bots.isolation.stopwatch import Stopwatch, Usage
from dropfour_protocol.temporary import private_folder

if sys.platform == "win32":
    from dropfour_bots.isolation.windows.spawned import SpawnedBot as SystemBot
else:
    from dropfour_bots.isolation.forked import ForkedBot as SystemBot

_LONGEST_LINE = 1 << 16
_LONGEST_WAIT_SECONDS = 3600
_MONITOR_SECONDS = 5
_STEP_SECONDS, _SHORTEST_STEP_SECONDS = 0.05, 0.005
# Enough reads to empty a pipe, but not to be held by a bot that never stops printing.
_DRAIN_ROUNDS = 4
_EXCESSES = {
    "memory_mb": "went over its {:,} MB of memory",
    "processes": "went over its {:,} processes and threads",
    "disk_mb": "went over its {:,} MB of files",
}


class BackEnd(Protocol):
    """A system's way to run a bot, made from an Order. BotProcess explains most methods."""

    @property
    def has_started(self) -> bool:
        """Whether it can be paused yet."""

    def news(self, seconds: float) -> list[News] | None:
        """None if nothing has happened within `seconds`. An Ending comes once."""

    def usage(self) -> Usage: ...
    def write(self, data: bytes) -> None: ...
    def has_read_everything(self) -> bool: ...
    def end_input(self) -> None: ...
    def pause(self) -> None: ...
    def resume(self) -> None: ...
    def is_waiting(self) -> bool: ...
    def ask_for_stack(self) -> None: ...
    def kill(self) -> None: ...
    def close(self) -> None: ...


class Ended(Exception):
    """The bot's process is gone. The text says how, and follows the bot's name."""

    def __init__(self, how: str, limit: str = "", status: int | None = None) -> None:
        super().__init__(how)
        self.limit, self.status = limit, status


class BotProcess:
    """Runs `command`, talking on its standard streams, or else our Python worker on other pipes.

    Lines that match `answer`, a pattern of one group, are received; the rest are logged.
    A confined bot may change all of `folder`. Only `interrupt` may be called from a second thread.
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
        self._unfinished = b""
        self._lines: deque[bytes] = deque()
        self._ending: Ending | None = None
        with ExitStack() as held:
            self._bot: BackEnd = SystemBot(_order(command, folder, limits, held))
            held.callback(self._bot.close)
            self._held = held.pop_all()
        self.stopwatch = Stopwatch(self._bot.usage, _STEP_SECONDS)

    def send(self, line: bytes) -> None:
        """This never waits. What the pipe has no room for goes out later."""
        self._bot.write(line + b"\n")

    def receive(self, deadline: float) -> bytes:
        """Return the next answer, or raise Ended, or TimeoutError at the monotonic `deadline`."""
        while not self._lines:
            if self._ending is not None:
                raise Ended(self._describe(self._ending), self._ending.limit, self._ending.status)
            left = deadline - time.monotonic()
            self._pump(min(max(left, 0), _LONGEST_WAIT_SECONDS))
            if left <= 0 and not self._lines and self._ending is None:
                raise TimeoutError
        return self._lines.popleft()

    def receive_within(self, seconds: float) -> bytes:
        """As `receive`, but the time is up once the stopwatch shows these `seconds`."""
        while (left := seconds - self.stopwatch.look() / 1000) > 0:
            step = min(max(left, _SHORTEST_STEP_SECONDS), _STEP_SECONDS)
            with suppress(TimeoutError):
                return self.receive(time.monotonic() + step)
        return self.receive(0)

    def log_unasked(self) -> None:
        """Move all that the bot has said so far to its log, so that none passes for an answer."""
        self._drain()
        self._log_lines()
        self._output.write(self._unfinished)
        self._unfinished = b""

    def has_read_everything(self) -> bool:
        return self._bot.has_read_everything()

    def processor_seconds(self) -> float:
        return self._bot.usage().processor

    def end_input(self) -> None:
        self._bot.end_input()

    def pause(self) -> None:
        """Stop the bot, and all that it has started, until `resume`."""
        while not (self._bot.has_started or self._ending):
            self._pump(_MONITOR_SECONDS)
        if not self._ending:
            self._bot.pause()

    def resume(self) -> None:
        self._bot.resume()

    def is_waiting(self) -> bool:
        """Whether it is known to be idle, and neither computing nor on its way out."""
        return self._bot.is_waiting()

    def ask_for_stack(self) -> None:
        """Our Python worker replies with where it is."""
        if not self._ending:
            self._bot.ask_for_stack()

    def interrupt(self) -> None:
        """Have the bot killed, which ends any `receive`."""
        self._bot.kill()

    def stop(self) -> None:
        """Kill the bot and all that it started, log its last output, and free everything."""
        self.interrupt()
        with self._held:
            give_up = time.monotonic() + _MONITOR_SECONDS
            while self._ending is None and time.monotonic() < give_up:
                self._pump(_MONITOR_SECONDS)
                self._log_lines()
            self.log_unasked()
            self._output.flush()

    def _log_lines(self) -> None:
        self._output.write(b"".join(line + b"\n" for line in self._lines))
        self._lines.clear()

    def _drain(self) -> None:
        for _ in range(_DRAIN_ROUNDS):
            if not self._pump(0):
                return

    def _pump(self, seconds: float) -> bool:
        """Take in what happens within `seconds`, and say whether anything did."""
        news = self._bot.news(seconds)
        for item in news or ():
            if isinstance(item, Answered):
                self._sort(self._unfinished + item.data)
            elif isinstance(item, Printed):
                self._output.write(item.data)
            elif isinstance(item, Denied):
                self._output.note_once(confinement.describe_denial(item))
            else:
                self._ending = item
                self._drain()
        return news is not None

    def _sort(self, data: bytes) -> None:
        lines, newline, rest = data.rpartition(b"\n")
        pieces = self._answer.split(lines + newline)
        self._lines.extend(pieces[1::2])
        self._unfinished = rest[-_LONGEST_LINE:]
        if printed := b"".join(pieces[::2]) + rest[:-_LONGEST_LINE]:
            self._output.write(printed)

    def _describe(self, ending: Ending) -> str:
        if ending.limit:
            return _EXCESSES[ending.limit].format(getattr(self._limits, ending.limit))
        if ending.status is None:
            return "was stopped"
        if ending.status >= 0:
            return f"exited with status {ending.status}"
        return f"was ended by signal {-ending.status}, {signal.strsignal(-ending.status)}"


def _order(command: list[str] | None, folder: Path, limits: Limits, held: ExitStack) -> Order:
    untrusted = limits.confine != "off"
    variables, plan, account = environment(untrusted=untrusted), None, None
    if not limits.allow_solver:
        variables[withheld.VARIABLE] = "1"
    if untrusted:
        scratch = held.enter_context(private_folder())
        for made in (temporary := scratch / "tmp", shared := scratch / "shm"):
            made.mkdir()
        variables |= confinement.home_variables(temporary)
        if command:
            variables["PATH"] = toolchains.search_path(variables["PATH"])
            limits = replace(limits, allow_read=limits.allow_read + toolchains.toolchain_paths())
        if confinement.is_enforced(limits):
            plan = confinement.plan(
                limits, command[0] if command else None, folder, temporary, shared
            )
        else:
            account = confinement.account(limits, folder, temporary)
    return Order(
        command=command,
        folder=str(folder),
        variables=variables,
        memory_mb=limits.memory_mb,
        untrusted=untrusted,
        confinement=plan,
        account=account,
    )
