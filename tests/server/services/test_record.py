"""Standings, history and watching, over the wire."""

import asyncio
import json

import pytest

from dropfour_server import limits
from dropfour_server.store import notes
from dropfour_server.store.database import open_database
from tests.wire import FIRST_WINS, OPERATOR, http, join, play_game, server_here, stored_games

SECOND_WINS = (6, *FIRST_WINS)


async def ladder(url):
    rows = json.loads((await http(url, "/ladder.json"))[1])
    return {row.pop("name"): row | {"online": None} for row in rows}


async def human_and_bot(url):
    return await join(url, "ann", kind="human"), await join(url, "bot")


async def test_a_rated_game_reaches_the_standings_the_followers_and_the_human():
    async with server_here(anchor="bot") as url:
        ann, bot = await human_and_bot(url)
        follower = await join(url)
        before = await follower.ask("get_standings", "standings", follow=True)

        end = await play_game(ann, bot, "bot")

        rows = await ladder(url)
        rating = await ann.expect("rating")
        assert [row["games"] for row in before["rows"]] == [0, 0]
        assert (await follower.expect("standings"))["rows"][0]["wins"] == 1
        assert (rating["game"], rating["before"]) == (end["game"], None)
        assert rating["after"] == rows["ann"]["shown"] > rows["bot"]["shown"] == 1000
        assert rows["ann"]["rating"] > rows["bot"]["rating"] == 1500
        assert rows["ann"]["at_least"] < rows["ann"]["rating"]


async def test_repeats_count_in_the_tallies_only_and_unrated_games_nowhere():
    async with server_here() as url:
        ann, bot = await human_and_bot(url)
        await play_game(ann, bot, "bot")
        once = (await ladder(url))["ann"]

        for _ in range(49):
            await play_game(ann, bot, "bot")
        await play_game(ann, bot, "bot", SECOND_WINS, rated=False)

        assert (await ladder(url))["ann"] == once | {"games": 50, "wins": 50}


@pytest.mark.parametrize("checkpoint", ["kept", "damaged"])
async def test_the_ladder_and_the_tokens_outlive_the_server(location, checkpoint):
    async with server_here(location) as url:
        ann, bot = await human_and_bot(url)
        for columns in (FIRST_WINS, SECOND_WINS, FIRST_WINS):
            await play_game(ann, bot, "bot", columns)
        before = await ladder(url)
    if checkpoint == "damaged":
        with open_database(location) as database:
            await database.write(notes.save, "ledger", b"\xff" * 40)

    async with server_here(location) as url:
        assert await ladder(url) == before
        ann, bot = await human_and_bot(url)
        await play_game(ann, bot, "bot")
        assert (await ladder(url))["ann"] == before["ann"] | {"games": 4, "wins": 3}


async def test_a_profile_has_the_record_against_each_opponent_and_a_chart():
    async with server_here() as url:
        ann, bot = await human_and_bot(url)
        await play_game(ann, bot, "bot", SECOND_WINS)

        profile = await bot.ask("get_profile", "profile", name="ANN")

        assert profile["opponents"] == [{"opponent": "bot", "wins": 0, "losses": 1, "draws": 0}]
        assert [rating for _, rating in profile["chart"]] == [profile["standing"]["shown"]]


async def test_long_standings_come_in_pages(monkeypatch):
    monkeypatch.setattr(limits, "STANDINGS_ROWS", 2)
    async with server_here() as url:
        clients = [await join(url, name) for name in "abc"]

        pages = [await clients[0].ask("get_standings", "standings", skip=skip) for skip in (0, 2)]

        assert [[row["name"] for row in page["rows"]] for page in pages] == [["a", "b"], ["c"]]


async def test_a_spectator_finds_a_game_follows_it_and_can_still_see_it_afterwards():
    async with server_here() as url:
        (ann, _bot), spectator = await human_and_bot(url), await join(url)
        turn = await ann.ask("challenge", "turn", opponent="bot")
        (live,) = (await spectator.ask("get_live_games", "live_games"))["running"]

        assert (await spectator.ask("watch", "position", game=live["game"]))["moves"] == []
        await ann.move(turn, 3)
        position = await spectator.expect("position")
        assert (position["moves"], position["move_ms"]) == ([3], [30_000, 2000])
        await ann.send("resign", game=turn["game"])
        end = await spectator.expect("end")
        assert await spectator.ask("watch", "end", game=live["game"]) == end
        assert (await spectator.ask("get_live_games", "live_games"))["recent"][0]["ply"] == 1


async def test_a_scheduled_id_is_played_once_even_across_a_restart(location):
    results = []
    for attempt in range(2):
        async with server_here(location) as url:
            a, _b = await join(url, "a"), await join(url, "b")
            operator = await join(url, token=OPERATOR)
            await operator.send("schedule", game="final", players=["a", "b"])
            if attempt == 0:
                await a.send("resign", game=(await a.expect("start"))["game"])
            results.append((await operator.expect("result"))["record"])
            assert await stored_games(url) == results[:1]

    assert results[0] == results[1]


async def test_the_http_routes():
    async with server_here() as url:
        await play_game(*await human_and_bot(url), "bot")

        assert await http(url, "/healthz?probe=1") == (200, "ok\n")
        assert (await http(url, "/healthz", "DELETE"))[0] == 405
        assert (await http(url, "/elsewhere"))[0] == 404
        metrics = (await http(url, "/metrics"))[1].splitlines()
        assert {'dropfour_games_total{reason="four"} 1.0', "dropfour_moves_total 7.0"} < {*metrics}
        assert "# TYPE dropfour_stalled_seconds_total counter" in metrics


@pytest.mark.parametrize("path", ["/", "/healthz", "/ladder.json", "/elsewhere"])
async def test_head_is_get_without_the_body(path):
    async def ask(method):
        reader, writer = await asyncio.open_connection(*url.removeprefix("ws://").split(":"))
        writer.write(f"{method} {path} HTTP/1.1\r\nHost: arena\r\n\r\n".encode())
        head, _, body = (await reader.read()).partition(b"\r\n\r\n")
        writer.close()
        return [line for line in head.splitlines() if not line.startswith(b"Date")], body

    async with server_here() as url:
        headers, body = await ask("GET")

        assert body and await ask("HEAD") == (headers, b"")


async def test_the_operator_voids_a_players_games_for_good_until_it_is_undone(location):
    async def void(url, **undo):
        await (await join(url, token=OPERATOR)).ask("void", "done", name="BEN", **undo)

    async with server_here(location) as url:
        (ann, bot), ben = await human_and_bot(url), await join(url, "ben", kind="human")
        await play_game(ann, bot, "bot")
        without = await ladder(url)
        await play_game(ben, bot, "bot", SECOND_WINS)
        whole = await ladder(url)
        await ben.send("void", name="ann")
        while (refusal := await ben.next())["type"] != "error":
            pass
        await void(url)
        assert (refusal["code"], await ladder(url)) == ("not_operator", without)

    async with server_here(location) as url:
        assert await ladder(url) == {name: without[name] for name in ("ann", "bot")}
        await void(url, undo=True)
        assert await ladder(url) == whole
        assert len(await stored_games(url)) == 2
