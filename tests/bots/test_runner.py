import asyncio
from contextlib import asynccontextmanager

import pytest

from dropfour_bots import Bot
from dropfour_bots.runner import Runner
from dropfour_bots.thinking import make_turn
from dropfour_protocol import Board
from dropfour_protocol.messages import Hello, Start, Turn
from tests.wire import join, server_here, token_of


class Recorder(Bot):
    def __init__(self, column=3):
        self.column = column
        self.turns = []

    def choose(self, turn):
        self.turns.append(turn)
        return self.column + 0


@asynccontextmanager
async def rival_of(bot, *, seek=False, **hello):
    async with server_here() as url:
        welcomed = asyncio.Event()
        hello = Hello(1, "bot", token_of("bot"), "bot", **hello)
        task = asyncio.create_task(
            Runner(bot, url, hello, seek=seek, on_welcome=welcomed.set).run()
        )
        await welcomed.wait()
        yield await join(url, "rival")
        task.cancel()
        await asyncio.wait([task])


@pytest.mark.parametrize(
    ("clock", "safe_ms"),
    [
        ({"move_ms": 10}, 8),
        ({"move_ms": 2000}, 1900),
        ({"move_ms": 2000, "bank_ms": 44_000}, 3900),
        ({"move_ms": 1000, "lag_ms": 200}, 600),
        ({"move_ms": 1000, "waited_ms": 300, "shared_by": 3}, 200),
        ({"move_ms": 10, "lag_ms": 200}, 1),
    ],
)
def test_safe_time_allows_for_the_bank_lag_and_other_games(clock, safe_ms):
    assert make_turn(Board(), **clock).time_ms == pytest.approx(safe_ms)


@pytest.mark.parametrize("on_the_ladder", [True, False])
async def test_a_challengers_long_clock_does_not_tie_up_a_ladder_bot(on_the_ladder):
    bot = Recorder()
    async with rival_of(bot, seek=on_the_ladder, slots=8) as rival:
        await rival.ask("challenge", "turn", opponent="bot", seat=1, move_ms=3_600_000)

    assert (bot.turns[0].time_ms <= 5000) == on_the_ladder


async def test_challenges_leave_a_ladder_game_its_time():
    bot = Recorder()
    runner = Runner(bot, "ws://127.0.0.1", Hello(1, slots=256), seek=True)
    runner._handle(Start("ladder", 0, "sly", (0, 1, 2, 3), rated=True, opening=4))
    for game in map(str, range(100)):
        runner._handle(Start(game, 0, "sly", (), rated=False, opening=0))
        runner._handle(Turn(game, (), 10_000, 60_000, 0))
    runner._handle(Turn("ladder", (0, 1, 2, 3), 2_000, 60_000, 0))
    runner._send = lambda answer: runner._due.setdefault(answer.game, None)  # Sly replies at once.

    runner._jobs.put(None)
    runner._work()

    *challenges, ladder = bot.turns
    assert sum(turn.time_ms for turn in challenges) <= 1000 < ladder.time_ms


async def test_a_bot_that_raises_loses_as_crashed_and_plays_its_next_game():
    bot = Recorder(column=None)
    async with rival_of(bot, sends_ready=True) as rival:
        end = await rival.ask("challenge", "end", opponent="bot", seat=1)
        bot.column = 2
        turn = await rival.ask("challenge", "turn", opponent="bot", seat=1)

    assert (end["reason"], turn["moves"]) == ("crashed", [2])
