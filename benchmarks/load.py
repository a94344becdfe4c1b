"""Players that load a real server: they choose random open columns, as fast as they are asked."""

import asyncio
import hashlib
import random
import tempfile
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any

import msgpack
import psutil
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed

from dropfour_client.local.identity import new_token
from dropfour_client.local.processes import OwnServer, server_process


def token_of(name: str) -> str:
    """Each player has an account of its own, since games within one account are not rated."""
    return hashlib.sha256(name.encode()).hexdigest()


class Traffic:
    """What the clients have done so far. They wait whenever `flowing` is clear."""

    def __init__(self) -> None:
        self.messages = 0
        self.endings: Counter[str] = Counter()
        self.flowing = asyncio.Event()
        self.flowing.set()


@asynccontextmanager
async def stored_server(database: str | None = None) -> AsyncIterator[OwnServer]:
    """A server as `dropfour serve` runs it, on a SQLite file."""
    with tempfile.TemporaryDirectory() as folder:
        location = database or f"{folder}/arena.db"
        options = ("--port=0", f"--db={location}")
        async with server_process(*options, operator_token=new_token()) as server:
            yield server


async def open_socket(url: str) -> ClientConnection:
    return await connect(url, compression=None, proxy=None, ping_interval=None, open_timeout=120)


async def log_in(url: str, name: str, kind: str, slots: int = 1) -> ClientConnection:
    socket = await open_socket(url)
    hello = {"type": "hello", "protocol": 1, "name": name, "token": token_of(name), "kind": kind}
    await socket.send(msgpack.packb(hello | {"slots": slots, "batch": slots > 1}))
    assert msgpack.unpackb(await socket.recv())["type"] == "welcome"
    return socket


@asynccontextmanager
async def playing(
    url: str,
    *,
    pairs: int = 0,
    against: Sequence[str] = (),
    slots: int = 1,
    think_seconds: float = 0,
) -> AsyncIterator[Traffic]:
    """Keep `slots` games going in each of `pairs`, and against each bot that is there already.

    A human makes every challenge, so every game is rated.
    """
    traffic = Traffic()
    players: list[tuple[ClientConnection, dict[str, Any] | None]] = []
    for number, bot in enumerate([*(f"bot {number}" for number in range(pairs)), *against]):
        if bot not in against:
            players.append((await log_in(url, bot, "bot", slots), None))
        human = await log_in(url, f"human {number}", "human", slots)
        players.append((human, {"type": "challenge", "opponent": bot}))
    tasks = [
        asyncio.create_task(_play(socket, challenge, slots, think_seconds, traffic, seed))
        for seed, (socket, challenge) in enumerate(players)
    ]
    try:
        yield traffic
        assert not any(task.done() for task in tasks), "a player was dropped"
    finally:
        for task in tasks:
            task.cancel()
        for socket, _ in players:
            socket.transport.abort()


async def _play(
    socket: ClientConnection,
    challenge: dict[str, Any] | None,
    slots: int,
    think_seconds: float,
    traffic: Traffic,
    seed: int,
) -> None:
    rng = random.Random(seed)
    answers = [challenge] * slots if challenge else []
    with suppress(ConnectionClosed):
        while True:
            await traffic.flowing.wait()
            if answers:
                await socket.send(msgpack.packb(answers if slots > 1 else answers[0]))
            content, answers = msgpack.unpackb(await socket.recv()), []
            for message in content if isinstance(content, list) else [content]:
                if message["type"] == "turn":
                    moves = message["moves"]
                    while moves.count(column := int(7 * rng.random())) == 6:
                        pass
                    move = {"type": "move", "game": message["game"], "ply": len(moves)}
                    answers.append(move | {"column": column})
                    traffic.messages += 1
                    if think_seconds:
                        await asyncio.sleep(2 * think_seconds * rng.random())
                elif message["type"] == "end" and challenge:
                    traffic.endings[message["reason"]] += 1
                    answers.append(challenge)
                else:
                    assert message["type"] != "error", message
                    assert message["type"] != "start" or message["rated"], message


def memory_of(pid: int) -> int:
    return psutil.Process(pid).memory_info().rss
