"""Inside a Python bot's process: requests from hosted.py, as lines of JSON, become calls."""

import faulthandler
import io
import json
import os
import random
import signal
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from types import FrameType
from typing import Any

from dropfour_bots.adapters.kaggle import KaggleBot
from dropfour_bots.adapters.python_file import build_bot
from dropfour_bots.bot import Forfeit, Game, Result, Turn
from dropfour_bots.faults import (
    authors_frames,
    authors_traceback,
    legal_column,
    position,
)
from dropfour_bots.spec import Spec
from dropfour_protocol import Board, DropfourError
from dropfour_protocol.board import SEATS

_LONGEST_TEXT = 4000


class _RandomSeeder:
    """Seeds the `random` module for each turn, unless the bot's author has ever seeded it."""

    def __init__(self) -> None:
        self._seed = random.seed
        self._is_authors = False
        vars(random)["seed"] = self._authors_seed

    def prepare(self, turn: Turn) -> None:
        if not self._is_authors:
            self._seed(f"random {turn.seed}")  # Not the same stream as `turn.rng`.

    def _authors_seed(self, *arguments: Any, **options: Any) -> None:
        self._is_authors = True
        self._seed(*arguments, **options)


class _Worker:
    def __init__(self, answers: int) -> None:
        self._answers = answers
        self._process_id = os.getpid()
        self._bad_start = ""
        self._seeder = _RandomSeeder()

    def load(
        self, kind: str, path: str, written: str, source: str, options: dict[str, str]
    ) -> None:
        self._name = Path(path).name
        signal.signal(signal.SIGUSR1, self._show_stack)
        self._reply(process=self._process_id)
        try:
            self._bot = build_bot(Spec(kind, path, options), source, written)
            remark = self._bot.remark if isinstance(self._bot, KaggleBot) else ""
            self._reply(learns=bool(self._bot.learns), remark=remark)
        except DropfourError as error:
            self._reply(failure=str(error))

    def game_started(self, board: list[int], seat: int, **fields: Any) -> None:
        try:
            self._bot.game_started(Game(board=Board.after(board), seat=SEATS[seat], **fields))
        except BaseException as error:
            self._bad_start = f"{self._name} crashed in game_started:\n{authors_traceback(error)}"

    def choose(self, board: list[int], **fields: Any) -> None:
        asked = Board.after(board)
        turn = Turn(board=asked, **fields)
        self._seeder.prepare(turn)
        try:
            if self._bad_start:
                raise Forfeit("crashed", self._bad_start)
            column = legal_column(self._name, self._bot.choose(turn), asked)
        except Forfeit as forfeit:
            self._reply(cause=forfeit.cause, failure=str(forfeit))
        except BaseException as error:
            failure = f"{self._name} crashed {position(asked)}:\n{authors_traceback(error)}"
            self._reply(cause="crashed", failure=failure)
        else:
            self._reply(column=column, work=_whole_number(turn.work))

    def game_ended(self, board: list[int], seat: int, winner: int | None, **fields: Any) -> None:
        self._bad_start = ""
        won_by = None if winner is None else SEATS[winner]
        try:
            self._bot.game_ended(
                Result(board=Board.after(board), seat=SEATS[seat], winner=won_by, **fields)
            )
        except BaseException as error:
            self._reply(failure=f"{self._name} crashed between games:\n{authors_traceback(error)}")
        else:
            self._reply()

    def close(self) -> None:
        try:
            self._bot.close()
        except BaseException as error:
            print(f"{self._name} crashed in close:\n{authors_traceback(error)}", file=sys.stderr)

    def _show_stack(self, number: int, frame: FrameType | None) -> None:
        self._reply(stack="".join(authors_frames(traceback.extract_stack(frame)).format()).rstrip())

    def _reply(self, **fields: object) -> None:
        if os.getpid() != self._process_id:
            os._exit(0)  # The bot forked, and both halves came back.
        line = json.dumps({name: _shortened(value) for name, value in fields.items()})
        os.write(self._answers, line.encode() + b"\n")


def serve(requests: int, answers: int) -> None:
    sys.stdout, sys.stderr = _unbuffered(1), _unbuffered(2)
    faulthandler.enable()
    sys.breakpointhook = _no_debugger
    host = _Worker(answers)
    with os.fdopen(requests, "rb") as lines:
        for line in lines:
            call, fields = json.loads(line)
            getattr(host, call)(**fields)
            if call == "close":
                return


def _unbuffered(descriptor: int) -> io.TextIOWrapper:
    raw = io.FileIO(descriptor, "w", closefd=False)
    return io.TextIOWrapper(raw, encoding="utf-8", errors="backslashreplace", write_through=True)


def _no_debugger(*arguments: object, **options: object) -> None:
    print("breakpoint() is skipped here; it works in `dropfour think --debug`", file=sys.stderr)


def _whole_number(work: Any) -> int | None:
    with suppress(TypeError, ValueError, OverflowError):
        return int(work)
    return None


def _shortened(value: object) -> object:
    if not isinstance(value, str) or len(value) <= _LONGEST_TEXT:
        return value
    return f"{value[: _LONGEST_TEXT // 2]}\n...\n{value[-_LONGEST_TEXT // 2 :]}"
