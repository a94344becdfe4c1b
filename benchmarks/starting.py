"""First use, beside release 1.0, by the wall clock.

Each trial has a fresh copy of the code, so nothing is compiled. A hint is a new process that scores
every column, as the terminal does. It is asked with nothing else running, and also ten seconds
into an arena's life: about the time that a person takes to pick an opponent and move once or twice.
The releases take turns, three times each, and the medians are compared.
"""

import asyncio
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

import msgpack
import uvloop

from benchmarks import Row
from benchmarks.load import log_in
from benchmarks.playouts import full_memory
from benchmarks.released import RELEASE_1_0, fresh_copy, serving

_TURNS = 3
_SECONDS_TO_FIRST_HINT = 10
_HINT = """
from dropfour_bots.solver import Solver
from dropfour_protocol import Board
Solver().scores(Board.after([3, 2]))
"""
_LOAD = """
import sys, pathlib
from dropfour_bots.move_tree.memory import read_memory
assert len(read_memory(pathlib.Path(sys.argv[1]))) > 999_000
"""

Variables = dict[str, str]


def measure() -> Iterator[Row]:
    yield _compare("From starting an arena to a bot's first move", _first_move)
    yield _compare("The first hint, in an arena", _hint_in_an_arena)
    yield _compare("The first hint, with no arena", lambda variables: _run(variables, _HINT))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "memory.txt")
        path.write_bytes(full_memory())
        yield _compare("Loading a full memory", lambda variables: _run(variables, _LOAD, str(path)))


def _compare(title: str, trial: Callable[[Variables], float]) -> Row:
    def seconds(commit: str) -> float:
        with fresh_copy(commit) as variables:
            return trial(variables)

    turns = [(seconds("HEAD"), seconds(RELEASE_1_0)) for _ in range(_TURNS)]
    now, before = map(median, zip(*turns, strict=True))
    return Row(title, f"{now / before:.2f} of 1.0's time ({now:.2f} s against {before:.2f})")


def _run(variables: Variables, code: str, *arguments: str) -> float:
    began = time.monotonic()
    command = [sys.executable, "-P", "-c", code, *arguments]
    subprocess.run(command, env=os.environ | variables, check=True)
    return time.monotonic() - began


def _hint_in_an_arena(variables: Variables) -> float:
    due = time.monotonic() + _SECONDS_TO_FIRST_HINT
    with serving(variables, "--house-bots"):
        time.sleep(max(0, due - time.monotonic()))
        return _run(variables, _HINT)


def _first_move(variables: Variables) -> float:
    async def wait_for_a_turn(url: str) -> None:
        socket = await log_in(url, "person", "human")
        challenge = msgpack.packb({"type": "challenge", "opponent": "dumb", "seat": 1})
        await socket.send(challenge)
        while (kind := msgpack.unpackb(await socket.recv())["type"]) != "turn":
            if kind == "error":  # It is not online yet.
                await asyncio.sleep(0.05)
                await socket.send(challenge)
        socket.transport.abort()

    began = time.monotonic()
    with serving(variables, "--house-bots") as (url, _):
        uvloop.run(wait_for_a_turn(url))
        return time.monotonic() - began
