import asyncio
from contextlib import aclosing, asynccontextmanager

import msgpack
import pytest
from websockets.asyncio.server import serve

from dropfour_protocol import DropfourError
from dropfour_protocol import messages as wire
from dropfour_protocol.connection import Disconnected, Refused, Session, connected, server_url

WELCOME = {"type": "welcome", "protocol": 1, "name": "a"}


@asynccontextmanager
async def scripted_server(*replies):
    """Answers each hello with `replies` and hangs up."""
    hellos = []

    async def answer(socket):
        hellos.append(msgpack.unpackb(await socket.recv()))
        await socket.send(msgpack.packb(replies))

    async with serve(answer, "127.0.0.1", 0) as server:
        yield f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}", hellos


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("arena.example", "ws://arena.example:7604"),
        ("localhost:9000", "ws://localhost:9000"),
        ("https://Arena.example/four/", "wss://arena.example/four"),
        ("[::1]", "ws://[::1]:7604"),
    ],
)
def test_addresses_read_as_people_type_them(typed, url):
    assert server_url(typed) == url


@pytest.mark.parametrize("typed", ["", "ftp://arena.example", "host:port", "ws://"])
def test_a_bad_address_shows_a_good_one(typed):
    with pytest.raises(DropfourError, match="ws://host:7604"):
        server_url(typed)


async def test_a_proxy_setting_does_not_capture_loopback(monkeypatch):
    async with scripted_server(WELCOME) as (url, _):
        # The scripted server is no proxy, so going through it would fail.
        monkeypatch.setenv("https_proxy", url.replace("ws:", "http:"))
        async with connected(url) as connection:
            assert connection.welcome.name == "a"


async def test_a_session_backs_off_lists_its_games_and_skips_unknown_messages(monkeypatch):
    pauses, sleep = [], asyncio.sleep

    async def record(seconds):
        pauses.append(seconds)
        await sleep(0 if seconds < 5 else seconds)

    monkeypatch.setattr(asyncio, "sleep", record)
    start = {"type": "start", "game": "g", "seat": 0, "opponent": "b", "moves": [], "rated": True}
    start["opening"] = 0
    kinds = []
    async with (
        scripted_server(WELCOME, {"type": "from_the_future"}, start) as (url, hellos),
        aclosing(Session(url, wire.Hello(1)).events()) as events,
    ):
        while len(hellos) < 7:
            kinds.append(type(await anext(events)))

    assert kinds[:4] == [wire.Welcome, wire.Start, Disconnected, wire.Welcome]
    assert [hello.get("games") for hello in hellos[:2]] == [None, ["g"]]
    assert max(pause for pause in pauses if pause < 5) >= 1.5


async def test_a_fatal_error_ends_a_session():
    banned = {"type": "error", "code": "banned", "message": "go away", "fatal": True}
    async with scripted_server(banned) as (url, hellos):
        with pytest.raises(Refused, match="go away"):
            await anext(Session(url, wire.Hello(1)).events())

    assert len(hellos) == 1
