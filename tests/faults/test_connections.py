import asyncio
import socket
import time
from contextlib import suppress
from random import Random
from urllib.parse import urlsplit

import msgpack
import psutil
import pytest
from websockets.exceptions import ConnectionClosed

from dropfour_bots import Bot
from dropfour_bots.runner import Runner
from dropfour_protocol import connection
from dropfour_protocol.connection import Disconnected
from dropfour_protocol.messages import Challenge, End, Hello, Resign, Seek, Start, Turn, Welcome
from tests.faults.rig import Link, Player, Server, more, playing
from tests.support import eventually
from tests.wire import dial, http, join, server_here, token_of


@pytest.fixture
async def server(tmp_path):
    async with Server(tmp_path / "arena.db") as server:
        yield server


@pytest.fixture
async def url():
    """For faults that need no process of the server's own."""
    async with server_here() as url:
        yield url


async def test_a_player_cut_off_at_any_ply_resumes_ten_games_and_hears_what_ended(url, full):
    rng = Random(2)
    async with Link(urlsplit(url).port) as link:
        a, b = Player(link.url, "a", slots=11), Player(url, "b", slots=11)
        async with playing(a, b):
            for ply in range(18) if full else [rng.randrange(6)]:

                def cut_at_ply(event, ply=ply):
                    if isinstance(event, Turn) and len(event.moves) >= ply:
                        a.on_event, link.refusing = lambda event: None, True
                        link.cut()

                a.on_event = cut_at_ply
                for _ in range(11):
                    a.session.send(Challenge("b", move_ms=120_000))
                await eventually(lambda: link.refusing and isinstance(a.events[-1], Disconnected))
                resigned = min(await eventually(lambda: b.running))
                b.session.send(Resign(resigned))
                await eventually(lambda resigned=resigned: resigned not in b.running)
                link.refusing = False
                await more(lambda: a.heard(Welcome))
                await eventually(lambda: not a.running and not b.running)

    assert sorted(a.heard(End), key=str) == sorted(b.heard(End), key=str)
    assert {end.game for end in a.heard(End)} == {start.game for start in a.heard(Start)}
    assert {"four", "resigned"} <= {e.reason for e in a.heard(End)} <= {"four", "full", "resigned"}


async def test_a_game_that_the_server_never_had_is_aborted(url):
    client = await join(url, "a", games=["lost"])

    assert (await client.expect("end"))["reason"] == "aborted"


async def test_a_silently_dead_connection_is_noticed_from_both_ends(tmp_path, full, monkeypatch):
    if not full:
        monkeypatch.setattr(connection, "_PING_SECONDS", 1)
    options = [] if full else ["--ping-seconds=1"]
    async with Server(tmp_path / "arena.db", *options) as server, Link(server.port) as link:
        player = Player(link.url, "a")
        async with playing(player):
            link.refusing = True
            link.fall_silent()

            await eventually(lambda: "a left" in server.log and player.heard(Disconnected))
            link.refusing = False
            await more(lambda: player.heard(Welcome))


async def test_a_player_who_never_returns_abandons_and_is_not_paired(url):
    gone = await join(url, "gone", slots=2)
    stayer, later = Player(url, "stayer", slots=9), Player(url, "later")
    async with playing(stayer, later):
        await gone.ask("challenge", "start", opponent="stayer", seat=0, move_ms=1500)
        await gone.send("seek")
        await gone.socket.close()
        await eventually(lambda: stayer.heard(End))
        stayer.session.send(Seek())
        later.session.send(Seek())
        await more(lambda: stayer.heard(End), 4)

    assert (stayer.heard(End)[0].reason, stayer.heard(End)[0].winner) == ("abandoned", 1)
    assert {start.opponent for start in stayer.heard(Start)[1:]} == {"later"}


class UsesAllItsTime(Bot):
    def choose(self, turn):
        time.sleep(turn.time_ms / 1000)
        return turn.rng.choice(turn.board.open_columns)


async def test_with_lag_a_bot_that_uses_its_safe_time_never_loses_on_time(server, full):
    results, welcomed = [], asyncio.Event()
    async with Link(server.port, round_trip_ms=300) as link:
        hello = Hello(1, "far", token_of("far"), "bot")
        runner = Runner(
            UsesAllItsTime(),
            link.url,
            hello,
            seek=False,
            on_welcome=welcomed.set,
            on_result=results.append,
        )
        near = await join(server.url, "near")
        task = asyncio.create_task(runner.run())
        await welcomed.wait()
        for _ in range(10 if full else 1):
            await near.send("challenge", opponent="far", move_ms=600)
            while (message := await near.next())["type"] != "end":
                if message["type"] == "turn":
                    columns = [c for c in range(7) if message["moves"].count(c) < 6]
                    await near.move(message, columns[0])
            assert message["reason"] in ("four", "full")
        task.cancel()
        await asyncio.wait([task])


async def test_a_reader_that_stalls_is_dropped_before_it_costs_two_megabytes(server):
    small = socket.socket()
    small.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    small.connect(("127.0.0.1", server.port))
    staller = await dial(server.url, sock=small, ping_interval=None)
    await staller.ask("hello", "welcome", protocol=1)
    # Long names make long standings, so that few requests fill every buffer.
    crowd = [await join(server.url, f"{number:032}") for number in range(200)]
    await staller.ask("get_standings", "standings")
    process = psutil.Process(server.process.pid)
    before = peak = process.memory_info().rss

    staller.socket.transport.pause_reading()
    for _ in range(5000):
        if "stopped reading" in server.log:
            break
        with suppress(ConnectionClosed):
            await staller.send("get_standings")
        await crowd[0].ask("get_live_games", "live_games")
        peak = max(peak, process.memory_info().rss)

    assert "stopped reading" in server.log
    assert peak - before < 2 * 2**20


async def test_under_a_flood_from_one_client_the_others_play_on(server, full):
    junk = [
        msgpack.packb([{"type": "get_games", "limit": 1000}] * 1024),
        msgpack.packb([{"type": "move", "game": "g", "ply": 0, "column": 0}] * 1024),
        msgpack.packb({"type": "seek", "padding": [[0] * 100] * 2000}),
        b"\xc1",
    ]
    flooder = await join(server.url, "flooder", batch=True)

    async def flood():
        for number in range(100_000):
            await flooder.socket.send(junk[number % len(junk)])
            await asyncio.sleep(0)

    a, b = (Player(server.url, name, slots=4) for name in "ab")
    a.keep_challenging("b", 4, move_ms=2000)
    flooding = asyncio.create_task(flood())
    async with playing(a, b):
        await flooder.expect("error")
        await more(lambda: a.heard(End), 3000 if full else 100)
    flooding.cancel()
    flooder.socket.transport.abort()

    assert {end.reason for end in a.heard(End)} <= {"four", "full"}
    assert (await http(server.url, "/healthz"))[0] == 200
