import asyncio

import msgpack
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from dropfour_server import limits
from tests.wire import OPERATOR, dial, join, knock, play_game, server_here

SEEK = {"type": "seek"}
MALFORMED = [
    b"",
    b"\xc1",
    "text",
    msgpack.packb(SEEK) * 2,
    b"\x91" * 5000,
    b"\xdd\xff\xff\xff\xff",
    *map(
        msgpack.packb,
        [
            *(None, 7, [[SEEK]], {}, {1: 2}, {"type": 7}, {"type": ["seek"]}, {"type": "nope"}),
            [SEEK] * 1025,
            {"type": "move", "game": "g", "ply": 0},
            {"type": "move", "game": "g", "ply": 0, "column": True},
            {"type": "resign", "game": "g", "cause": "four"},
            {"type": "challenge", "opponent": "b", "move_ms": -1},
            {"type": "challenge", "opponent": "b", "seat": 2},
            {"type": "hello", "protocol": 1, "name": "c", "slots": 1025},
            {"type": "get_games", "cursor": 2**64 - 1},
            {"type": "get_games", "player": "\0"},
            {"type": "watch", "game": "\0"},
        ],
    ),
]


@pytest.fixture
async def url():
    async with server_here(behind_proxy=True) as url:
        yield url


async def test_a_malformed_message_gets_an_error_and_harms_nothing(url):
    stranger, a, b = await dial(url), await join(url, "a"), await join(url, "b")

    for frame in MALFORMED:
        for client in (stranger, a):
            await client.socket.send(frame)
            answer = await client.next()
            assert (answer["type"], answer["fatal"]) == ("error", False), frame
            assert answer["code"] != "internal", frame

    assert (await play_game(a, b, "b"))["reason"] == "four"


async def test_a_bad_message_spoils_only_itself_in_a_batch(url):
    await join(url, "b")
    client = await dial(url)
    hello = {"type": "hello", "protocol": 1, "name": "a", "token": "x" * 16, "kind": "bot"}

    await client.socket.send(msgpack.packb([hello, 7, {"type": "challenge", "opponent": "b"}]))

    answers = [msgpack.unpackb(await client.socket.recv()) for _ in range(4)]
    assert [answer["type"] for answer in answers] == ["welcome", "error", "start", "turn"]


async def test_a_client_that_asked_for_batches_gets_one_frame_for_one_turn_of_the_server(url):
    a, _ = await join(url, "a", slots=3, batch=True), await join(url, "b", slots=3)

    await a.socket.send(msgpack.packb([{"type": "challenge", "opponent": "b", "seat": 1}] * 4))

    assert [message["type"] for message in msgpack.unpackb(await a.socket.recv())] == ["start"] * 3


async def test_a_frame_past_the_limit_closes_the_connection(url):
    client = await join(url, "a")

    with pytest.raises(ConnectionClosed, match="1009"):
        await client.socket.send(bytes(limits.FRAME_BYTES + 1))
        await client.next()


async def test_a_client_that_never_says_hello_is_sent_away(url, monkeypatch):
    monkeypatch.setattr(limits, "HELLO_SECONDS", 0.05)
    client = await dial(url)

    assert (await client.next())["code"] == "no_hello"
    await client.socket.wait_closed()


async def test_a_class_behind_one_address_fits(url):
    students = [knock(url, f"student {number}", via="192.0.2.1") for number in range(200)]

    assert {answer["type"] for _, answer in await asyncio.gather(*students)} == {"welcome"}


async def test_new_names_are_limited_by_the_address_that_the_proxy_saw(url, monkeypatch):
    monkeypatch.setattr(limits, "NEW_NAMES_PER_ADDRESS_HOUR", 1)
    await join(url, "a", via="192.0.2.1")

    _, answer = await knock(url, "b", via="192.0.2.77, 192.0.2.1")

    assert answer["code"] == "limit"
    await join(url, "a", via="192.0.2.1")
    await join(url, "b", via="192.0.2.2")


async def test_connections_are_limited_by_address_and_in_all(url, monkeypatch):
    monkeypatch.setattr(limits, "CONNECTIONS_PER_ADDRESS", 1)
    monkeypatch.setattr(limits, "CONNECTIONS", 2)
    first = await join(url, via="2001:db8::1")

    with pytest.raises(InvalidStatus, match="429"):
        await join(url, via="2001:db8::2")
    second = await join(url, via="192.0.2.1")
    with pytest.raises(InvalidStatus, match="503"):
        await join(url)
    await asyncio.gather(first.socket.close(), second.socket.close())


async def test_a_client_in_debt_is_not_read_while_others_play(url, monkeypatch):
    monkeypatch.setattr(limits, "POINTS_PER_SECOND", 0.001)
    monkeypatch.setattr(limits, "SAVED_POINTS", 10 * limits.MESSAGE_POINTS)
    flooder, a, b = [await join(url, name, batch=True) for name in ("flooder", "a", "b")]

    for _ in range(100):
        await flooder.send("nonsense")

    assert (await play_game(a, b, "b"))["reason"] == "four"
    await join(url, "flooder")  # Its `replaced` marks the end of what the first was sent.
    codes = [(await flooder.next())["code"] for _ in range(12)]
    assert codes == ["unknown_type"] * 11 + ["replaced"]


async def test_the_operator_is_read_whatever_it_has_spent(url, monkeypatch):
    monkeypatch.setattr(limits, "POINTS_PER_SECOND", 0.001)
    monkeypatch.setattr(limits, "SAVED_POINTS", limits.MESSAGE_POINTS)
    operator = await join(url, token=OPERATOR)

    for _ in range(10):
        await operator.send("nonsense")
        assert (await operator.next())["code"] == "unknown_type"


async def test_whole_and_fragmented_frames_keep_their_order(url):
    client = await join(url, "a")
    frames = [msgpack.packb({"type": "resign", "game": str(number)}) for number in range(6)]

    for number, frame in enumerate(frames):
        await client.socket.send([frame[:4], frame[4:]] if number % 3 == 1 else frame)

    assert [(await client.next())["game"] for _ in frames] == list("012345")


async def test_a_flood_of_pings_is_dropped(url):
    client = await join(url, "a")

    client.socket.transport.write(b"\x89\x80\0\0\0\0" * 3 * limits.CONTROL_FRAMES_PER_SECOND)

    with pytest.raises(ConnectionClosed):
        await client.next()
