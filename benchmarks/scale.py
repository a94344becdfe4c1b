"""What must not grow with history or with the ladder. Each is measured against its smaller self.

Stored games are random ones among 200 players. Times are medians of five starts or 50 requests.
"""

import asyncio
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from statistics import median

import uvloop

from benchmarks import Row
from benchmarks.history import fill_database
from benchmarks.load import memory_of, open_socket, playing, stored_server, token_of
from dropfour_bots.spec import parse_spec
from dropfour_client.local.processes import bot_process
from dropfour_protocol import codec
from dropfour_protocol import messages as wire
from dropfour_protocol.connection import connected

REFITS = 5
SOAK_GAMES = 200_000


def measure() -> Iterator[Row]:
    small, large = (uvloop.run(_costs(stored)) for stored in (100_000, 1_000_000))
    for (title, unit), one, other in zip(_COSTS, small, large, strict=True):
        yield Row(
            f"1,000,000 stored games against 100,000: {title}",
            f"{other / one:.2f} times ({other:,.1f} {unit})",
        )
    longest = uvloop.run(_longest_wait_during_refits())
    title = f"2,000 rated players: the longest wait for a ping's answer during {REFITS} refits"
    yield Row(title, f"{longest:.0f} ms")
    for name, (early, late) in uvloop.run(_soak()).items():
        yield Row(
            f"A soak of {SOAK_GAMES:,} games: {name}'s memory after a fifth, and at the end",
            f"{early / 2**20:.1f} MB, then {late / 2**20:.1f} MB",
        )


_COSTS = (("start-up", "ms"), ("standings", "ms"), ("a page of history", "ms"), ("memory", "MB"))


async def _costs(game_count: int) -> tuple[float, ...]:
    with tempfile.TemporaryDirectory() as folder:
        await fill_database(
            location := f"{folder}/arena.db", player_count=200, game_count=game_count
        )
        starts = []
        for _ in range(5):
            began = time.perf_counter()
            async with stored_server(location):
                starts.append(1000 * (time.perf_counter() - began))
        async with stored_server(location) as server, server.as_operator() as client:
            standings = await _median_ms(lambda n: client.ask(wire.GetStandings(), wire.Standings))
            history = await _median_ms(
                lambda n: client.ask(
                    wire.GetGames(f"player {n}", cursor=game_count // 2), wire.Games
                )
            )
            return median(starts), standings, history, memory_of(server.command.pid) / 2**20


async def _median_ms(request: Callable[[int], Awaitable[object]]) -> float:
    times = []
    for number in range(50):
        began = time.perf_counter()
        await request(number)
        times.append(1000 * (time.perf_counter() - began))
    return median(times)


async def _longest_wait_during_refits() -> float:
    """A human's resignations force the refits, while a spectator follows the standings.

    The standings are left undecoded, since that would delay this end of the pings.
    """
    waits = [0.0]

    async def ping(url: str) -> None:
        socket = await open_socket(url)
        await socket.send(codec.encode([wire.Hello(1), wire.GetStandings(follow=True)]))
        while True:
            waits.append(await (await socket.ping()))
            with suppress(TimeoutError):
                await asyncio.wait_for(socket.recv(), 0.003)

    with tempfile.TemporaryDirectory() as folder:
        await fill_database(location := f"{folder}/arena.db", player_count=2000, game_count=200_000)
        async with (
            stored_server(location) as server,
            connected(server.url, wire.Hello(1, "human", token_of("human"), "human")) as human,
            bot_process(parse_spec("random"), server.url, name="bot") as bot,
        ):
            await bot.ready()
            pinging = asyncio.create_task(ping(server.url))
            for _ in range(REFITS):
                start = await human.ask(wire.Challenge("bot"), wire.Start)
                await human.ask(wire.Resign(start.game), wire.Rating)
            await asyncio.sleep(1)  # The last refit's standings are still to come.
            assert not pinging.done()
            pinging.cancel()
    return 1000 * max(waits)


async def _soak() -> dict[str, tuple[int, int]]:
    async with (
        stored_server() as server,
        bot_process(
            parse_spec("random"), server.url, name="random", token=server.operator_token
        ) as a,
        bot_process(parse_spec("dumb"), server.url, name="dumb", token=server.operator_token) as b,
    ):
        await a.ready()
        await b.ready()
        processes = {"the server": server.command, "`random`": a, "`dumb`": b}
        sizes = []
        async with playing(server.url, against=("random", "dumb"), slots=64) as traffic:
            for games_wanted in (SOAK_GAMES // 5, SOAK_GAMES):
                while traffic.endings.total() < games_wanted:
                    await asyncio.sleep(0.5)
                sizes.append([memory_of(child.pid) for child in processes.values()])
        return dict(zip(processes, zip(*sizes, strict=True), strict=True))
