"""The life of an outside bot's process: started off the clock, killed when it fails, replaced."""

import re
import threading
from abc import abstractmethod
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from msgspec.structs import replace

from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.adapters.timed import TimedBot
from dropfour_bots.bot import Result, Turn
from dropfour_bots.faults import Fault, Forfeit, Kind, LoadError
from dropfour_bots.isolation.bot_process import BotProcess, Ended
from dropfour_bots.isolation.confinement import is_enforced
from dropfour_bots.isolation.fork_server import FORK_SERVER
from dropfour_bots.isolation.limits import Limits
from dropfour_bots.isolation.output import Output
from dropfour_bots.isolation.spare_copy import spare_copy
from dropfour_bots.spec import Spec

# The referee rules on time. We wait a little longer than it does, and then take the process back.
_OVERRUN_MS = 250
HINT_SECONDS = 3


class OutsideBot(TimedBot):
    """A bot that runs in a process of its own.

    `choose` returns a legal column or raises Forfeit. Waits are by the process's stopwatch. `close`
    may come from another thread, and cuts short whatever the bot is doing. `say` tells the user of
    a long wait, which otherwise goes only to the log.
    """

    say: Callable[[str], None] | None = None

    load_ms = 0.0

    _answer: re.Pattern[bytes]
    _command: list[str] | None = None

    def __init__(
        self,
        name: str,
        spec: Spec,
        log: Callable[[str], None],
        limits: Limits,
        conditions: Conditions,
    ) -> None:
        assert spec.folder or not limits.as_other_user, "the user is given the working folder"
        self._conditions = conditions
        self.warms_up = conditions.warms_up
        self.name = name
        self._patience_ms = conditions.patience_ms
        self._spec = spec
        self._limits = limits
        self._output = Output(name, log, copied_to=spec.folder)
        self._busy = threading.Lock()
        self._closed = False
        self._child: BotProcess | None = None
        self._why_down = Fault("crashed", f"{name} is not running")
        self._held = ExitStack()
        self._restore_files: Callable[[], None] | None = None

    @abstractmethod
    def _load(self, child: BotProcess, seconds: float) -> None:
        """Wait until the bot can play, or raise LoadError. It may `_give_up_warming`."""

    @abstractmethod
    def _ask(self, child: BotProcess, turn: Turn, seconds: float) -> int:
        """Return a legal column, or raise Forfeit."""

    @abstractmethod
    def _conclude(self, child: BotProcess, result: Result) -> bool:
        """Finish a game, and say whether this process can play the next."""

    @abstractmethod
    def _dismiss(self, child: BotProcess) -> None:
        """Give the bot a moment to end by itself."""

    @abstractmethod
    def _why_late(self, child: BotProcess) -> str:
        """The detail for a bot that has not answered."""

    def _prepare(self) -> None:
        """Do what must come before its first process, or raise LoadError."""

    def _interrupt(self) -> None:
        if child := self._child:
            child.interrupt()

    def start(self) -> None:
        with self._awake():
            if not self._closed:
                self._held.enter_context(FORK_SERVER.in_use())
                self._prepare()
                self._start()

    def choose(self, turn: Turn) -> int:
        allowed_ms = turn.move_ms + turn.bank_ms
        with self._awake():
            self.used_ms = self.real_ms = 0.0
            if (child := self._child) is None:
                raise Forfeit(replace(self._why_down, kind="crashed"))
            try:
                return self._timed(child, turn, allowed_ms)
            except TimeoutError:
                fault = self._overrun(child, "timeout", f"gave no answer in {allowed_ms:,} ms")
            except Ended as ending:
                fault = self._exit_report("crashed", ending)
            except KeyboardInterrupt:
                self._stop()
                raise
            self._why_down = fault.at(turn.board)
            raise Forfeit(self._why_down)

    def divert_prints(self, prints: Callable[[str], None]) -> None:
        """From now on, the log has only our own words about the bot."""
        self._output.prints = prints

    def game_ended(self, result: Result) -> None:
        with self._awake():
            self._output.heading = ""
            try:
                if self._child and not self._conclude(self._child, result):
                    self._stop()
            except Ended as ending:
                self._stop()
                if not self._closed:
                    self._output.note(f"{self.name} {ending} after its last move")
            self._output.next_game()
            if self._child is None and not self._closed:
                try:
                    self._start()
                except LoadError as error:
                    # The next game is lost with this explanation, and then we try again.
                    self._why_down = error.fault

    def close(self) -> None:
        self._closed = True
        interrupted = False
        while not self._busy.acquire(timeout=0.02):
            self._interrupt()
            interrupted = True
        try:
            if self._child and not interrupted:
                self._child.resume()
                with suppress(TimeoutError, Ended):
                    self._dismiss(self._child)
        finally:
            self._stop()
            self._why_down = Fault("crashed", f"{self.name} has been closed")
            self._held.close()
            self._busy.release()

    @contextmanager
    def _awake(self) -> Iterator[None]:
        """Outside this block, what a bot left running takes no time from those that it plays."""
        with self._busy:
            if self._child:
                self._child.resume()
            try:
                yield
            finally:
                if self._child and self._limits.shares_cores:
                    self._child.pause()

    def _timed(self, child: BotProcess, turn: Turn, allowed_ms: int) -> int:
        game = f"game {turn.game}, " * self._conditions.names_games
        self._output.heading = f"[{game}move {len(turn.board.moves) + 1}]"
        stopwatch = child.stopwatch
        stopwatch.start()
        try:
            return self._ask(child, turn, (allowed_ms + _OVERRUN_MS + self._patience_ms) / 1000)
        finally:
            self.used_ms, self.real_ms = stopwatch.look(), stopwatch.real_ms
            if self.used_ms > allowed_ms + _OVERRUN_MS:
                self._patience_ms = 0

    def _announce(self, text: str) -> None:
        (self.say or self._output.note)(self._output.tidy(text))

    def _start(self) -> None:
        self._launch()
        if self._child is None and not self._closed:
            self._launch()

    def _give_up_warming(self, cause: TimeoutError | Ended) -> None:
        """It did start, so this is a fault in its play, and is for its games to show."""
        self._stop()
        self.warms_up, self._patience_ms = False, 0
        if not self._closed:
            how = str(cause) or "never answered"
            self._output.note(f"Asked for a trial move, {self.name} {how}")
        self._output.next_game()

    def _launch(self) -> None:
        seconds = self._limits.start_seconds
        try:
            if self._restore_files is None and self._spec.folder and is_enforced(self._limits):
                self._restore_files = self._held.enter_context(spare_copy(self._spec.folder))
            self._child = child = BotProcess(
                self._command,
                answer=self._answer,
                folder=self._spec.working_folder,
                output=self._output,
                limits=self._limits,
            )
        except OSError as error:
            raise LoadError(Fault("cannot_load", f"cannot start {self.name}: {error}")) from error
        try:
            child.stopwatch.start()
            self._load(child, seconds)
            self.load_ms += child.stopwatch.look()
        except TimeoutError:
            fault = self._overrun(child, "cannot_load", f"was not ready in {seconds:g} s")
            raise LoadError(replace(fault, limit="start_seconds")) from None
        except Ended as ending:
            raise LoadError(self._exit_report("cannot_load", ending)) from None
        except BaseException:
            self._stop()
            raise

    def _stop(self) -> None:
        child, self._child = self._child, None
        if child:
            child.stop()

    def _overrun(self, child: BotProcess, kind: Kind, what_happened: str) -> Fault:
        """Stop a bot that has not answered."""
        fault = Fault(kind, f"{self.name} {what_happened}", self._why_late(child))
        self._stop()
        return self._tidy(fault)

    def _exit_report(self, kind: Kind, ending: Ended) -> Fault:
        """Clear up after a bot whose process has gone."""
        self._stop()
        if ending.limit == "disk_mb" and self._restore_files:
            with suppress(OSError):
                self._restore_files()  # Or it would lose every later game too.
        when = " failed to start: it" if kind == "cannot_load" else ""
        words = self._output.last_words()
        detail = f"Its last output:\n{words}" if words else ""
        return self._tidy(Fault(kind, f"{self.name}{when} {ending}", detail, limit=ending.limit))

    def _tidy(self, fault: Fault) -> Fault:
        tidy = self._output.tidy
        summary = " ".join(tidy(fault.summary).split("\n"))
        if self._output.was_denied_solver and "--allow-solver" not in summary:
            summary += "; it was denied Dropfour's solver, which --allow-solver would allow"
        return replace(fault, summary=summary, detail=tidy(fault.detail), file=tidy(fault.file))
