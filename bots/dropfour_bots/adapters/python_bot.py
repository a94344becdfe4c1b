"""A Python file or a Kaggle agent, seen from the runner. host.py is the other end."""

import json
import os
import re
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from dropfour_bots.adapters.outside import OutsideBot
from dropfour_bots.bot import Forfeit, Game, Result, Turn
from dropfour_bots.faults import LoadError
from dropfour_bots.isolation.bot_process import BotProcess, Ended
from dropfour_bots.isolation.limits import START_VARIABLE, Limits
from dropfour_bots.spec import Spec
from dropfour_bots.submissions.sources import bot_file, read_source
from dropfour_protocol.safety import printable

_CLOSE_SECONDS = 2
_STACK_SECONDS = 0.1


class PythonBot(OutsideBot):
    _answer = re.compile(rb"(.*)\n")

    def __init__(
        self, spec: Spec, *, folder: Path, log: Callable[[str], None], limits: Limits
    ) -> None:
        path = bot_file(spec)
        # Read once, so that a file edited meanwhile never plays under its old version.
        self._recipe = {
            "kind": spec.kind,
            "path": str(path),
            "written": spec.target,
            "source": read_source(path),
            "options": dict(spec.options),
        }
        self._process_id = 0
        self._hears_results = True
        self._introduced = False
        super().__init__(path.name, None, folder=folder, log=log, limits=limits)

    def game_started(self, game: Game) -> None:
        # No reply is due: the clock is running, so a failure here shows in the first move.
        with self._busy:
            if self._child:
                _send(self._child, "game_started", vars(game) | {"board": game.board.moves})

    def _load(self, child: BotProcess, deadline: float) -> None:
        self._process_id = 0
        _send(child, "load", self._recipe)
        self._process_id = _receive(child, deadline)["process"]
        reply = _receive(child, deadline)
        if "failure" in reply:
            raise LoadError(printable(reply["failure"]))
        self.learns = reply["learns"]
        if reply["remark"] and not self._introduced:
            self._output.note(reply["remark"])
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
        reply = _receive(child, deadline)
        if "failure" in reply:
            raise Forfeit(reply["cause"], printable(reply["failure"]))
        turn.work = reply["work"]
        return int(reply["column"])

    def _conclude(self, child: BotProcess, result: Result) -> bool:
        if not self._hears_results:
            return self._recipe["kind"] != "kaggle"  # A new process is a fresh namespace too.
        seconds = self._limits.start_seconds
        _send(child, "game_ended", vars(result) | {"board": result.board.moves})
        try:
            reply = _receive(child, time.monotonic() + seconds)
        except TimeoutError:
            # Otherwise every game of a tournament would wait this long.
            self._hears_results = False
            self._output.note(
                f"{self._name} took over {seconds:g} s between games, which {START_VARIABLE} sets, "
                f"so it is restarted and told no more results{self._why_late(child)}"
            )
            return False
        if "failure" in reply:
            self._output.write(reply["failure"].encode(errors="replace") + b"\n")
        return "failure" not in reply or self._recipe["kind"] != "kaggle"

    def _dismiss(self, child: BotProcess) -> None:
        _send(child, "close", {})
        child.receive(time.monotonic() + _CLOSE_SECONDS)

    def _why_late(self, child: BotProcess) -> str:
        with suppress(OSError, Ended):
            if self._process_id:
                os.kill(self._process_id, signal.SIGUSR1)
                if stack := _receive(child, time.monotonic() + _STACK_SECONDS).get("stack"):
                    return f"; it was here:\n{printable(stack)}"
        return ""


def _send(child: BotProcess, call: str, fields: dict[str, Any]) -> None:
    child.send(json.dumps([call, fields]).encode())


def _receive(child: BotProcess, deadline: float) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(reply := json.loads(child.receive(deadline)), dict):
            return reply
    raise Ended("wrote to a file descriptor that it had not opened")
