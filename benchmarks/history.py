"""How soon a result shows in the standings of a large ladder, and what that costs.

Two bots on the ladder finish about eight games a second, and a spectator follows the standings.
The peer is a class with one version each.
"""

import asyncio
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from random import Random

import psutil
import uvloop

from benchmarks import Row
from benchmarks.load import memory_of, stored_server, token_of
from dropfour_protocol import messages as wire
from dropfour_protocol.connection import connected
from dropfour_server.records import FinishedGame, Registration, Terms
from dropfour_server.store import games, players
from dropfour_server.store.database import open_database

# Long enough to take in a joint fit of each.
CASES = {
    "200 names of one version, 400,000 games": (200, 1, 400_000, 30),
    "200 names of 100 versions, 400,000 games": (200, 100, 400_000, 360),
    "2,000 names, 200,000 games": (2000, 1, 200_000, 90),
}
_AT_ONCE = 10_000
_GAME_SECONDS = 0.1


def measure() -> Iterator[Row]:
    for title, case in CASES.items():
        longest, load, memory = uvloop.run(_costs(*case))
        result = (
            f"a result shows within {longest:.1f} s, on {load:.1%} of a core and {memory:.0f} MB"
        )
        yield Row(title, result)


async def fill_database(
    location: str, *, player_count: int, game_count: int, versions: int = 1
) -> None:
    """Store random games. Each name is edited at random times, and gets a little better."""
    rng = Random(1)
    strengths = {f"player {number}": rng.gauss(0, 200) for number in range(player_count)}
    names, edits = list(strengths), dict.fromkeys(strengths, 0)

    def game(number: int) -> FinishedGame:
        first, second = rng.sample(names, 2)
        if rng.random() < player_count * (versions - 1) / game_count:
            edits[first] += 1
            strengths[first] += rng.gauss(2, 20)
        winner = int(rng.gauss(strengths[second] - strengths[first], 280) > 0)
        moves = tuple(rng.choices(range(7), k=21))
        record = wire.GameRecord(f"{number:012}", (first, second), moves, winner, "four", True, 4)
        labels = str(edits[first]), str(edits[second])
        terms = Terms((first, second), labels, (False, False), True, False, 4, 0)
        return FinishedGame(record, terms, was_saved=False)

    with open_database(location) as database:
        for name in names:
            await database.write(players.save_registration, Registration(name, "bot", ""))
        for start in range(0, game_count, _AT_ONCE):
            await database.write(games.save, [*map(game, range(start, start + _AT_ONCE))], [])
    # A server that had refereed these games would have counted them as they came.
    async with stored_server(location):
        pass


async def _costs(names: int, versions: int, stored: int, seconds: float) -> tuple[float, ...]:
    ended: list[float] = []
    delays: list[float] = []

    async def play(url: str, name: str) -> None:
        """`one` resigns every game. It is a new version now and then, so that it never rests."""
        while True:
            hello = wire.Hello(1, name, token_of(name), "bot", version=str(len(ended)))
            async with connected(url, hello) as bot:
                bot.send(wire.Seek())
                async for message in bot:
                    if name == "one" and isinstance(message, wire.Start):
                        await asyncio.sleep(_GAME_SECONDS)
                        await bot.ask(wire.Resign(message.game), wire.End)
                        ended.append(time.monotonic())
                        if len(ended) % 40 == 0:
                            break

    async def follow(url: str) -> None:
        async with connected(url) as spectator:
            spectator.send(wire.GetStandings(follow=True))
            async for message in spectator:
                if isinstance(message, wire.Standings):
                    shown = sum(row.games for row in message.rows if row.name == "one")
                    delays.extend([time.monotonic() - at for at in ended[len(delays) : shown]])

    with tempfile.TemporaryDirectory() as folder:
        location = f"{folder}/arena.db"
        await fill_database(location, player_count=names, game_count=stored, versions=versions)
        async with stored_server(location) as server:
            process, memory = psutil.Process(server.command.pid), 0
            before = sum(process.cpu_times()[:2])
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds), asyncio.TaskGroup() as tasks:
                    tasks.create_task(follow(server.url))
                    tasks.create_task(play(server.url, "one"))
                    tasks.create_task(play(server.url, "other"))
                    while await asyncio.sleep(0.2, True):
                        memory = max(memory, memory_of(process.pid))
            delays.extend([time.monotonic() - at for at in ended[len(delays) :]])
            return max(delays), (sum(process.cpu_times()[:2]) - before) / seconds, memory / 2**20
