import asyncio
import signal
import time
from random import Random

from dropfour_bots.spec import parse_spec
from dropfour_client.local.processes import bot_process
from dropfour_protocol.messages import End, Start, Turn
from tests.faults.rig import Player, Server, more, playing
from tests.support import eventually
from tests.wire import join, stored_games


async def test_sigkill_under_load_loses_and_changes_no_announced_result(location, full):
    rng = Random(1)
    async with (
        Server(location) as server,
        bot_process(parse_spec("random"), server.url, name="bot") as bot,
    ):
        await bot.ready()
        quick = Player(server.url, "quick", slots=16)
        slow = Player(server.url, "slow", slots=16, think_seconds=0.3)
        quick.keep_challenging("bot", 16)
        slow.keep_challenging("bot", 16, move_ms=20_000)
        async with playing(quick, slow):
            for _ in range(20 if full else 1):
                await more(lambda: slow.heard(End))
                await more(lambda: quick.heard(End), rng.randint(1, 200))
                await server.stop(signal.SIGKILL)
                await server.start()
            quick.on_event = slow.on_event = lambda event: None
            interrupted = set(slow.running)
            await eventually(lambda: not interrupted & slow.running)
            ends = quick.heard(End) + slow.heard(End)
            games = await stored_games(server.url)

    stored = {g["game"]: End(g["game"], (*g["moves"],), g["reason"], g["winner"]) for g in games}
    results = [end for end in ends if end.reason != "aborted"]
    assert len(stored) == len(games)
    assert len({end.game for end in ends}) == len(ends)
    assert [stored.get(end.game) for end in results] == results
    assert interrupted & stored.keys()
    assert {game["reason"] for game in games} <= {"four", "full"}
    # Only a game too young to have been saved may be called off.
    assert not stored.keys() & {end.game for end in ends if end.reason == "aborted"}


async def test_sigterm_loses_no_game_and_no_move(location):
    async with Server(location) as server:
        a, b = (Player(server.url, name, slots=32, think_seconds=0.02) for name in "ab")
        a.keep_challenging("b", 32, move_ms=60_000)
        async with playing(a, b):
            await more(lambda: a.heard(End), 20)
            a.on_event = lambda event: None
            assert await server.stop(signal.SIGTERM) == 0
            await server.start()
            await eventually(lambda: not a.running and not b.running)
        games = await stored_games(server.url)

    assert {game["game"] for game in games} == {start.game for start in a.heard(Start)}
    for player in (a, b):
        plies = {}
        for turn in player.heard(Turn):
            assert len(turn.moves) >= plies.get(turn.game, 0)
            plies[turn.game] = len(turn.moves)


async def test_downtime_is_charged_to_nobody(tmp_path):
    async with Server(tmp_path / "arena.db") as server:
        a, _b = await join(server.url, "a"), await join(server.url, "b")
        began = time.monotonic()
        turn = await a.ask("challenge", "turn", opponent="b", move_ms=1, bank_ms=60_000)
        await server.stop(signal.SIGTERM)
        uptime_ms = 1000 * (time.monotonic() - began)
        await server.start()

        again = await (await join(server.url, "a", games=[turn["game"]])).expect("turn")

    assert again["moves"] == turn["moves"]
    assert 60_000 - uptime_ms <= again["bank_ms"] <= 60_000


async def test_nobody_loses_on_time_while_the_server_is_frozen(tmp_path, full):
    async with Server(tmp_path / "arena.db") as server:
        a, b = (Player(server.url, name, slots=10, think_seconds=0.03) for name in "ab")
        a.keep_challenging("b", 10, move_ms=1000)
        async with playing(a, b):
            for _ in range(10 if full else 1):
                await more(lambda: a.heard(Turn), 20)
                server.process.send_signal(signal.SIGSTOP)
                await asyncio.sleep(2)  # The fault itself.
                server.process.send_signal(signal.SIGCONT)
                frozen = set(a.running)
                await eventually(lambda frozen=frozen: not frozen & a.running)

    assert {end.reason for end in a.heard(End)} in ({"four"}, {"four", "full"})
