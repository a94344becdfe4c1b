"""A Python file or a Kaggle agent, seen from the runner. python_worker.py is the other end."""

import json
import re
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import replace

from dropfour_bots.adapters.outside import OutsideBot
from dropfour_bots.adapters.python_file import Source
from dropfour_bots.adapters.python_worker import Reply
from dropfour_bots.bot import Game, Result, Turn
from dropfour_bots.faults import Forfeit, LoadError
from dropfour_bots.isolation.bot_process import BotProcess, Ended
from dropfour_bots.isolation.limits import Limits
from dropfour_bots.spec import Spec

_CLOSE_SECONDS = 2
_STACK_SECONDS = 0.1
_MEDDLING = "wrote to a file descriptor that it had not opened"


class PythonBot(OutsideBot):
    _answer = re.compile(rb"(.*)\n")

    def __init__(self, spec: Spec, log: Callable[[str], None], limits: Limits) -> None:
        # Read once, so that a file edited meanwhile never plays under its old version.
        self._source = Source.read(spec)
        self._hears_results = True
        self._introduced = False
        super().__init__(self._source.name, spec, log, limits)

    def game_started(self, game: Game) -> None:
        # No reply is due: the clock is running, so a failure here shows in the first move.
        with self._busy:
            if self._child:
                _send(self._child, "game_started", vars(game) | {"board": game.board.moves})

    def _load(self, child: BotProcess, deadline: float) -> None:
        _send(child, "load", vars(self._source))
        reply = self._receive(child, deadline)
        if reply.fault:
            raise LoadError(reply.fault)
        self.learns = reply.learns
        if reply.text and not self._introduced:
            self._output.note(reply.text)
        self._introduced = True

    def _ask(self, child: BotProcess, turn: Turn, deadline: float) -> int:
        fields = {
            "game": turn.game,
            "board": turn.board.moves,
            "time_ms": turn.time_ms,
            "move_ms": turn.move_ms,
            "bank_ms": turn.bank_ms,
            "seed": turn.seed,
        }
        _send(child, "choose", fields)
        reply = self._receive(child, deadline)
        if reply.fault:
            raise Forfeit(reply.fault.at(turn.board))
        if reply.column not in turn.board.open_columns:
            raise Ended(_MEDDLING)
        turn.work = reply.work
        return reply.column

    def _conclude(self, child: BotProcess, result: Result) -> bool:
        is_kaggle = self._spec.kind == "kaggle"
        if not self._hears_results:
            return not is_kaggle  # A new process is a fresh namespace too.
        seconds = self._limits.start_seconds
        _send(child, "game_ended", vars(result) | {"board": result.board.moves})
        try:
            fault = self._receive(child, time.monotonic() + seconds).fault
        except TimeoutError:
            # Otherwise every game of a tournament would wait this long.
            self._hears_results = False
            late = self._overrun(child, "timeout", f"took over {seconds:g} s between games")
            self._output.note(replace(late, limit="start_seconds").describe())
            self._output.note(f"{self._name} is restarted, and told no more results")
            return False
        if fault:
            self._output.write(f"{fault.describe()}\n".encode())
        return not (fault and is_kaggle)

    def _dismiss(self, child: BotProcess) -> None:
        _send(child, "close", {})
        child.receive(time.monotonic() + _CLOSE_SECONDS)

    def _why_late(self, child: BotProcess) -> str:
        child.ask_for_stack()
        with suppress(TimeoutError, Ended):
            if stack := self._receive(child, time.monotonic() + _STACK_SECONDS).text:
                return f"It was here:\n{stack}"
        return ""

    def _receive(self, child: BotProcess, deadline: float) -> Reply:
        """The author's code shares the worker's process, so a reply may hold anything."""
        try:
            reply = msgspec.convert(json.loads(child.receive(deadline)), Reply)
        except (ValueError, RecursionError, msgspec.ValidationError):
            raise Ended(_MEDDLING) from None
        if fault := reply.fault:
            reply.fault = self._tidy(replace(fault, limit="", position=None))
        return reply


def _send(child: BotProcess, call: str, fields: dict[str, Any]) -> None:
    child.send(json.dumps([call, fields]).encode())
