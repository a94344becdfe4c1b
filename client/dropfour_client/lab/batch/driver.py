"""Orders in, results out: games on a private server.

async with private_driver() as driver, driver.players(ann, bob):
    async with aclosing(driver.play(orders)) as games:
        async for record, fault in games:
            ...
"""

import asyncio
import logging
from collections import defaultdict, deque
from collections.abc import AsyncGenerator, AsyncIterator, Iterable, Sequence
from contextlib import aclosing, asynccontextmanager, nullcontext
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from msgspec.structs import replace

from dropfour_bots.bot import Game
from dropfour_bots.faults import Fault
from dropfour_bots.registry import BUILT_IN
from dropfour_client.lab.batch.loaded import (
    BotLaunch,
    CannotLoad,
    LoadedBot,
    LoadedBuiltIn,
    LoadedOutsideBot,
)
from dropfour_client.lab.batch.stalls import Stalls
from dropfour_client.local.identity import new_token
from dropfour_client.local.processes import private_server
from dropfour_client.local.running import in_thread
from dropfour_protocol import Board, DropfourError, Seat
from dropfour_protocol.connection import Connection
from dropfour_protocol.messages import Cancel, Error, GameRecord, Result, Schedule
from dropfour_protocol.names import name_key
from dropfour_protocol.rules import STANDARD, Rules

log = logging.getLogger(__name__)

_MOST_REPLAYS = 3

_Answer = asyncio.Future[GameRecord | DropfourError]


class PlayerGone(DropfourError):
    """A bot's process ended while it still had games to play."""

    def __init__(self, name: str, status: int | None) -> None:
        how = f"was killed by signal {-status}" if status and status < 0 else "stopped"
        super().__init__(f"the process of {name} {how} with games left to play")


class ServerGone(DropfourError):
    def __init__(self) -> None:
        super().__init__("the private server stopped with games left to play")


class Finished(NamedTuple):
    """`fault` says why an outside bot forfeited."""

    record: GameRecord
    fault: Fault | None = None


class Driver:
    """The operator of one server. Several `players` blocks and `play`s may be open at once."""

    def __init__(self, url: str, operator_token: str, operator: Connection) -> None:
        self._url = url
        self._operator_token = operator_token
        self._operator = operator
        self._token = new_token()
        self._open: dict[str, tuple[Schedule, _Answer]] = {}
        self._bots: dict[str, LoadedBot] = {}
        self._pairs: dict[frozenset[str], asyncio.Lock] = defaultdict(asyncio.Lock)
        self._gone: dict[str, PlayerGone] = {}
        self._listening = asyncio.create_task(self._listen())
        self._stalls = Stalls()
        self._watching = asyncio.create_task(self._stalls.watch())

    @asynccontextmanager
    async def players(self, *launches: BotLaunch) -> AsyncIterator[Sequence[LoadedBot]]:
        """Keep these bots online, or raise CannotLoad."""
        bots = [(LoadedBuiltIn if x.spec.is_built_in else LoadedOutsideBot)(x) for x in launches]
        tasks = [asyncio.create_task(self._start(bot)) for bot in bots]
        try:
            await asyncio.gather(*tasks)
            tasks = [asyncio.create_task(self._watch(bot)) for bot in bots]
            yield bots
        finally:
            for bot, task in zip(bots, tasks, strict=True):
                task.cancel()
                self._bots.pop(bot.launch.name, None)
            await asyncio.gather(*(bot.aclose() for bot in bots))

    async def play(
        self, orders: Iterable[Schedule], *, ahead: int = 8
    ) -> AsyncGenerator[Finished, None]:
        """Yield the games in the order given, however they finish.

        From `ahead` to twice as many orders wait at the server, so that no slot waits for us: make
        it a few times the games that run at once. Ids must differ. Raises PlayerGone or ServerGone.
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
            # A cancel withdraws every waiting order, so it is sent only when none is wanted.
            if window and not self._open and not self._listening.done():
                self._operator.send(Cancel())

    async def play_one(self, order: Schedule) -> Finished:
        """A game that a stall of this machine may have decided is played again."""
        bots = [self._bots[name] for name in order.players if name in self._bots]
        if all(bot.launch.spec.is_instant for bot in bots):
            return await self._finished(order)
        for replay in range(_MOST_REPLAYS + 1):
            again = replace(order, game=f"{order.game}-again-{replay}") if replay else order
            record, fault = await self._shown_and_finished(again, bots)
            if not self._stalls.spoiled(record):
                break
            if replay < _MOST_REPLAYS:
                log.warning("This machine stood still during a game, which is played again")
        return Finished(replace(record, game=order.game), fault)

    async def aclose(self) -> None:
        for task in (tasks := [self._listening, self._watching]):
            task.cancel()
        await asyncio.wait(tasks)

    async def _start(self, bot: LoadedBot) -> None:
        name = bot.launch.name
        try:
            # The server keeps the built-in bots' names for the operator.
            token = self._operator_token if name_key(name) in BUILT_IN else self._token
            await bot.start(self._url, token)
        except DropfourError as error:
            raise CannotLoad(name, Fault.of(error), bot.take_printed()) from error
        self._gone.pop(name, None)
        self._bots[name] = bot

    async def _watch(self, bot: LoadedBot) -> None:
        name = bot.launch.name
        self._gone[name] = gone = PlayerGone(name, await bot.ended())
        for game, (order, _) in list(self._open.items()):
            if name in order.players:
                self._settle(game, gone)

    async def _listen(self) -> None:
        """Hand each result to whoever ordered it, until the connection is lost."""
        try:
            async for message in self._operator:
                if type(message) is Result:
                    self._settle(message.record.game, message.record)
                elif type(message) is Error:
                    refusal = DropfourError(f"the server refused a game: {message.message}")
                    for game in [message.game] if message.game else list(self._open):
                        self._settle(game, refusal)
        except DropfourError:
            for game in list(self._open):
                self._settle(game, ServerGone())

    async def _shown_and_finished(self, order: Schedule, bots: list[LoadedBot]) -> Finished:
        """An agent is shown its opening before the game is ordered, when no clock runs."""
        agents = [bot for bot in bots if isinstance(bot, LoadedOutsideBot) and bot.bot.needs_steps]
        async with self._pairs[frozenset(order.players)] if agents else nullcontext():
            for agent in agents:
                seat = Seat(order.players.index(agent.launch.name))
                board = Board.after(order.opening, self._operator.welcome.rules)
                game = Game(order.game, seat, order.players[seat.other], board, rated=False)
                await in_thread(partial(agent.game_started, game))
            return await self._finished(order)

    async def _finished(self, order: Schedule) -> Finished:
        try:
            if isinstance(record := await self._place(order), DropfourError):
                raise record
        finally:
            self._open.pop(order.game, None)
        fault = None
        for seat, name in enumerate(record.players):
            if isinstance(bot := self._bots.get(name), LoadedOutsideBot):
                verdict = bot.verdict(record.game)
                either: list[asyncio.Future[Any]] = [verdict, self._listening]
                await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
                if not verdict.done():
                    raise ServerGone
                fault = verdict.result() if record.winner == 1 - seat else fault
        return Finished(record, fault)

    def _place(self, order: Schedule) -> _Answer:
        answer: _Answer = asyncio.get_running_loop().create_future()
        self._open[order.game] = order, answer
        if self._listening.done():
            self._settle(order.game, ServerGone())
        elif gone := self._gone.get(order.players[0]) or self._gone.get(order.players[1]):
            self._settle(order.game, gone)
        else:
            self._operator.send(order)
        return answer

    def _settle(self, game: str, outcome: GameRecord | DropfourError) -> None:
        if (waiting := self._open.pop(game, None)) and not waiting[1].done():
            waiting[1].set_result(outcome)


@asynccontextmanager
async def private_driver(rules: Rules = STANDARD) -> AsyncIterator[Driver]:
    """Start a private server, and operate it."""
    async with (
        private_server(rules=rules) as server,
        server.as_operator() as operator,
        aclosing(Driver(server.url, server.operator_token, operator)) as driver,
    ):
        yield driver
