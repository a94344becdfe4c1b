"""The life of an outside bot's process: started off the clock, killed when it fails, replaced."""

import re
import threading
import time
from abc import abstractmethod
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from dropfour_bots.bot import Bot, Forfeit, Result, Turn
from dropfour_bots.faults import LoadError, position
from dropfour_bots.isolation.bot_process import BotProcess, Ended
from dropfour_bots.isolation.fork_server import FORK_SERVER
from dropfour_bots.isolation.limits import START_VARIABLE, Limits
from dropfour_bots.isolation.output import Output
from dropfour_protocol.safety import printable

# The server rules on time. We wait a little longer than it does, and then take the process back.
_OVERRUN_MS = 250


class OutsideBot(Bot):
    """`choose` returns a legal column or raises Forfeit. `close` may come from another thread."""

    _answer: re.Pattern[bytes]

    def __init__(
        self,
        name: str,
        command: Sequence[str] | None,
        *,
        folder: Path,
        log: Callable[[str], None],
        limits: Limits,
    ) -> None:
        self._name = name
        self._command = command
        self._folder = folder
        self._limits = limits
        self._output = Output(name, log)
        self._busy = threading.Lock()
        self._closed = False
        self._child: BotProcess | None = None
        self._why_down = ""
        with ExitStack() as held:
            held.enter_context(FORK_SERVER.in_use())
            self._start()
            self._held = held.pop_all()

    @abstractmethod
    def _load(self, child: BotProcess, deadline: float) -> None:
        """Wait until the bot can play, or raise LoadError."""

    @abstractmethod
    def _ask(self, child: BotProcess, turn: Turn, deadline: float) -> int:
        """Return a legal column, or raise Forfeit."""

    @abstractmethod
    def _conclude(self, child: BotProcess, result: Result) -> bool:
        """Finish a game, and say whether this process can play the next."""

    @abstractmethod
    def _dismiss(self, child: BotProcess) -> None:
        """Give the bot a moment to end by itself."""

    def _why_late(self, child: BotProcess) -> str:
        return ""

    def choose(self, turn: Turn) -> int:
        allowed_ms = turn.move_ms + turn.bank_ms
        deadline = time.monotonic() + (allowed_ms + _OVERRUN_MS) / 1000
        with self._busy:
            if (child := self._child) is None:
                raise Forfeit("crashed", f"{self._name} is not running: {self._why_down}")
            try:
                return self._ask(child, turn, deadline)
            except TimeoutError:
                late = f"gave no answer in {allowed_ms:,} ms {position(turn.board)}"
                forfeit = Forfeit("timeout", f"{self._name} {late}{self._why_late(child)}")
                self._stop()
            except Ended as ending:
                self._stop()
                forfeit = Forfeit("crashed", self._exit_report(f"{ending} {position(turn.board)}"))
            except KeyboardInterrupt:
                self._stop()
                raise
            self._why_down = str(forfeit)
            raise forfeit

    def game_ended(self, result: Result) -> None:
        with self._busy:
            try:
                if self._child and not self._conclude(self._child, result):
                    self._stop()
            except Ended as ending:
                self._stop()
                if not self._closed:
                    self._output.note(f"{self._name} {ending} after its last move")
            self._output.next_game()
            if self._child is None and not self._closed:
                try:
                    self._start()
                except LoadError as error:
                    # The next game is lost with this explanation, and then we try again.
                    self._why_down = str(error)

    def close(self) -> None:
        self._closed = True
        interrupted = False
        while not self._busy.acquire(timeout=0.02):
            if child := self._child:
                child.interrupt()
            interrupted = True
        try:
            if self._child and not interrupted:
                with suppress(TimeoutError, Ended):
                    self._dismiss(self._child)
        finally:
            self._stop()
            self._why_down = "it has been closed"
            self._held.close()
            self._busy.release()

    def _start(self) -> None:
        seconds = self._limits.start_seconds
        try:
            self._child = BotProcess(
                self._command,
                answer=self._answer,
                folder=self._folder,
                output=self._output,
                memory_mb=self._limits.memory_mb,
            )
        except OSError as error:
            raise LoadError(f"cannot start {self._name}: {error}") from error
        try:
            self._load(self._child, time.monotonic() + seconds)
        except TimeoutError:
            where = self._why_late(self._child)
            self._stop()
            raise LoadError(
                f"{self._name} was not ready in {seconds:g} s, which {START_VARIABLE} sets{where}"
            ) from None
        except Ended as ending:
            self._stop()
            raise LoadError(self._exit_report(f"failed to start: it {ending}")) from None
        except BaseException:
            self._stop()
            raise

    def _stop(self) -> None:
        child, self._child = self._child, None
        if child:
            child.stop()

    def _exit_report(self, ending: str) -> str:
        words = self._output.last_words()
        return printable(f"{self._name} {ending}" + (f"; its last output:\n{words}" * bool(words)))
