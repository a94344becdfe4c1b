"""Deliberately broken bots, and ways to question a bot, for the tests of outside code."""

import re
import textwrap
import time

import psutil

from dropfour_bots import Result
from dropfour_bots.faults import Forfeit
from dropfour_bots.thinking import make_turn
from dropfour_protocol import Seat, parse_moves
from tests.support import PATIENCE

LONG_CLOCK_MS = 60_000

PRINTS = """
    import os
    def choose(turn):
        print("x" * 99 * 10_000)
        os.write(1, b"move 1\\n" * 5_000)
        os.write(2, b"\\x1b[2J\\xff" * 5_000)
        return turn.board.open_columns[-1]
"""
RETURNS_NUMPY = """
    import numpy
    def choose(turn):
        return numpy.int64(3 if 3 in turn.board.open_columns else turn.board.open_columns[0])
"""
RAISES = """
    def choose(turn):
        return 1 // 0
"""
EXITS = """
    import os
    def choose(turn):
        os._exit(3)
"""
FAILS_ON_IMPORT = """
    import no_such_module
"""
LOOPS = """
    def choose(turn):
        while turn.game != "warm-up": pass
"""
EATS_MEMORY = """
    import time
    def choose(turn):
        hoard = [b"x" * 10_000_000 for _ in range(30)]
        time.sleep(100)
"""
# It leaves a child, an orphan in a session of its own, and itself in C code that holds the GIL.
STARTS_CHILDREN = """
    import ctypes, os, pathlib, subprocess, time
    def choose(turn):
        if turn.game == "warm-up": return 0
        child = subprocess.Popen(["sleep", "200"], start_new_session=True)
        reader, writer = os.pipe()
        if not os.fork():
            os.setsid()
            if not os.fork():
                os.write(writer, b"%d" % os.getpid())
                time.sleep(200)
            os._exit(0)
        orphan = int(os.read(reader, 20))
        pathlib.Path("draft").write_text(f"{os.getpid()} {child.pid} {orphan}")
        os.rename("draft", "pids")
        ctypes.PyDLL(None).sleep(200)
"""


def returning(expression):
    return f"def choose(turn):\n    return {expression}\n"


def write(path, source):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(source).lstrip("\n"), encoding="utf-8")
    return path


def ask(bot, moves="", *, move_ms=LONG_CLOCK_MS, **clock):
    return bot.choose(make_turn(parse_moves(moves), move_ms=move_ms, **clock))


def forfeit(bot, moves="", **clock):
    """Return the cause and the explanation with which the bot gives up."""
    try:
        column = ask(bot, moves, **clock)
    except Forfeit as loss:
        return loss.cause, str(loss)
    raise AssertionError(f"it played {column}")


def end_game(bot):
    bot.game_ended(Result("g", Seat.FIRST, "rival", parse_moves("1212121"), Seat.FIRST, "four"))


def wait_for(condition, seconds=PATIENCE):
    give_up = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < give_up
        time.sleep(0.02)


def processes_in(folder):
    """The processes of a STARTS_CHILDREN bot, once they are all running."""
    wait_for((folder / "pids").exists)
    return [psutil.Process(int(pid)) for pid in (folder / "pids").read_text().split()]


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Log(list):
    """What a bot printed. `whole` also has the marks of its moves."""

    def __init__(self):
        self.whole = []

    def append(self, line):
        self.whole.append(line)
        if not re.fullmatch(r"\[.*move \d+\]", line):
            super().append(line)
