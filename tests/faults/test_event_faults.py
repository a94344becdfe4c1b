import asyncio
import csv
import json
import signal
from random import Random

import psutil
import pytest

from dropfour_protocol.messages import End
from tests.faults.rig import Player, Server, playing
from tests.faults.test_hosting_faults import LEAGUE, STEADY, children_named, submit
from tests.support import dropfour, eventually
from tests.wire import OPERATOR, join, stored_games, token_of


async def test_an_event_survives_kills_with_each_game_counted_once(location, tmp_path, full):
    for number, format in enumerate(["swiss", "knockout", "round-robin"][: 3 if full else 1], 1):
        await play_with_kills(number, format, location, tmp_path / format, full)


async def test_hosted_bots_lose_no_game_of_an_event_to_a_kill(location, full):
    if not full:
        pytest.skip("only under `make faults`")
    names = [f"bot{n}" for n in range(4)]
    terms = {"title": "Cup", "format": "round-robin", "move_ms": 60_000, "games": 4}
    async with Server(location, *LEAGUE) as server:
        await submit(server.url, **dict.fromkeys(names, STEADY))

        async def are_playing():
            games = await stored_games(server.url)
            return {name for game in games for name in game["players"]} == set(names)

        await eventually(are_playing)
        # With no wait, a bot that was blamed for our absence would be a no-show at once.
        await begin(server.url, 1, terms | {"wait_ms": 0, "pause_ms": 0}, names)
        for victim in ["hosting", "server"] * 2:
            await once(server.url, 1, has_a_game_running)
            if victim == "server":
                await server.stop(signal.SIGKILL)
                await server.start()
            else:
                (hosting,) = children_named(psutil.Process(server.process.pid), "hosting")
                hosting.kill()
            before = games_counted(await once(server.url, 1, bool))
            await once(server.url, 1, lambda event, before=before: games_counted(event) > before)
        event = await once(server.url, 1, is_finished)
        stored = [game for game in await stored_games(server.url) if game["game"][:5] == "event"]

    assert len(stored) == games_counted(event) == 24
    assert {game["reason"] for game in stored} <= {"four", "full"}
    assert {row["status"] for row in event["rows"]} == {"in"}


async def begin(url, number, terms, names):
    operator = await join(url, token=OPERATOR)
    await operator.ask("create_event", "event", terms=terms)
    for name in names:
        await operator.ask("join_event", "event", event=number, name=name, token=token_of(name))
    await operator.ask("start_event", "event", event=number)


async def once(url, number, condition):
    """The event, as soon as it meets the condition."""
    spectator = await join(url, token=OPERATOR)

    async def is_met():
        event = await spectator.ask("get_event", "event", event=number)
        return condition(event) and event

    return await eventually(is_met)


def is_finished(event):
    return event["summary"]["state"] == "finished"


def has_a_game_running(event):
    return any(pairing["state"] == "playing" for pairing in event["pairings"][-1])


def games_counted(event):
    return sum(row["points"] for row in event["rows"])


async def play_with_kills(number, format, location, out, full):
    rng, names = Random(1), [f"bot{n}" for n in range(11 if full else 5)]
    terms = {"title": "Cup", "format": format, "move_ms": 60_000, "pause_ms": 0, "games": 2}
    async with Server(location) as server:
        bots = [Player(server.url, name, think_seconds=0.03) for name in names]

        def ends():
            return [end for bot in bots for end in bot.heard(End) if end.reason != "aborted"]

        async with playing(*bots):
            await begin(server.url, number, terms, names)
            for kill in range(8 if full else 1):
                await eventually(lambda kill=kill: len(ends()) > 4 * kill)
                await asyncio.sleep(rng.random() * 0.3)
                await server.stop(signal.SIGKILL)
                await server.start()
            await once(server.url, number, is_finished)
        games = await stored_games(server.url)
        stored = [game for game in games if game["game"].startswith(f"event{number}-")]
        shown = await asyncio.to_thread(
            dropfour, "event", "show", number, "--server", server.url, "--out", out, "--json"
        )

    def essence(games):
        return sorted((game["players"], game["moves"], str(game["winner"])) for game in games)

    exported = list(map(json.loads, (out / "games.jsonl").read_text().splitlines()))
    gradebook = list(csv.DictReader((out / "standings.csv").open(encoding="utf-8-sig")))
    assert essence(exported) == essence(stored)
    assert {end.game for end in ends()} <= {game["game"] for game in stored}
    assert {game["reason"] for game in stored} <= {"four", "full"}
    assert {row["name"]: (int(row["rank"]), float(row["points"])) for row in gradebook} == {
        row["name"]: (row["rank"], row["points"]) for row in json.loads(shown.stdout)["rows"]
    }
    if format != "knockout":
        rounds = json.loads(shown.stdout)["summary"]["rounds"]
        assert len(stored) == 2 * rounds * (len(names) // 2)
