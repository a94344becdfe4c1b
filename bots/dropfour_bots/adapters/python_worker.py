"""Inside a Python bot's process: requests from python_bot.py, as lines of JSON, become calls."""

import faulthandler
import io
import json
import os
import sys
import traceback
from pathlib import Path
from types import FrameType
from typing import Any

import msgspec

from dropfour_bots.adapters.clock_watch import ClockWatch
from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.adapters.kaggle import KaggleBot
from dropfour_bots.adapters.python_file import Source, build_bot
from dropfour_bots.adapters.seeding import RandomSeeder
from dropfour_bots.adapters.warm_up import Findings, warm_up
from dropfour_bots.bot import Game, Result, Turn
from dropfour_bots.built_in import build_built_in
from dropfour_bots.faults import Fault, Forfeit, authors_frames, legal_column, shortened
from dropfour_bots.isolation.stack_request import on_request_for_stack
from dropfour_bots.isolation.withheld import refuse_imports
from dropfour_bots.registry import BUILT_IN
from dropfour_bots.spec import Spec
from dropfour_bots.thinking import to_send
from dropfour_protocol import Board, DropfourError, Rules
from dropfour_protocol.board import SEATS


class Reply(msgspec.Struct, omit_defaults=True):
    """A Python bot's answer to one request.

    `text` is a remark on loading, an answer about an agent, or the line of a `stack`. `watched`
    says whether the bot thought by the wall clock.
    """

    column: int = -1
    thought: dict[str, Any] | None = None
    learns: bool = False
    watched: bool = False
    text: str = ""
    stack: str | None = None
    fault: Fault | None = None
    findings: Findings | None = None


class _Worker:
    def __init__(self, answers: int) -> None:
        self._answers = answers
        self._process_id = os.getpid()
        self._bad_start: Fault | None = None
        self._seeder = RandomSeeder()
        on_request_for_stack(self._show_stack)

    def load(self, seed: str | None, rules: str, **fields: Any) -> None:
        self._rules = Rules.parse(rules)
        self._source = source = Source(**fields)
        self._load_seed = seed
        self._seed_loading()
        self._clock_watch = ClockWatch(source.text)
        try:
            if source.kind in BUILT_IN:
                self._bot = build_built_in(Spec(source.kind, options=source.options), self._rules)
            else:
                self._bot = build_bot(source)
            remark = self._bot.remark if isinstance(self._bot, KaggleBot) else ""
            self._reply(Reply(learns=bool(self._bot.learns), text=remark))
        except DropfourError as error:
            self._reply(Reply(fault=Fault.of(error)))

    def warm_up(self, longest_ms: int, **fields: Any) -> None:
        try:
            findings = warm_up(
                self._bot, Conditions(rules=self._rules, **fields), longest_ms, self._seeder
            )
        except BaseException:  # An agent's file may fail to run a second time.
            findings = None
        self._reply(Reply(findings=findings))

    def game_started(self, board: list[int], seat: int, answer: bool, **fields: Any) -> None:
        if answer:
            self._seeder.seed(board)
        elif fields["seed"] is not None:
            self._seeder.seed(f"start {fields['seed']}")
        try:
            self._bot.game_started(
                Game(board=Board.after(board, self._rules), seat=SEATS[seat], **fields)
            )
        except BaseException as error:
            self._bad_start = self._crash(error, " in game_started")
        if answer:
            self._reply(Reply())

    def choose(self, board: list[int], **fields: Any) -> None:
        asked = Board.after(board, self._rules)
        turn = Turn(board=asked, **fields)
        self._seeder.seed(turn.seed)
        self._clock_watch.was_watched()
        try:
            if self._bad_start:
                raise Forfeit(self._bad_start)
            column = legal_column(self._source.name, self._bot.choose(turn), asked)
        except Forfeit as forfeit:
            self._reply(Reply(fault=forfeit.fault))
        except BaseException as error:
            self._reply(Reply(fault=self._crash(error)))
        else:
            watched = self._clock_watch.was_watched() or self._source.kind in BUILT_IN
            self._reply(Reply(column, to_send(turn), watched=watched))

    def game_ended(self, board: list[int], seat: int, winner: int | None, **fields: Any) -> None:
        self._bad_start = None
        if isinstance(self._bot, KaggleBot):
            self._seed_loading()
        won_by = None if winner is None else SEATS[winner]
        try:
            self._bot.game_ended(
                Result(
                    board=Board.after(board, self._rules), seat=SEATS[seat], winner=won_by, **fields
                )
            )
        except BaseException as error:
            self._reply(Reply(fault=self._crash(error, " between games")))
        else:
            self._reply(Reply())

    def objections(self) -> None:
        assert isinstance(self._bot, KaggleBot)
        self._reply(Reply(text="\n".join(self._bot.objections)))

    def function(self) -> None:
        assert isinstance(self._bot, KaggleBot)
        self._reply(Reply(text=self._bot.function))

    def close(self) -> None:
        try:
            self._bot.close()
        except BaseException as error:
            print(self._crash(error, " in close").describe(), file=sys.stderr)

    def _seed_loading(self) -> None:
        if self._load_seed is not None:
            self._seeder.seed(self._load_seed)

    def _crash(self, error: BaseException, when: str = "") -> Fault:
        return self._source.fault("crashed", f"crashed{when}", error)

    def _show_stack(self, frame: FrameType | None) -> None:
        stack = authors_frames(traceback.extract_stack(frame))
        folder = os.path.dirname(self._source.path)  # noqa: PTH120
        own = [one for one in stack if folder and one.filename.startswith(folder)]
        place = f"{Path(own[-1].filename).name}, line {own[-1].lineno}" if own else ""
        self._reply(Reply(text=place, stack=shortened("".join(stack.format()).rstrip())))

    def _reply(self, reply: Reply) -> None:
        if os.getpid() != self._process_id:
            os._exit(0)  # The bot forked, and both halves came back.
        # Unlike msgspec, json takes text that is not valid Unicode.
        os.write(self._answers, json.dumps(msgspec.to_builtins(reply)).encode() + b"\n")


def serve(requests: int, answers: int) -> None:
    sys.stdout, sys.stderr = _unbuffered(1), _unbuffered(2)
    faulthandler.enable()
    sys.breakpointhook = _no_debugger
    refuse_imports()
    worker = _Worker(answers)
    with os.fdopen(requests, "rb") as lines:
        for line in lines:
            call, fields = json.loads(line)
            getattr(worker, call)(**fields)
            if call == "close":
                return


def _unbuffered(descriptor: int) -> io.TextIOWrapper:
    raw = io.FileIO(descriptor, "w", closefd=False)
    return io.TextIOWrapper(raw, encoding="utf-8", errors="backslashreplace", write_through=True)


def _no_debugger(*arguments: object, **options: object) -> None:
    print("breakpoint() is skipped here; it works in `dropfour think --debug`", file=sys.stderr)
