"""The server's speed, with a SQLite file and ratings on, beside a bare echo server.

E is the echo server's messages per CPU-second with 64 connections. Every rate is the median of
three five-second runs, taken in turn with E's. The load comes from this process, over loopback.
"""

import asyncio
import resource
import sys
from collections import Counter
from collections.abc import Iterator
from statistics import median

import uvloop
from websockets.asyncio.client import ClientConnection

from benchmarks import Row
from benchmarks.load import (
    Traffic,
    log_in,
    memory_of,
    open_socket,
    per_cpu_second,
    playing,
    stored_server,
)
from dropfour_bots.spec import parse_spec
from dropfour_client.processes import bot_process
from dropfour_protocol.messages import Result, Schedule

RUNS = 3
IDLE_CONNECTIONS = 10_000
QUICK_MOVES = 100_000


def measure() -> Iterator[Row]:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 2 * IDLE_CONNECTIONS), most_files))
    runs = [uvloop.run(_rates()) for _ in range(RUNS)]
    echo, apart, batched, many_apart, many_batched, many_echoes = map(
        median, zip(*runs, strict=True)
    )
    yield Row("E: echoes per CPU-second, 64 connections", f"{echo:,.0f}")
    for title, rate, target in (("on 128", apart, 0.45), ("batched on 2", batched, 2)):
        yield Row(
            f"Moves per server CPU-second, 64 games {title} connections",
            f"{rate / echo:.2f} E ({rate:,.0f})",
            f"{target} E",
            rate / echo >= target,
        )
    for title, share in (
        ("each on its own two connections", many_apart / apart),
        ("batched on 2 connections", many_batched / batched),
    ):
        yield Row(
            f"1,000 games against 64, {title}", f"{share:.2f} of the rate", "0.8", share >= 0.8
        )
    yield Row("Echoes on 2,000 connections, against 64", f"{many_echoes / echo:.2f} of the rate")
    kib = uvloop.run(_idle_bytes()) / 1024
    yield Row("10,000 idle players", f"{kib:.1f} KiB each", "25 KiB", kib <= 25)
    late = uvloop.run(_quick_endings())["timeout"]
    yield Row(
        "An instant bot at 10 ms a move, beside 200 games at human pace",
        f"{late} losses on time in {QUICK_MOVES:,} moves",
        "none",
        late == 0,
    )


async def _rates() -> tuple[float, ...]:
    return (
        await echo_rate(64),
        await move_rate(pairs=64, slots=1),
        await move_rate(pairs=1, slots=64),
        await move_rate(pairs=1000, slots=1),
        await move_rate(pairs=1, slots=1000),
        await echo_rate(2000),
    )


async def echo_rate(connections: int) -> float:
    async def bounce(socket: ClientConnection) -> None:
        try:
            while True:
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
        return await per_cpu_second(server.pid, lambda: traffic.messages)
    finally:
        for client in clients:
            client.cancel()
        server.kill()
        await server.wait()


async def move_rate(*, pairs: int, slots: int) -> float:
    async with stored_server() as server, playing(server.url, pairs=pairs, slots=slots) as traffic:
        return await per_cpu_second(server.child.process.pid, lambda: traffic.messages)


async def _idle_bytes() -> float:
    async with stored_server() as server:
        before = memory_of(server.child.process.pid)
        sockets = [await log_in(server.url, f"idle {n}", "bot") for n in range(IDLE_CONNECTIONS)]
        grown = memory_of(server.child.process.pid) - before
        for socket in sockets:
            socket.transport.abort()
        return grown / IDLE_CONNECTIONS


async def _quick_endings() -> Counter[str]:
    endings: Counter[str] = Counter()
    moves = 0
    async with (
        stored_server() as server,
        playing(server.url, pairs=200, think_seconds=1),
        bot_process(parse_spec("random"), server.url, name="a"),
        bot_process(parse_spec("random"), server.url, name="b"),
        server.as_operator() as operator,
    ):
        while moves < QUICK_MOVES:
            order = Schedule(f"quick-{endings.total()}", ("a", "b"), move_ms=10)
            record = (await operator.ask(order, Result)).record
            endings[record.reason] += 1
            moves += len(record.moves)
    return endings
