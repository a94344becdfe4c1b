"""The browser client: its first load, and what a room full of watchers costs the server.

A load is Chromium's, from PATH, with an empty cache. It is timed from the start of navigation
until the lobby offers a bot, which takes the socket and the standings too: the median of nine.

The watchers speak JSON as the page does, and follow the standings and the live games besides one
game, which gets four moves a second. The ladder has 200 players, and rated games end all the time,
so that the standings are sent as often as the server ever sends them.
"""

import asyncio
import itertools
import json
import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from statistics import median

import psutil
import uvloop
from playwright.async_api import async_playwright
from websockets.asyncio.client import ClientConnection

from benchmarks import Row
from benchmarks.history import fill_database
from benchmarks.load import log_in, open_socket, stored_server, token_of
from dropfour_protocol import messages as wire
from dropfour_protocol import parse_moves
from dropfour_protocol.connection import Connection, connected

LOADS = 9
WATCHERS = 200
MOVE_SECONDS = 0.25
_LONG_GAME = parse_moves("111111222222333333544444455555666666777777").moves[:40]
_WHEN_PLAYABLE = """new MutationObserver(() => {
    if (document.querySelector(".bot")) window.playableAt ??= performance.now();
}).observe(document, {childList: true, subtree: true})"""


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        location = f"{folder}/arena.db"
        uvloop.run(fill_database(location, player_count=200, game_count=20_000))
        sent, requests, ms = asyncio.run(_first_load(location))
        yield Row("The first load, with headers", f"{sent / 1000:.0f} KB in {requests} requests")
        yield Row("From opening the address to a lobby that offers a game", f"{ms:.0f} ms")
        for count in (0, WATCHERS):
            share, rate = uvloop.run(_cost_of_watchers(location, count))
            yield Row(
                f"The server with {count} watching a game and the standings",
                f"{share:.1%} of a core, sending them {rate:,.0f} messages a second",
            )


async def _first_load(location: str) -> tuple[int, int, float]:
    async with stored_server(location) as server, async_playwright() as playwright:
        bot = await log_in(server.url, "bot", "bot")
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        times, sizes = [], []
        for _ in range(LOADS):
            page = await browser.new_page()
            session, sizes = await page.context.new_cdp_session(page), []
            session.on(
                "Network.loadingFinished", lambda e, s=sizes: s.append(e["encodedDataLength"])
            )
            await session.send("Network.enable")
            await page.add_init_script(_WHEN_PLAYABLE)
            await page.goto(server.url.replace("ws", "http", 1))
            await page.locator(".bot").wait_for()
            times.append(await page.evaluate("window.playableAt"))
            await page.close()
        await bot.close()
        return sum(sizes), len(sizes), median(times)


async def _cost_of_watchers(location: str, count: int) -> tuple[float, float]:
    def player(name: str, kind: wire.Kind):
        return connected(server.url, wire.Hello(wire.PROTOCOL, name, token_of(name), kind))

    async with (
        stored_server(location) as server,
        player("first", "bot") as first,
        player("second", "bot") as second,
        player("person", "human") as person,
        player("bot", "bot") as bot,
    ):
        game = (await first.ask(wire.Challenge("second", seat=0), wire.Start)).game
        heard: Counter[str] = Counter()
        sockets = [await _watcher(server.url, game) for _ in range(count)]
        tasks = [asyncio.create_task(_count(socket, heard)) for socket in sockets]
        tasks.append(asyncio.create_task(_keep_resigning(person, bot)))
        await asyncio.sleep(1)
        heard.clear()
        process = psutil.Process(server.command.pid)
        began, used = time.perf_counter(), sum(process.cpu_times()[:2])
        for ply, column in enumerate(_LONG_GAME):
            (first, second)[ply % 2].send(wire.Move(game, ply, column))
            await asyncio.sleep(MOVE_SECONDS)
        seconds, used = time.perf_counter() - began, sum(process.cpu_times()[:2]) - used
        for task in tasks:
            assert not task.done(), task
            task.cancel()
        assert heard["position"] >= count * (len(_LONG_GAME) - 1), heard
        assert heard["standings"] >= count * seconds, heard
        await first.ask(wire.Resign(game), wire.End)
        return used / seconds, heard.total() / seconds


async def _watcher(url: str, game: str) -> ClientConnection:
    socket = await open_socket(url)
    hello = {"type": "hello", "protocol": wire.PROTOCOL}
    follows = [{"type": kind, "follow": True} for kind in ("get_standings", "get_live_games")]
    await socket.send(json.dumps([hello, {"type": "watch", "game": game}, *follows]))
    return socket


async def _count(socket: ClientConnection, heard: Counter[str]) -> None:
    """By type, without decoding: this process must keep up with 200 browsers' reading."""
    async for frame in socket:
        heard[str(frame[:40]).split('"')[3]] += 1


async def _keep_resigning(person: Connection, bot: Connection) -> None:
    for seat in itertools.cycle((0, 1)):
        start = await person.ask(wire.Challenge("bot", seat=seat), wire.Start)
        await bot.ask(wire.Resign(start.game), wire.End)
        await asyncio.sleep(0.2)
