"""A live ladder goes on, in the same order, while students try every trick against it."""

import asyncio
import json
import signal
from collections import defaultdict
from contextlib import AsyncExitStack, aclosing
from random import Random

from dropfour_protocol import Board
from dropfour_protocol import messages as wire
from dropfour_protocol.connection import Session, connected
from tests.faults.rig import Server
from tests.support import eventually
from tests.wire import OPERATOR, http, knock, token_of

STRENGTHS = {"ace": 2400, "bea": 2100, "cyd": 1800, "dov": 1500, "eli": 1200, "fay": 900}
HONEST = list(STRENGTHS)
STRENGTHS |= {"sly": 1350, "feeder": 2100, "person": 2100, "quitter": 1350}


class Script:
    """Each side loses as often as the strengths say, with no luck, so that the order is steady."""

    def __init__(self):
        self._losers, self._points_due = {}, defaultdict(lambda: 0.5)

    def loser(self, game, names):
        if game not in self._losers:
            weak, strong = pair = tuple(
                sorted(names, key=lambda name: (STRENGTHS.get(name, 0), name))
            )
            gap = STRENGTHS.get(strong, 0) - STRENGTHS.get(weak, 0)
            upset, self._points_due[pair] = divmod(
                self._points_due[pair] + 1 / (1 + 10 ** (gap / 400)), 1
            )
            is_thrown = weak == "sly" and strong in ("feeder", "person")
            self._losers[game] = strong if upset or is_thrown else weak
        return self._losers[game]


class Bot:
    """Seeks, makes a few random moves so that games differ, and resigns those it is to lose."""

    kind = "bot"

    def __init__(self, url, script, name):
        self.url, self.script, self.name, self.version = url, script, name, 0
        self.starts, self.ends, self.waits = {}, {}, []

    @property
    def ladder_games(self):
        return sum(self.starts[game].opening > 0 for game in self.ends)

    def on_welcome(self):
        self.session.send(wire.Seek())

    def on_end(self):
        """Return True to come back as a new version."""

    async def run(self):
        while True:
            hello = wire.Hello(1, self.name, token_of(self.name), self.kind, version=self.version)
            self.session = Session(self.url, hello)
            async with aclosing(self.session.events()) as events:
                async for event in events:
                    if self.hear(event):
                        break
            self.version += 1

    def hear(self, event):
        match event:
            case wire.Welcome():
                self.on_welcome()
            case wire.Start():
                self.starts[event.game] = event
            case wire.Turn(game=game, moves=moves):
                names = self.name, self.starts[game].opponent
                if len(moves) > 4 and self.script.loser(game, names) == self.name:
                    self.session.send(wire.Resign(game))
                else:
                    board = Board.after(moves)
                    quiet = set(board.open_columns) - set(board.winning_columns(board.to_move))
                    column = Random(event.seed).choice(sorted(quiet))
                    self.session.send(wire.Move(game, len(moves), column))
            case wire.End() if event.game in self.starts:
                self.ends[event.game] = event
                return self.on_end()
            case wire.Waiting():
                self.waits.append(event)
        return False


class Editor(Bot):
    """Tries one new version after another, unless this one has been lucky."""

    def on_end(self):
        latest = list(self.ends.values())[-40:]
        wins = sum(end.winner == self.starts[end.game].seat for end in latest)
        return len(self.ends) % 40 == 0 and len(self.ends) < 200 and wins < 30


class Quitter(Bot):
    """Cancels or reconnects after every win, to get out of the rest of the pair."""

    def on_end(self):
        end = next(reversed(self.ends.values()))
        if end.winner == self.starts[end.game].seat:
            self.session.send(wire.Cancel())
            return True
        return False


class Person(Bot):
    """Earns a rating against the best, and hands it to `sly`."""

    kind = "human"

    def on_welcome(self):
        self.on_end()

    def hear(self, event):
        if isinstance(event, wire.Error) and event.code == "offline":  # `sly` is between versions.
            self.on_end()
        return super().hear(event)

    def on_end(self):
        if len(self.ends) < 60:
            self.session.send(wire.Challenge("ace" if len(self.ends) < 20 else "sly"))


async def hold(stack, url, name, kind):
    """Challenge every honest bot to the longest game, and never move."""
    hello = wire.Hello(1, name, token_of(name), kind, slots=30)
    holder = await stack.enter_async_context(connected(url, hello))
    for opponent in HONEST:
        holder.send(wire.Challenge(opponent, move_ms=3_600_000))
    await holder.ask(wire.GetLiveGames(), wire.LiveGames)


async def play_on(bots, games, seconds):
    wanted = {bot: bot.ladder_games + games for bot in bots}
    async with asyncio.timeout(seconds):
        while any(bot.ladder_games < wanted[bot] for bot in bots):
            await asyncio.sleep(0.1)


async def test_honest_bots_play_on_in_the_same_order_among_students(tmp_path, full):
    async with Server(tmp_path / "arena.db") as server, AsyncExitStack() as stack:
        url, script = server.url, Script()
        operator = await stack.enter_async_context(connected(url, wire.Hello(1, token=OPERATOR)))

        async def start(*bots):
            for bot in bots:
                stack.callback(asyncio.create_task(bot.run()).cancel)
            await eventually(lambda: all(bot.starts for bot in bots))

        honest = [Bot(url, script, name) for name in HONEST]
        await start(
            *honest,
            Editor(url, script, "sly"),
            Bot(url, script, "feeder"),
            quitter := Quitter(url, script, "quitter"),
        )
        await start(person := Person(url, script, "person"))
        assert (await knock(url, "\u0430ce"))[1]["code"] == "bad_name"

        await hold(stack, url, "rogue", "bot")
        await eventually(
            lambda: any(s.opponent == "rogue" for b in honest for s in b.starts.values())
        )
        await operator.ask(wire.Ban("rogue"), wire.Done)
        await play_on(honest, 2, seconds=20)
        if full:
            async with AsyncExitStack() as leavers:
                for number in range(10):
                    await hold(leavers, url, f"leaver {number}", ("bot", "human")[number % 2])
                await asyncio.sleep(2)
            await play_on(honest, 4, seconds=30)
            async with AsyncExitStack() as silent:
                for number in range(10):
                    await hold(silent, url, f"silent {number}", "bot")
                await play_on(honest, 20, seconds=400)
            assert any("silent" in wait.message for bot in honest for wait in bot.waits)
        async with asyncio.timeout(600 if full else 100):
            while min(bot.ladder_games for bot in honest) < (300 if full else 80):
                await asyncio.sleep(0.1)
        await eventually(lambda: len(person.ends) >= 30)

        rows = json.loads((await http(url, "/ladder.json"))[1])
        await operator.ask(wire.Void("feeder"), wire.Done)
        after_void = json.loads((await http(url, "/ladder.json"))[1])
        assert await server.stop(signal.SIGTERM) == 0

    for standings in (rows, after_void):
        order = [row["name"] for row in standings]
        assert [name for name in order if name in HONEST] == HONEST, standings
        assert order.index("sly") > order.index("cyd")
    seats = [start.seat for start in quitter.starts.values()]
    assert abs(seats.count(0) - seats.count(1)) <= 1
