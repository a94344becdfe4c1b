"""A Python, Kaggle or built-in bot in its own process, where python_worker.py is the other end."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import replace

from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.adapters.outside import HINT_SECONDS, OutsideBot
from dropfour_bots.adapters.python_file import Source
from dropfour_bots.adapters.python_worker import Reply
from dropfour_bots.bot import Game, Result, Turn
from dropfour_bots.faults import Forfeit, LoadError
from dropfour_bots.isolation.bot_process import BotProcess, Ended
from dropfour_bots.isolation.limits import Limits
from dropfour_bots.spec import Spec, SpecError
from dropfour_protocol.messages import LADDER_MOVE_MS

_CLOSE_SECONDS = 2
_STACK_SECONDS = 0.1
# Several trial moves must fit in the time to load.
_TRIALS = 8
_MEDDLING = "wrote to a file descriptor that it had not opened"
_LACKS_TIME = (
    "its time budget comes out negative on this clock, so it does not search; "
    "--like-kaggle gives it Kaggle's"
)


class PythonBot(OutsideBot):
    _answer = re.compile(rb"(.*)\n")

    def __init__(
        self, spec: Spec, log: Callable[[str], None], limits: Limits, conditions: Conditions
    ) -> None:
        # Read once, so that a file edited meanwhile never plays under its old version.
        self._source = Source.read(spec)
        self._hears_results = True
        self._introduced = False
        self._needs_steps = False
        self._stacks_due = 0
        self.is_kaggle = spec.kind == "kaggle"
        super().__init__(self._source.name, spec, log, limits, conditions)

    def game_started(self, game: Game) -> None:
        fields = vars(game) | {"board": game.board.moves, "answer": self._needs_steps}
        if self._needs_steps:
            self._show_steps(fields)
            return
        # No reply is due: the clock is running, so a failure here shows in the first move.
        with self._busy:
            if self._child:
                _send(self._child, "game_started", fields)

    def kaggle_objections(self) -> list[str]:
        """What Kaggle would refuse in this agent, as far as its moves have shown."""
        with self._awake(), suppress(TimeoutError, Ended):
            if child := self._child:
                return self._call(child, "objections", {}, _CLOSE_SECONDS).text.splitlines()
        return []

    def kaggle_function(self) -> str:
        """The name of the agent's function that plays."""
        with self._awake(), suppress(TimeoutError, Ended):
            if child := self._child:
                return self._call(child, "function", {}, _CLOSE_SECONDS).text
        raise SpecError(f"{self.name} stopped just after it had loaded")

    def _show_steps(self, fields: dict[str, Any]) -> None:
        with self._awake():
            if (child := self._child) is None:
                return
            try:
                self._call(child, "game_started", fields, self._limits.start_seconds)
            except Ended as ending:
                self._why_down = self._exit_report("crashed", ending)
            except TimeoutError:
                # Otherwise every game of a tournament would wait this long.
                self._needs_steps = self.warms_up = False
                self._why_down = self._overrun(child, "timeout", "never answered in the opening")

    def _load(self, child: BotProcess, seconds: float) -> None:
        self._stacks_due = 0
        fields = {"seed": self._conditions.seed, "rules": str(self._conditions.rules)}
        _send(child, "load", vars(self._source) | fields)
        reply = self._await_untimed(child, seconds, "load")
        if reply.fault:
            raise LoadError(reply.fault)
        self.learns = reply.learns
        if reply.text and not self._introduced:
            self._output.note(reply.text)
        if self.warms_up:
            try:
                self._warm_up(child, seconds)
            except (TimeoutError, Ended) as cause:
                self._give_up_warming(cause)
        self._introduced = True

    def _warm_up(self, child: BotProcess, seconds: float) -> None:
        advised = self._conditions.advised and not self._introduced
        longest_ms = min(LADDER_MOVE_MS, round(seconds * 1000 / _TRIALS))
        fields = vars(self._conditions) | {"advised": advised, "longest_ms": longest_ms}
        del fields["rules"]  # It was told them on loading.
        _send(child, "warm_up", fields)
        reply = self._await_untimed(child, seconds, "make its untimed first move")
        if not reply.findings:
            raise Ended("failed to load a second time")
        if reply.findings.was_ready:
            self._stop()
            self.warms_up = False
        # Any other bot could claim this, and think about each opening off the clock.
        if self.is_kaggle:
            self._needs_steps = reply.findings.needs_steps
            self.advice = self.advice or _LACKS_TIME * reply.findings.lacks_time

    def _ask(self, child: BotProcess, turn: Turn, seconds: float) -> int:
        fields = {
            "game": turn.game,
            "board": turn.board.moves,
            "time_ms": turn.time_ms,
            "move_ms": turn.move_ms,
            "bank_ms": turn.bank_ms,
            "seed": turn.seed,
        }
        _send(child, "choose", fields)
        reply = self._receive(child, seconds)
        if reply.fault:
            raise Forfeit(reply.fault.at(turn.board))
        if reply.column not in turn.board.open_columns:
            raise Ended(_MEDDLING)
        turn.reported = reply.thought
        # We see what only one process reads, and not what its threads sleep by.
        self.watches_clock = reply.watched or child.stopwatch.has_helpers
        return reply.column

    def _conclude(self, child: BotProcess, result: Result) -> bool:
        if not self._hears_results:
            return not self.is_kaggle  # A new process is a fresh namespace too.
        seconds = self._limits.start_seconds
        fields = vars(result) | {"board": result.board.moves}
        try:
            fault = self._call(child, "game_ended", fields, seconds).fault
        except TimeoutError:
            # Otherwise every game of a tournament would wait this long.
            self._hears_results = False
            late = self._overrun(child, "timeout", f"took over {seconds:g} s between games")
            self._output.note(replace(late, limit="start_seconds").describe())
            self._output.note(f"{self.name} is restarted, and told no more results")
            return False
        if fault:
            self._output.write(f"{fault.describe()}\n".encode(), is_ours=True)
        return not (fault and self.is_kaggle)

    def _dismiss(self, child: BotProcess) -> None:
        self._call(child, "close", {}, _CLOSE_SECONDS)

    def _why_late(self, child: BotProcess) -> str:
        child.stopwatch.start()
        child.ask_for_stack()
        self._stacks_due = 0
        with suppress(TimeoutError, Ended):
            if stack := self._receive(child, _STACK_SECONDS).stack:
                return f"It was here:\n{stack}"
        return ""

    def _await_untimed(self, child: BotProcess, seconds: float, task: str) -> Reply:
        """After a few seconds, say what is being waited for, and where the bot is."""
        hint_at, place = child.stopwatch.look() / 1000 + HINT_SECONDS, ""
        if hint_at + _STACK_SECONDS < seconds:
            with suppress(TimeoutError):
                return self._receive(child, hint_at)
            child.ask_for_stack()
            try:
                if (reply := self._receive(child, hint_at + _STACK_SECONDS)).stack is None:
                    self._stacks_due += 1
                    return reply
                place = f"; it is at {reply.text}" if reply.text else ""
            except TimeoutError:
                self._stacks_due += 1  # Compiled code answers only once it has returned.
            self._announce(f"Waiting up to {seconds:g} s for {self.name} to {task}{place}")
        return self._receive(child, seconds)

    def _call(self, child: BotProcess, call: str, fields: dict[str, Any], seconds: float) -> Reply:
        child.stopwatch.start()
        _send(child, call, fields)
        return self._receive(child, seconds)

    def _receive(self, child: BotProcess, seconds: float) -> Reply:
        """The author's code shares the worker's process, so a reply may hold anything."""
        try:
            reply = msgspec.convert(json.loads(child.receive_within(seconds)), Reply)
        except (ValueError, RecursionError, msgspec.ValidationError):
            raise Ended(_MEDDLING) from None
        if reply.stack is not None and self._stacks_due:
            self._stacks_due -= 1
            return self._receive(child, seconds)
        if fault := reply.fault:
            reply.fault = self._tidy(replace(fault, limit="", position=None, needed_ms=0, cure=""))
        return reply


def _send(child: BotProcess, call: str, fields: dict[str, Any]) -> None:
    child.send(json.dumps([call, fields]).encode())
