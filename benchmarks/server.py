"""The server's speed, with a SQLite file and ratings on, beside a bare echo server.

E is the echo server's messages per CPU-second with 64 connections. The load comes from this
process, over loopback.
"""

import resource
from collections import Counter
from collections.abc import Iterator
from operator import truediv

import uvloop

from benchmarks import Row
from benchmarks.load import log_in, memory_of, playing, stored_server
from benchmarks.rates import echoes_on, games, rates_in_turns
from dropfour_bots.spec import parse_spec
from dropfour_client.local.processes import bot_process
from dropfour_protocol.messages import Result, Schedule

IDLE_CONNECTIONS = 10_000
QUICK_MOVES = 100_000


def measure() -> Iterator[Row]:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 2 * IDLE_CONNECTIONS), most_files))
    for title, pairs, slots in (("on 128", 64, 1), ("batched on 2", 1, 64)):
        moves, echoes = uvloop.run(rates_in_turns(games(pairs, slots), echoes_on(64)))
        yield Row(
            f"Moves per server CPU-second, 64 games {title} connections",
            f"{moves / echoes:.2f} E ({moves:,.0f} against {echoes:,.0f})",
        )
    for title, many, few in (
        ("each on its own two connections", games(1000, 1), games(64, 1)),
        ("batched on 2 connections", games(1, 1000), games(1, 64)),
    ):
        share = truediv(*uvloop.run(rates_in_turns(many, few)))
        yield Row(f"1,000 games against 64, {title}", f"{share:.2f} of the rate")
    share = truediv(*uvloop.run(rates_in_turns(echoes_on(2000), echoes_on(64))))
    yield Row("Bare echoes on 2,000 connections, against 64", f"{share:.2f} of the rate")
    kib = uvloop.run(_idle_bytes()) / 1024
    yield Row("10,000 idle players", f"{kib:.1f} KiB each")
    late = uvloop.run(_quick_endings())["timeout"]
    yield Row(
        "An instant bot at 10 ms a move, beside 200 games at human pace",
        f"{late} losses on time in {QUICK_MOVES:,} moves",
    )


async def _idle_bytes() -> float:
    async with stored_server() as server:
        before = memory_of(server.command.pid)
        sockets = [await log_in(server.url, f"idle {n}", "bot") for n in range(IDLE_CONNECTIONS)]
        grown = memory_of(server.command.pid) - before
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
