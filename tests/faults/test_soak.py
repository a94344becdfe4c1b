"""A long run leaves nothing behind in the arena. benchmarks/scale.py weighs the processes."""

import asyncio
import gc
from collections import Counter

from dropfour_bots.players.random import RandomBot
from dropfour_bots.runner import Runner
from dropfour_protocol.connection import connected
from dropfour_protocol.messages import Hello, Result, Schedule
from tests.wire import OPERATOR, server_here, token_of

WINDOW = 100


def census():
    """The size of every container that one of our objects holds."""
    sizes = Counter()
    for thing in gc.get_objects():
        if str(type(thing).__module__).startswith("dropfour_"):
            sizes[type(thing)] += 1
            for name, value in getattr(thing, "__dict__", {}).items():
                if isinstance(value, dict | list | set):
                    sizes[type(thing), name] += len(value)
    return sizes


async def test_thousands_of_games_leave_the_server_and_the_bots_no_larger(tmp_path, full):
    async def play(numbers):
        for start in numbers[::WINDOW]:
            for number in range(start, start + WINDOW):
                operator.send(Schedule(str(number), ("a", "b"), move_ms=120_000))
            waiting = WINDOW
            while waiting:
                waiting -= isinstance(await anext(aiter(operator)), Result)

    async with (
        server_here(tmp_path / "arena.db") as url,
        connected(url, Hello(1, token=OPERATOR)) as operator,
    ):
        hellos = [Hello(1, name, token_of(name), "bot", slots=WINDOW) for name in "ab"]
        runners = [Runner(RandomBot(), url, hello, seek=False, instant=True) for hello in hellos]
        tasks = [asyncio.create_task(runner.run()) for runner in runners]
        await play(range(WINDOW))
        before = census()
        await play(range(WINDOW, 50_000 if full else 1000))
        grown = census() - before
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)

    # The bots may not yet have heard the ends of the last window's games.
    assert {what: count for what, count in grown.items() if count > 4 * WINDOW} == {}
