"""First use, by the wall clock.

Each trial has a fresh copy of the code, so nothing is compiled. A hint is timed from the key to the
answer on a real terminal, in `dropfour play --vs dumb`: once as soon as the game appears, and once
ten seconds into it, which is a person's second or third move.
Each figure is the median of three trials.
"""

import asyncio
import compileall
import os
import re
import select
import shutil
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

import msgpack
import uvloop

from benchmarks import Row
from benchmarks.load import log_in
from benchmarks.playouts import full_memory

_TRIALS = 3
_DROPFOUR = (sys.executable, "-P", "-m", "dropfour_client")
_FOLDERS = ("protocol", "server", "bots", "client")
_LOAD = """
import sys, pathlib
from dropfour_bots.move_tree.memory import read_memory
assert len(read_memory(pathlib.Path(sys.argv[1]))) > 999_000
"""

Variables = dict[str, str]


def measure() -> Iterator[Row]:
    yield _median("From starting an arena to a bot's first move", _first_move)
    yield _median("The first hint, at once", partial(_first_hint, 0))
    yield _median("The first hint, 10 s into the game", partial(_first_hint, 10))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "memory.txt")
        path.write_bytes(full_memory())
        yield _median("Loading a full memory", partial(_loading, path))


def _median(title: str, trial: Callable[[Variables], float]) -> Row:
    def seconds() -> float:
        with _fresh_copy() as variables:
            return trial(variables)

    return Row(title, f"{median(seconds() for _ in range(_TRIALS)):.2f} s")


@contextmanager
def _fresh_copy() -> Iterator[Variables]:
    """The variables under which this Python imports a copy of the code, as pip would leave it."""
    root, compiled = Path(__file__).parent.parent, shutil.ignore_patterns("__pycache__")
    with tempfile.TemporaryDirectory() as scratch:
        copies = [
            shutil.copytree(root / one, f"{scratch}/{one}", ignore=compiled) for one in _FOLDERS
        ]
        compileall.compile_dir(scratch, quiet=1)
        yield {"PYTHONPATH": os.pathsep.join(copies)}


@contextmanager
def _serving(variables: Variables) -> Iterator[str]:
    """The address of a server with the house bots, and a data folder of its own."""
    with tempfile.TemporaryDirectory() as home:
        command = [*_DROPFOUR, "serve", "--port=0", "--house-bots"]
        environment = os.environ | variables | {"DROPFOUR_HOME": home}
        log = Path(home, "log")
        with (
            log.open("w") as file,
            subprocess.Popen(command, env=environment, stderr=file) as server,
        ):
            try:
                while not (url := re.search(r"ws://\S+(?=\s)", log.read_text())):
                    assert server.poll() is None, log.read_text()
                    time.sleep(0.01)
                yield url[0]
            finally:
                server.terminate()


def _loading(memory: Path, variables: Variables) -> float:
    began = time.monotonic()
    command = [sys.executable, "-P", "-c", _LOAD, str(memory)]
    subprocess.run(command, env=os.environ | variables, check=True)
    return time.monotonic() - began


def _first_hint(thinking_seconds: float, variables: Variables) -> float:
    def wait_for(text: bytes) -> None:
        shown = b""
        while text not in shown:
            shown += os.read(terminal, 1 << 16)

    terminal, far_end = os.openpty()
    termios.tcsetwinsize(terminal, (30, 100))
    command = [*_DROPFOUR, "play", "--vs=dumb", "--name=person"]
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), far_end)
    with tempfile.TemporaryDirectory() as home, os.fdopen(terminal, "wb", 0) as keys:
        environment = os.environ | variables | {"DROPFOUR_HOME": home, "TERM": "xterm-256color"}
        with subprocess.Popen(command, env=environment, **streams) as game:
            os.close(far_end)
            wait_for(b"Your move")
            due = time.monotonic() + thinking_seconds
            while (left := due - time.monotonic()) > 0:
                if select.select([terminal], [], [], left)[0]:
                    os.read(terminal, 1 << 16)
            keys.write(b"h")
            wait_for(b"Best is")
            seconds = time.monotonic() - due
            game.kill()
    return seconds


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
    with _serving(variables) as url:
        uvloop.run(wait_for_a_turn(url))
        return time.monotonic() - began
