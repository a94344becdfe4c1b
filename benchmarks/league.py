"""A new upload's wait for its verdict and for 20 rated games, among 200 hosted bots.

Half of the field searches for all of the time that it is advised to use, a quarter are Kaggle
agents, and the rest play at random. Four more try to hold the cores: they compute for 10 s while
loading, and spend their bank. The newcomers search too, and are uploaded one after the other as
soon as the field has its verdicts, when the ladder is at its busiest. Memory is the largest sum of
proportional set sizes over the server and all that it started. It takes a few minutes.
"""

import asyncio
import os
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import psutil

from benchmarks import Row
from benchmarks.load import token_of
from benchmarks.tournament import tree_bytes
from dropfour_client.local.identity import new_token
from dropfour_client.local.processes import server_process
from dropfour_client.local.uploading import upload
from dropfour_protocol import messages as wire
from dropfour_protocol.connection import Connection, connected
from dropfour_protocol.uploads import GetUploads, Uploads

_FIELD, _HOGS, _NEWCOMERS, _GAMES = 200, 4, 3, 20
_EXAMPLES = Path(__file__).parent.parent / "examples"
_SEARCH = (_EXAMPLES / "search_bot.py").read_text()
_KAGGLE = (_EXAMPLES / "kaggle_agent.py").read_text()
_RANDOM = "def choose(turn):\n    return turn.rng.choice(turn.board.open_columns)\n"
_HOG = """import time

def spin(seconds):
    until = time.monotonic() + seconds
    while time.monotonic() < until:
        pass

spin(10)

def choose(turn):
    spin(turn.bank_ms / 8000)
    return turn.rng.choice(turn.board.open_columns)
"""
_PATIENCE_SECONDS = 1200


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["DROPFOUR_HOME"] = folder
        yield from asyncio.run(asyncio.wait_for(_measure(), _PATIENCE_SECONDS))


async def _measure() -> list[Row]:
    async with (
        server_process("--port=0", "--uploads", operator_token=new_token()) as server,
        connected(server.url) as connection,
    ):
        peaks = [0]
        sampling = asyncio.create_task(_sample(psutil.Process(server.command.pid), peaks))
        kinds = (_SEARCH, _KAGGLE, _SEARCH, _RANDOM)
        field = {f"student{number}": kinds[number % 4] for number in range(_FIELD - _HOGS)}
        field |= {f"hog{number}": _HOG for number in range(_HOGS)}
        began = time.monotonic()
        for name, code in field.items():
            await _submit(connection, name, code)
        for name in field:
            await _accepted(connection, name)
        field_seconds = time.monotonic() - began
        waits = [await _newcomer(connection, f"newcomer{n}") for n in range(_NEWCOMERS)]
        endings = await _endings(connection)
        sampling.cancel()
    verdicts, games = (", ".join(f"{s:.0f}" for s in each) for each in zip(*waits, strict=True))
    title = f"Among {_FIELD} hosted bots"
    return [
        Row(f"{title}, a new upload's verdict", f"{verdicts} s"),
        Row(f"{title}, its first {_GAMES} rated games, from the upload", f"{games} s"),
        Row(f"All {_FIELD} uploaded at once, the last verdict", f"{field_seconds:.0f} s"),
        Row(f"{title}, games lost on time", f"{endings['timeout']} of {endings.total():,}"),
        Row(f"{title}, peak memory with the server", f"{max(peaks) >> 20:,} MB"),
    ]


async def _newcomer(connection: Connection, name: str) -> tuple[float, float]:
    began = time.monotonic()
    await _submit(connection, name, _SEARCH)
    await _accepted(connection, name)
    verdict_seconds = time.monotonic() - began
    while True:
        page = await connection.ask(wire.GetGames(player=name), wire.Games)
        if sum(game.rated for game in page.games) >= _GAMES:
            return verdict_seconds, time.monotonic() - began
        await asyncio.sleep(0.5)


async def _submit(connection: Connection, name: str, code: str) -> None:
    await upload(connection, name, token_of(name), "bot.py", f"# {name}\n{code}".encode())


async def _accepted(connection: Connection, name: str) -> None:
    while (
        state := await connection.ask(GetUploads(name, token_of(name)), Uploads)
    ).playing is None:
        if state.versions[0].verdict == "refused":
            raise RuntimeError(f"{name} was refused: {state.versions[0].summary}")
        await asyncio.sleep(0.25)


async def _endings(connection: Connection) -> Counter[str]:
    endings: Counter[str] = Counter()
    cursor = None
    while True:
        page = await connection.ask(wire.GetGames(cursor=cursor, limit=wire.MAX_PAGE), wire.Games)
        endings.update(game.reason for game in page.games)
        if (cursor := page.cursor) is None:
            return endings


async def _sample(root: psutil.Process, peaks: list[int]) -> None:
    while True:
        peaks.append(await asyncio.to_thread(tree_bytes, root))
        await asyncio.sleep(2)
