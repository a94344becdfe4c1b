"""Orders in, results out.

async with private_driver() as driver, driver.players(ann, bob):
    async with aclosing(driver.play(orders)) as games:
        async for record, fault in games:
            ...
"""

import asyncio
import logging
import threading
from collections import defaultdict, deque
from collections.abc import AsyncGenerator, AsyncIterator, Iterable, Sequence
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, nullcontext
from functools import partial
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from dropfour_bots.bot import Game
from dropfour_bots.faults import Fault
from dropfour_client.games.direct import play_game
from dropfour_client.games.loaded import (
    BotLaunch,
    CannotLoad,
    LoadedBot,
    LoadedBuiltIn,
    LoadedOutsideBot,
)
from dropfour_client.games.served import ServedGames, served_games
from dropfour_client.games.stalls import Stalls
from dropfour_protocol import Board, DropfourError, Seat
from dropfour_protocol.messages import GameRecord, Schedule
from dropfour_protocol.rules import STANDARD, Rules
from dropfour_protocol.threads import in_thread

log = logging.getLogger(__name__)

_MOST_REPLAYS = 3


class Finished(NamedTuple):
    """`fault` says why an outside bot forfeited."""

    record: GameRecord
    fault: Fault | None = None


class Driver:
    """Several `players` blocks and `play`s may be open at once.

    A built-in bot plays over the wire, so the first one starts a private server. Two outside bots
    are both asked from this process, and need only the server's referee.
    """

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._bots: dict[str, LoadedBot] = {}
        self._turns: dict[threading.Lock, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._held = AsyncExitStack()
        self._starting = asyncio.Lock()
        self._served: ServedGames | None = None
        self._stalls = Stalls()
        self._held.callback(asyncio.create_task(self._stalls.watch()).cancel)

    @asynccontextmanager
    async def players(self, *launches: BotLaunch) -> AsyncIterator[Sequence[LoadedBot]]:
        """Keep these bots loaded, or raise CannotLoad."""
        bots = [(LoadedBuiltIn if x.spec.is_built_in else LoadedOutsideBot)(x) for x in launches]
        tasks = [asyncio.create_task(self._start(bot)) for bot in bots]
        try:
            await asyncio.gather(*tasks)
            yield bots
        finally:
            for bot, task in zip(bots, tasks, strict=True):
                task.cancel()
                self._bots.pop(bot.launch.name, None)
                if self._served:
                    self._served.forget(bot)
            await asyncio.gather(*(bot.aclose() for bot in bots))

    async def play(
        self, orders: Iterable[Schedule], *, ahead: int = 8
    ) -> AsyncGenerator[Finished, None]:
        """Yield the games in the order given, however they finish.

        From `ahead` to twice as many orders wait, so that no bot waits for us: make it a few times
        the games that run at once. Ids must differ. Raises PlayerGone or ServerGone.
        """
        remaining, window = iter(orders), deque[asyncio.Task[Finished]]()
        try:
            while True:
                # In batches, since the server looks in its database once for each. On a thread,
                # since an opening may need the solver, and outside bots' clocks are running.
                if len(window) <= ahead:
                    batch = await asyncio.to_thread(list, islice(remaining, ahead))
                    window.extend(asyncio.create_task(self.play_one(one)) for one in batch)
                if not window:
                    return
                finished = await window[0]
                window.popleft()
                yield finished
        finally:
            for game in window:
                game.cancel()
            await asyncio.gather(*window, return_exceptions=True)
            if window and self._served:
                self._served.withdraw_unwanted()

    async def play_one(self, order: Schedule) -> Finished:
        """A game that a stall of this machine may have decided is played again."""
        bots = [self._bots[name] for name in order.players]
        for replay in range(_MOST_REPLAYS + 1):
            again = replace(order, game=f"{order.game}-again-{replay}") if replay else order
            record, fault = await self._play(again, bots)
            if all(bot.launch.spec.is_instant for bot in bots) or not self._stalls.spoiled(record):
                break
            if replay < _MOST_REPLAYS:
                log.warning("This machine stood still during a game, which is played again")
        return Finished(replace(record, game=order.game), fault)

    async def aclose(self) -> None:
        await self._held.aclose()

    async def _start(self, bot: LoadedBot) -> None:
        if isinstance(bot, LoadedOutsideBot):
            loading = bot.load()
        else:
            loading = (await self._server()).admit(bot)
        try:
            await loading
        except DropfourError as error:
            raise CannotLoad(bot.launch.name, Fault.of(error), bot.take_printed()) from error
        self._bots[bot.launch.name] = bot

    async def _server(self) -> ServedGames:
        async with self._starting:
            self._served = self._served or await self._held.enter_async_context(
                served_games(self._rules)
            )
        return self._served

    async def _play(
        self, order: Schedule, bots: Sequence[LoadedBot]
    ) -> tuple[GameRecord, Fault | None]:
        outside = [bot for bot in bots if isinstance(bot, LoadedOutsideBot)]
        if len(outside) == len(bots):
            async with self._turns[bots[0].launch.core]:
                return await in_thread(
                    partial(play_game, [one.bot for one in outside], order, self._rules)
                )
        assert self._served
        # An agent is shown its opening before the game is ordered, when no clock runs.
        agents = [one for one in outside if one.bot.needs_steps]
        for one in outside:
            await self._served.admit(one)
        async with self._turns[bots[0].launch.core] if agents else nullcontext():
            for agent in agents:
                seat, board = Seat(bots.index(agent)), Board.after(order.opening, self._rules)
                game = Game(order.game, seat, order.players[seat.other], board, rated=False)
                await in_thread(partial(agent.game_started, game))
            return await self._served.play(order, bots)


def private_driver(rules: Rules = STANDARD) -> aclosing[Driver]:
    return aclosing(Driver(rules))
