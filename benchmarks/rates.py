"""Messages per CPU-second of two servers, under loads that take turns.

A shared host can halve its speed for seconds at a time. Short turns give both servers the same
luck, which one long run after another does not.
"""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import NamedTuple

import psutil
from websockets.asyncio.client import ClientConnection

from benchmarks.load import Traffic, open_socket, playing, stored_server

_TURN_SECONDS = 0.5
_WARM_UP_TURNS = 4
_MEASURED_TURNS = 30


class Load(NamedTuple):
    server: psutil.Process
    traffic: Traffic

    def totals(self) -> tuple[int, float]:
        """Messages, and the CPU time of all the server's threads, in its turns or between them."""
        return self.traffic.messages, sum(self.server.cpu_times()[:2])


async def rates_in_turns(
    one: AbstractAsyncContextManager[Load], other: AbstractAsyncContextManager[Load]
) -> list[float]:
    async with one as first, other as second:
        await _take_turns(first, second, _WARM_UP_TURNS)
        before = first.totals(), second.totals()
        await _take_turns(first, second, _MEASURED_TURNS)
        after = first.totals(), second.totals()
    return [(b[0] - a[0]) / (b[1] - a[1]) for a, b in zip(before, after, strict=True)]


async def _take_turns(first: Load, second: Load, turns: int) -> None:
    for busy, resting in [(first, second), (second, first)] * turns:
        resting.traffic.flowing.clear()
        busy.traffic.flowing.set()
        await asyncio.sleep(_TURN_SECONDS)


@asynccontextmanager
async def games(pairs: int, slots: int) -> AsyncIterator[Load]:
    async with stored_server() as server, playing(server.url, pairs=pairs, slots=slots) as traffic:
        yield Load(psutil.Process(server.command.pid), traffic)


@asynccontextmanager
async def echoes_on(connections: int) -> AsyncIterator[Load]:
    async def bounce(socket: ClientConnection) -> None:
        try:
            while True:
                await traffic.flowing.wait()
                await socket.send(bytes(48))  # The size of a move.
                await socket.recv()
                traffic.messages += 1
        finally:
            socket.transport.abort()

    traffic = Traffic()
    server = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "benchmarks.echo"),
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,
    )
    url = f"ws://127.0.0.1:{int(await server.stdout.readline())}"
    sockets = [await open_socket(url) for _ in range(connections)]
    clients = [asyncio.create_task(bounce(socket)) for socket in sockets]
    try:
        yield Load(psutil.Process(server.pid), traffic)
    finally:
        for client in clients:
            client.cancel()
        server.kill()
        await server.wait()
