import resource
import signal
import sys
from urllib.parse import urlsplit

import psutil
import pytest

from tests.faults.rig import Link, Server
from tests.support import dropfour, eventually
from tests.wire import FIRST_WINS, http, join, knock, play_game, stored_games


async def health_is(server, status):
    return (await http(server.url, "/healthz"))[0] == status


async def play_through_an_outage(server, fail, recover):
    a, b = await join(server.url, "a", slots=2), await join(server.url, "b", slots=2)
    await a.send("challenge", opponent="b", seat=0, move_ms=120_000)
    for ply, column in enumerate(FIRST_WINS):
        turn = await (a, b)[ply % 2].expect("turn")
        if ply == 6:
            fail()
        await (a, b)[ply % 2].move(turn, column)

    await eventually(lambda: health_is(server, 503))
    await eventually(lambda: "Storage has failed" in server.log)
    assert (await knock(server.url, "newcomer"))[1]["code"] == "unavailable"
    await a.send("challenge", opponent="b")
    await a.send("get_live_games")
    assert (await a.next())["type"] == "live_games"  # Neither an end nor a start came first.

    recover()
    end, start = sorted([await a.next(), await a.next()], key=lambda message: message["type"])
    assert (end["type"], start["type"]) == ("end", "start")
    await eventually(lambda: health_is(server, 200))
    assert end["reason"] == "four"
    assert end["game"] in [game["game"] for game in await stored_games(server.url)]
    await a.socket.close()
    await b.socket.close()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits another process's files")
async def test_a_full_disk_holds_results_back_until_there_is_room(tmp_path):
    async with Server(tmp_path / "arena.db") as server:
        process, no_limit = psutil.Process(server.process.pid), resource.RLIM_INFINITY

        await play_through_an_outage(
            server,
            fail=lambda: process.rlimit(resource.RLIMIT_FSIZE, (1, no_limit)),
            recover=lambda: process.rlimit(resource.RLIMIT_FSIZE, (no_limit, no_limit)),
        )

        assert "disk I/O error" in server.log


async def test_a_lost_database_holds_results_back_until_it_returns(postgres):
    address = urlsplit(postgres)
    async with (
        Link(address.port) as link,
        Server(postgres.replace(f":{address.port}", f":{link.port}")) as server,
    ):

        def fail():
            link.refusing = True
            link.cut()

        def recover():
            link.refusing = False

        fail()
        await eventually(lambda: health_is(server, 503))  # Even with nothing to write.
        recover()
        await eventually(lambda: health_is(server, 200))
        await play_through_an_outage(server, fail, recover)


async def test_a_second_server_is_refused_with_nothing_touched(location, tmp_path):
    async with Server(location) as server:
        same_database = dropfour("serve", "--port=0", f"--db={location}")
        same_port = dropfour("serve", f"--port={server.port}", f"--db={tmp_path}/new/arena.db")

        await play_game(await join(server.url, "a"), await join(server.url, "b"), "b")
        assert await server.stop(signal.SIGINT) == 0

    assert same_database.returncode == same_port.returncode == 1
    assert "in use by another Dropfour server" in same_database.stderr
    assert f"port {server.port} is in use" in same_port.stderr
    assert same_database.stderr.count("\n") == same_port.stderr.count("\n") == 1
    assert not (tmp_path / "new").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits another process's files")
async def test_a_server_that_stops_with_a_result_unsaved_says_so_in_its_status(tmp_path):
    async with Server(tmp_path / "arena.db") as server:
        a, _b = await join(server.url, "a"), await join(server.url, "b")
        start = await a.ask("challenge", "start", opponent="b")
        psutil.Process(server.process.pid).rlimit(resource.RLIMIT_FSIZE, (1, 1))
        await a.send("resign", game=start["game"])
        await a.ask("get_live_games", "live_games")

        assert await server.stop(signal.SIGTERM) == 1
        assert "unsaved results: 1" in server.log
