from contextlib import aclosing
from itertools import count

import psutil
import pytest

from dropfour_bots.spec import parse_spec
from dropfour_client.games.driver import private_driver
from dropfour_client.games.loaded import BotLaunch, CannotLoad
from dropfour_client.games.served import PlayerGone, ServerGone
from dropfour_protocol import DropfourError
from dropfour_protocol.messages import Schedule
from tests.bots.outside import returning, write

ANN, BOB = BotLaunch("ann", parse_spec("random"), 8), BotLaunch("dumb", parse_spec("dumb"), 8)


def order(game, **fields):
    return Schedule(str(game), ("ann", "dumb"), move_ms=60_000, seed=1, **fields)


def own_child(word):
    return next(c for c in psutil.Process().children() if word in c.cmdline())


async def test_records_come_in_the_order_given_and_a_bot_can_be_started_again():
    async with private_driver() as driver:
        async with driver.players(ANN, BOB):
            orders = [order(n, opening=(n % 7, n // 7)) for n in range(49)]
            records = [record async for record, _ in driver.play(orders, ahead=32)]
        async with driver.players(ANN, BOB):
            [again] = [record async for record, _ in driver.play([order("x", opening=(0, 0))])]
            with pytest.raises(DropfourError, match="refused"):
                await anext(driver.play([order("bad", opening=(0,) * 7)]))

    assert [(r.game, r.moves[:2]) for r in records] == [(o.game, o.opening) for o in orders]
    assert again.moves == records[0].moves


@pytest.mark.parametrize(("victim", "error"), [("--name=ann", PlayerGone), ("serve", ServerGone)])
async def test_a_dead_process_ends_the_wait(victim, error):
    async with (
        private_driver() as driver,
        driver.players(ANN, BOB),
        aclosing(driver.play(map(order, count()))) as records,
    ):
        await anext(records)
        own_child(victim).kill()
        with pytest.raises(error):
            async for _ in records:
                pass


async def test_a_bot_that_cannot_start_says_why():
    async with private_driver() as driver:
        with pytest.raises(CannotLoad, match="random has no option 'depth'"):
            async with driver.players(BOB, BotLaunch("ann", parse_spec("random:depth=3"))):
                pass


async def test_two_files_need_no_server_and_play_the_games_that_it_would_referee(tmp_path):
    file = parse_spec(
        str(write(tmp_path / "bot.py", returning("turn.rng.choice(turn.board.open_columns)")))
    )
    games = {}
    for spec in (file, ANN.spec):
        async with (
            private_driver() as driver,
            driver.players(
                BotLaunch("ann", spec, core=ANN.core), BotLaunch("dumb", file, core=ANN.core)
            ),
        ):
            has_server = any("serve" in child.cmdline() for child in psutil.Process().children())
            orders = [order(n, opening=(n,)) for n in range(4)]
            games[has_server] = [(r.moves, r.winner) async for r, _ in driver.play(orders)]

    assert games[False] == games[True]
