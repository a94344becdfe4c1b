"""A class that is graded, and a league that is hosted, beside busy loops, all kept to one core."""

import csv
import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest

from dropfour_bots.isolation.usage import REPORTS_WAITING
from tests.client.tournament.classes import RANDOM, write
from tests.faults.rig import Server
from tests.faults.test_hosting_faults import submit, two_more_games
from tests.support import dropfour

pytestmark = pytest.mark.skipif(not REPORTS_WAITING, reason="needs Linux's report of waiting")

# The loops spin only while a bot thinks, so that the rest of the run is quick.
LOOP = """
import os, sys, time
give_up = time.monotonic() + 600
while time.monotonic() < give_up and os.getppid() == int(sys.argv[2]):
    os.path.exists(sys.argv[1]) or time.sleep(0.005)
"""
BOT = """
import os, pathlib, threading, time
def burn(seconds, clock=time.thread_time):
    end = clock() + seconds
    while clock() < end:
        pass
def in_children(count, seconds):
    for _ in range(count):
        os.fork() or burn(seconds) or os._exit(0)
    burn(seconds)
    for _ in range(count):
        os.wait()
def choose(turn):
    if turn.game != "warm-up" and len(turn.board.moves) < {plies}:
        (busy := pathlib.Path({flag!r})).unlink(missing_ok=True)
        busy.symlink_to(f"/proc/{{os.getpid()}}")  # It leads nowhere once the bot is killed.
        try:
            {thinking}
        finally:
            busy.unlink(missing_ok=True)
    return turn.rng.choice(turn.board.open_columns)
"""


@pytest.fixture
def one_core():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(allowed)})
    yield
    os.sched_setaffinity(0, allowed)


@contextmanager
def busy_loops(flag, count):
    with ExitStack() as held:
        for _ in range(count):
            command = [sys.executable, "-S", "-c", LOOP, flag, str(os.getpid())]
            # A session of its own, since Linux may share a core out by sessions.
            loop = held.enter_context(subprocess.Popen(command, start_new_session=True))
            held.callback(loop.kill)
        yield


def grade(folder, thinkers, loops, full):
    flag, plies = str(folder / "busy"), 42 if full else 2
    bots = {f"{name}.py": BOT.format(flag=flag, plies=plies, thinking=x) for name, x in thinkers}
    write(folder / "c", bots | {"plain.py": RANDOM})
    options = ["--points=100", "--move-ms=100", "--openings=empty", "--confine=off"]
    options += ["--gauntlet=random", f"--games={20 if full else 2}", f"--out=out{loops}"]
    with busy_loops(flag, loops):
        done = dropfour("tournament", "c", *options, cwd=folder)
    if not (folder / f"out{loops}/grades.csv").exists():
        return done
    with (folder / f"out{loops}/standings.csv").open(encoding="utf-8-sig") as file:
        return {row["name"]: (row["score"], row["forfeits"]) for row in csv.DictReader(file)}


def test_waiting_is_free_and_sleeping_and_crowding_are_not(tmp_path, one_core, full):
    thinkers = [
        ("steady", "burn(0.025)"),
        ("sleeps", "time.sleep(2)"),
        ("crowds", "in_children(7, 0.05)"),
    ]

    rows = grade(tmp_path, thinkers, 16, full)

    assert rows["steady"] == rows["plain"] != rows["sleeps"]
    assert rows["sleeps"] == rows["crowds"] == ("0.0", "0")  # Broken, having made no move in time.


def test_a_bot_that_watches_the_clock_gets_no_grade_while_it_is_starved(tmp_path, one_core, full):
    done = grade(tmp_path, [("watches", "burn(0.07, time.monotonic)")], 8, full)

    assert done.returncode == 1
    assert "no grades were written, since this machine is too busy" in done.stderr


async def test_a_hosted_bot_is_not_charged_for_waiting(tmp_path, one_core):
    def bot(thinking):
        after_its_trial = f"turn.game.startswith('check') or {thinking}"
        return BOT.format(flag=str(tmp_path / "busy"), plies=42, thinking=after_its_trial).encode()

    steady, sleeps = bot("burn(0.025)"), bot("time.sleep(60)")
    league = ("--uploads", "--confine=off", "--no-analysis", "--hosted-bank-ms=0")
    async with Server(tmp_path / "arena.db", *league) as server:
        await submit(server.url, steady=steady, sleeps=sleeps)
        with busy_loops(str(tmp_path / "busy"), 16):
            games = await two_more_games(server.url)

    endings = {(game["players"][game["winner"]], game["reason"]) for game in games}
    assert endings == {("steady", "timeout")}
