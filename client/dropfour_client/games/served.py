"""Games at a private server, for bots that play over the wire."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager
from typing import Any

from dropfour_bots.faults import Fault
from dropfour_bots.registry import BUILT_IN
from dropfour_client.games.loaded import LoadedBot, LoadedOutsideBot
from dropfour_client.local.identity import new_token
from dropfour_client.local.processes import OwnServer, private_server
from dropfour_protocol import DropfourError, Rules
from dropfour_protocol.connection import Connection
from dropfour_protocol.messages import Cancel, Error, GameRecord, Result, Schedule
from dropfour_protocol.names import name_key

_Answer = asyncio.Future[GameRecord | DropfourError]


class PlayerGone(DropfourError):
    """A bot's process ended while it still had games to play."""

    def __init__(self, name: str, status: int | None) -> None:
        how = f"was killed by signal {-status}" if status and status < 0 else "stopped"
        super().__init__(f"the process of {name} {how} with games left to play")


class ServerGone(DropfourError):
    def __init__(self) -> None:
        super().__init__("the private server stopped with games left to play")


class ServedGames:
    """The operator of one server."""

    def __init__(self, server: OwnServer, operator: Connection) -> None:
        self._server = server
        self._operator = operator
        self._token = new_token()
        self._open: dict[str, tuple[Schedule, _Answer]] = {}
        self._gone: dict[str, PlayerGone] = {}
        self._watches: dict[LoadedBot, asyncio.Task[None]] = {}
        self._listening = asyncio.create_task(self._listen())

    async def admit(self, bot: LoadedBot) -> None:
        """Bring it online, unless it is."""
        if bot not in self._watches:
            name = bot.launch.name
            # The server keeps the built-in bots' names for the operator.
            token = self._server.operator_token if name_key(name) in BUILT_IN else self._token
            await bot.connect(self._server.url, token)
            self._gone.pop(name, None)
            self._watches[bot] = asyncio.create_task(self._watch(bot))

    def forget(self, bot: LoadedBot) -> None:
        if watch := self._watches.pop(bot, None):
            watch.cancel()

    async def play(
        self, order: Schedule, bots: Sequence[LoadedBot]
    ) -> tuple[GameRecord, Fault | None]:
        """`bots` are in seat order. Raises PlayerGone or ServerGone."""
        try:
            if isinstance(record := await self._place(order), DropfourError):
                raise record
        finally:
            self._open.pop(order.game, None)
        fault = None
        for seat, bot in enumerate(bots):
            if isinstance(bot, LoadedOutsideBot):
                verdict = bot.verdict(record.game)
                either: list[asyncio.Future[Any]] = [verdict, self._listening]
                await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
                if not verdict.done():
                    raise ServerGone
                fault = verdict.result() if record.winner == 1 - seat else fault
        return record, fault

    def withdraw_unwanted(self) -> None:
        # A cancel withdraws every waiting order, so it is sent only when none is wanted.
        if not self._open and not self._listening.done():
            self._operator.send(Cancel())

    async def aclose(self) -> None:
        self._listening.cancel()
        await asyncio.wait([self._listening])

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
async def served_games(rules: Rules) -> AsyncIterator[ServedGames]:
    async with (
        private_server(rules=rules) as server,
        server.as_operator() as operator,
        aclosing(ServedGames(server, operator)) as games,
    ):
        yield games
