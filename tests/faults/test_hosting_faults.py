"""Hosted bots play on after any of our processes is killed, and no such game is rated."""

import asyncio
import os
import signal
import subprocess
import sys
from contextlib import asynccontextmanager, suppress

import psutil

from dropfour_client.local.uploading import upload
from dropfour_protocol.connection import connected
from dropfour_protocol.messages import GetLiveGames, LiveGames
from dropfour_protocol.uploads import GetUploads, Uploads
from tests.faults.rig import Server, free_port
from tests.support import DROPFOUR, eventually
from tests.wire import OPERATOR, stored_games, token_of

STEADY = b"""
import time

def choose(turn):
    time.sleep(0.02)
    return turn.rng.choice(turn.board.open_columns)
"""
# It passes its trial, and then does this in every real game.
TRICKY = """
import os, signal, time

def choose(turn):
    if not turn.game.startswith(("check", "warm")):
        {}
    return turn.board.open_columns[0]
"""
LEAGUE = ("--uploads", "--confine=auto", "--no-analysis")


async def submit(url, **bots):
    async with connected(url) as connection:
        for name, code in bots.items():
            await upload(connection, name, token_of(name), "bot.py", code)


async def in_mid_game(url):
    async with connected(url) as connection:

        async def has_begun():
            live = await connection.ask(GetLiveGames(), LiveGames)
            return any(game.ply > 5 for game in live.running)

        await eventually(has_begun)


async def two_more_games(url):
    wanted = len(await stored_games(url)) + 2

    async def are_played():
        await asyncio.sleep(0.2)
        return len(games := await stored_games(url)) >= wanted and games

    return await eventually(are_played)


def children_named(process, word):
    found = []
    for child in process.children():
        with suppress(psutil.Error):
            found += [child] * (word in child.cmdline())
    return found


async def test_bots_play_on_after_each_kill(tmp_path, full):
    async with Server(tmp_path / "arena.db", *LEAGUE) as server:
        await submit(server.url, **{f"bot{number}": STEADY for number in range(6 if full else 2)})
        for victim in ["worker", "hosting", "server"] * (4 if full else 1):
            await in_mid_game(server.url)
            (hosting,) = children_named(psutil.Process(server.process.pid), "hosting")
            below = hosting.children(recursive=True)
            if victim == "server":
                await server.stop(signal.SIGKILL)
                await server.start()
            else:
                workers = children_named(hosting, "dropfour_client.hosting.worker")
                for process in workers if victim == "worker" else [hosting]:
                    process.kill()
            games = await two_more_games(server.url)
            await eventually(lambda below=below: not any(map(is_alive, below)))

    assert {game["reason"] for game in games} <= {"four", "full"}


def is_alive(process):
    with suppress(psutil.Error):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


async def test_a_bot_cannot_pass_its_own_failure_off_as_ours(tmp_path, full):
    tricks = {"stops": "os.kill(os.getpid(), signal.SIGSTOP)"}
    if full:
        tricks |= {
            "dies": "os.kill(os.getpid(), signal.SIGKILL)",
            "closes": "os.closerange(0, 256); time.sleep(5)",
            "floods": "[print('\\U0001f600' * 10_000) for _ in range(500)]; time.sleep(5)",
        }
    async with Server(tmp_path / "arena.db", *LEAGUE, "--hosted-bank-ms=500") as server:
        bots = {name: TRICKY.format(trick).encode() for name, trick in tricks.items()}
        await submit(server.url, steady=STEADY, **bots)
        async with connected(server.url) as connection:
            for name in tricks:

                async def rested(name=name):
                    state = await connection.ask(GetUploads(name, token_of(name)), Uploads)
                    return state.resting and any(one.problem for one in state.games) and state

                games = (await eventually(rested)).games
                assert all(one.record.rated for one in games), games


@asynccontextmanager
async def running(*command):
    environment = os.environ | {"DROPFOUR_OPERATOR_TOKEN": OPERATOR}
    process = await asyncio.create_subprocess_exec(
        *command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    try:
        yield process
    finally:
        if process.returncode is None:
            process.terminate()
        await process.wait()


async def test_bots_play_on_a_cluster_and_outlive_one_of_its_workers(tmp_path, full):
    port, dask = free_port(), (sys.executable, "-m", "dask")
    address, quiet = f"tcp://127.0.0.1:{port}", ("--host=127.0.0.1", "--no-dashboard")
    worker = (*dask, "worker", address, *quiet, "--no-nanny", "--nthreads=1")
    worker += ("--dashboard-address=127.0.0.1:0",)
    async with (
        running(*dask, "scheduler", f"--port={port}", *quiet, "--dashboard-address=127.0.0.1:0"),
        Server(tmp_path / "arena.db", "--uploads", "--no-hosting") as server,
        running(*worker) as first,
        running(
            *DROPFOUR, "hosting", f"--server={server.url}", f"--cluster={address}", "--confine=auto"
        ),
    ):
        await submit(server.url, a=STEADY, b=STEADY)
        games = await two_more_games(server.url)
        if full:
            await in_mid_game(server.url)
            first.kill()
            async with running(*worker):
                games = await two_more_games(server.url)

    assert {game["reason"] for game in games} <= {"four", "full"}
