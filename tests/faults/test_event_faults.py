import asyncio
import csv
import json
import signal
from random import Random

from dropfour_protocol.messages import End
from tests.faults.rig import Player, Server, playing
from tests.support import dropfour, eventually
from tests.wire import OPERATOR, join, stored_games, token_of


async def test_an_event_survives_kills_with_each_game_counted_once(location, tmp_path, full):
    for number, format in enumerate(["swiss", "knockout", "round-robin"][: 3 if full else 1], 1):
        await play_with_kills(number, format, location, tmp_path / format, full)


async def play_with_kills(number, format, location, out, full):
    rng, names = Random(1), [f"bot{n}" for n in range(11 if full else 5)]
    terms = {"title": "Cup", "format": format, "move_ms": 60_000, "pause_ms": 0, "games": 2}
    async with Server(location) as server:
        bots = [Player(server.url, name, think_seconds=0.03) for name in names]

        def ends():
            return [end for bot in bots for end in bot.heard(End) if end.reason != "aborted"]

        async def state():
            spectator = await join(server.url)
            event = await spectator.ask("get_event", "event", event=number)
            await spectator.socket.close()
            return event["summary"]["state"]

        async with playing(*bots):
            operator = await join(server.url, token=OPERATOR)
            await operator.ask("create_event", "event", terms=terms)
            for name in names:
                await operator.ask(
                    "join_event", "event", event=number, name=name, token=token_of(name)
                )
            await operator.ask("start_event", "event", event=number)
            for kill in range(8 if full else 1):
                await eventually(lambda kill=kill: len(ends()) > 4 * kill)
                await asyncio.sleep(rng.random() * 0.3)
                await server.stop(signal.SIGKILL)
                await server.start()
            while await state() != "finished":
                await asyncio.sleep(0.2)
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
