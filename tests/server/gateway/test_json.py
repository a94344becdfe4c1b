"""Text frames, and request ids in both encodings."""

import asyncio
import json

import pytest
from websockets.exceptions import ConnectionClosed

from dropfour_server import limits
from tests.support import PATIENCE
from tests.wire import Client, dial, join, play_game, server_here, token_of


class JsonClient(Client):
    async def send(self, type, **fields):
        await self.socket.send(json.dumps({"type": type, **fields}))

    async def next(self):
        frame = await asyncio.wait_for(self.socket.recv(), PATIENCE)
        assert isinstance(frame, str)
        return json.loads(frame)


async def join_in_json(url, name):
    client = JsonClient((await dial(url)).socket)
    await client.ask("hello", "welcome", protocol=1, name=name, token=token_of(name), kind="bot")
    return client


@pytest.fixture
async def url():
    async with server_here() as url:
        yield url


async def test_a_json_bot_plays_a_msgpack_bot_and_both_follow_the_same_news(url):
    a, b = await join_in_json(url, "Zoë"), await join(url, "b")

    end = await play_game(a, b, "b")

    assert (end["winner"], end["reason"]) == (0, "four")
    assert await a.ask("get_standings", "standings") == await b.ask("get_standings", "standings")
    assert (await a.ask("watch", "position", game=end["game"]))["line"] == [0, 2, 4, 6]


async def test_json_has_msgpacks_limits(url):
    client = await join_in_json(url, "a")

    for frame in [
        "",
        '{"type": "seek"} {}',
        "[" * 100_000,
        "[" * 900 + "]" * 900,
        '{"type": "seek", "x": [[[[[[[[[1]]]]]]]]]}',
        json.dumps([{"type": "seek"}] * 1025),
        json.dumps({"type": "move", "game": "g", "ply": 2**64, "column": 0}),
        '{"type": "move", "game": "g", "ply": 0, "column": ' + "9" * 10_000 + "}",
        '{"type": "move", "game": "g", "ply": 0, "column": 3.0}',
        '{"type": "move", "game": "g", "ply": 0, "column": NaN}',
        '{"type": "get_profile", "name": "\\ud800"}',
        '{"type": "ping", "request_id": [1]}',
        '{"type": "ping", "request_id": true}',
        json.dumps({"type": "ping", "request_id": "x" * 65}),
    ]:
        await client.socket.send(frame)
        assert (await client.next())["code"] == "malformed", frame[:80]
    with pytest.raises(ConnectionClosed):
        await client.ask("ping", "pong", padding="x" * limits.FRAME_BYTES)


@pytest.mark.parametrize("joining", [join, join_in_json])
async def test_answers_and_errors_carry_their_requests_id_and_news_does_not(url, joining):
    client = await joining(url, "a")

    await client.send("get_profile", name="nobody", request_id=0)
    await client.send("get_standings", follow=True, request_id="two")
    await client.send("get_games")
    await client.send("move", game="g", ply=0, column=0, request_id=4)
    await client.send("dance", request_id=5)
    await client.send("ping", request_id=6)
    answers = [await client.next() for _ in range(6)]
    await join(url, "newcomer")

    assert {answer.get("request_id"): answer.get("code", answer["type"]) for answer in answers} == {
        0: "unknown_player",
        "two": "standings",
        None: "games",
        4: "game_over",
        5: "unknown_type",
        6: "pong",
    }
    assert "request_id" not in await client.expect("standings")


async def test_a_late_refusal_names_its_challenge_and_nobody_else_hears_the_id(url):
    a, b = await join(url, "a", kind="human"), await join(url, "b", kind="human")

    await a.send("challenge", opponent="b", request_id="mine")
    assert "request_id" not in await b.expect("offer")
    await b.send("decline", challenger="a", request_id="theirs")

    refusal = await a.next()
    assert (refusal["code"], refusal["request_id"]) == ("declined", "mine")
