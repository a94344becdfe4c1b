"""Renaming, removing and seasons, on each kind of database and across a restart."""

import pytest

from tests.wire import OPERATOR, join, knock, play_game, server_here, stored_games, token_of

CUP = {"title": "Cup", "format": "knockout", "move_ms": 60_000, "games": 1}


async def ada_beats_bob(url):
    ada, bob = await join(url, "ada", kind="human"), await join(url, "bob")
    await play_game(ada, bob, "bob")
    return ada, bob


async def records(url, **request):
    rows = (await (await join(url)).ask("get_standings", "standings", **request))["rows"]
    return {row["name"]: (row["wins"], row["losses"]) for row in rows if row["games"]}


async def refusal(client, type, **fields):
    await client.send(type, **fields)
    return (await client.expect("error"))["code"]


async def test_a_renamed_player_keeps_everything_even_in_the_middle_of_an_event(location):
    async with server_here(location) as url:
        (ada, bob), operator = await ada_beats_bob(url), await join(url, token=OPERATOR)
        await operator.ask("end_season", "done", name="Autumn")
        await play_game(ada, bob, "bob")
        await operator.ask("create_event", "event", terms=CUP)
        for player in (ada, bob):
            await player.ask("join_event", "event", event=1)
        await operator.ask("start_event", "event", event=1)
        await bob.expect("start")

        await operator.ask("rename", "done", name="ADA", to="Grace")

        assert (await bob.expect("end"))["reason"] == "aborted"
        assert await records(url) == {"Grace": (1, 0), "bob": (0, 1)}
    async with server_here(location) as url:
        await join(url, "ada", kind="human", token="a-newcomer-with-the-old-name")
        grace, welcome = await knock(url, "ada", kind="human")
        await join(url, "bob")

        assert (welcome["name"], (await grace.expect("start"))["event"]) == ("Grace", 1)
        assert await records(url) == await records(url, season="autumn")
        assert [game["players"] for game in await stored_games(url)] == [["Grace", "bob"]] * 2


async def test_a_removed_players_name_goes_and_its_opponents_record_stays(location):
    async with server_here(location) as url:
        await ada_beats_bob(url)
    async with server_here(location) as url:
        operator = await join(url, token=OPERATOR)
        await operator.ask("remove", "done", name="ada")
    async with server_here(location) as url:
        operator = await join(url, token=OPERATOR)
        profile = await operator.ask("get_profile", "profile", name="bob")

        assert await records(url) == {"bob": (0, 1)}
        assert [met["opponent"] for met in profile["opponents"]] == ["Removed 1"]
        assert (await operator.ask("get_players", "players"))["total"] == 1
        assert (await knock(url, "Removed 1", token=token_of("ada")))[1]["code"] == "bad_token"
        for type, fields in {
            "remove": {},
            "rename": {"to": "ada"},
            "ban": {"lift": True},
            "set_token": {"token": token_of("ada"), "replace": True},
        }.items():
            assert await refusal(operator, type, name="Removed 1", **fields) == "unknown_player"


async def test_a_new_season_starts_empty_and_the_old_one_stays_readable(location):
    async with server_here(location) as url:
        await ada_beats_bob(url)
    async with server_here(location) as url:
        operator = await join(url, token=OPERATOR)
        await operator.ask("end_season", "done", name="Autumn")

        assert await records(url) == {}
        assert await refusal(operator, "end_season", name="autumn") == "name_taken"
        assert await refusal(operator, "get_standings", season="Spring") == "unknown_season"
    async with server_here(location) as url:
        assert await records(url) == {}
        ada, _ = await ada_beats_bob(url)

        assert (await ada.expect("rating"))["unchanged"] is None
        assert await records(url, season="Autumn") == {"ada": (1, 0), "bob": (0, 1)}
        assert await records(url) == {"ada": (1, 0), "bob": (0, 1)}


async def test_a_banned_player_leaves_the_standings_until_the_ban_is_lifted():
    async with server_here() as url:
        await ada_beats_bob(url)
        operator = await join(url, token=OPERATOR)

        await operator.ask("ban", "done", name="ada")
        assert await records(url) == {"bob": (0, 1)}
        await operator.ask("ban", "done", name="ada", lift=True)
        assert len(await records(url)) == 2


@pytest.mark.parametrize("taken", ["BOB", "b\u043eb", "dumb", "[x]"])
async def test_a_name_that_is_taken_or_bad_changes_nothing(taken):
    async with server_here(house_names={"dumb"}) as url:
        await ada_beats_bob(url)
        operator = await join(url, token=OPERATOR)

        assert await refusal(operator, "rename", name="ada", to=taken) == "name_taken"
        await operator.ask("rename", "done", name="ada", to="Ada")
        assert "Ada" in await records(url)


async def test_only_the_operator_runs_the_league_and_only_an_owner_enters_a_name():
    async with server_here() as url:
        (ada, _), operator = await ada_beats_bob(url), await join(url, token=OPERATOR)
        await operator.ask("create_event", "event", terms=CUP | {"only": "bot"})
        for type, fields in {
            "get_status": {},
            "get_players": {},
            "rename": {"name": "bob", "to": "x"},
            "remove": {"name": "bob"},
            "end_season": {"name": "x"},
            "create_event": {"terms": CUP},
            "start_event": {"event": 1},
            "cancel_event": {"event": 1},
        }.items():
            assert await refusal(ada, type, **fields) == "not_operator"

        assert await refusal(ada, "join_event", event=1) == "event_closed"
        for stranger in (ada, operator):
            assert await refusal(stranger, "join_event", event=1, name="bob") == "not_a_player"
        entered = await ada.ask("join_event", "event", event=1, name="bob", token=token_of("bob"))
        assert [row["name"] for row in entered["rows"]] == ["bob"]
        assert await refusal(operator, "start_event", event=1) == "bad_event"
