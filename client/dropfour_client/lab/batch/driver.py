"""Orders in, records out: games on a private server, between bot processes.

async with private_driver() as driver, driver.players(ann, bob):
    async with aclosing(driver.play(orders)) as records:
        async for record in records:
            ...
"""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Iterable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from dropfour_bots.spec import BUILT_IN, Spec
from dropfour_client.local.identity import new_token
from dropfour_client.local.processes import ChildProcess, bot_process, private_server
from dropfour_protocol import DropfourError
from dropfour_protocol.connection import Connection
from dropfour_protocol.messages import Cancel, Error, GameRecord, Result, Schedule
from dropfour_protocol.names import name_key

_Answer = asyncio.Future[GameRecord | DropfourError]


class PlayerGone(DropfourError):
    """A bot's process ended while it still had games to play."""

    def __init__(self, name: str, status: int | None) -> None:
        how = f"was killed by signal {-status}" if status and status < 0 else "stopped"
        super().__init__(f"the process of {name} {how} with games left to play")
        self.name = name


class ServerGone(DropfourError):
    """The private server ended, or dropped us."""


@dataclass(frozen=True)
class BotLaunch:
    """A bot to start. Its output goes to `log`, and it runs in `folder`.

    One process thinks on one thread, so more `slots` than one are fair only to an instant bot.
    """

    name: str
    spec: Spec
    slots: int = 1
    log: Path | None = None
    folder: Path | None = None


class Driver:
    """The operator of one server. Several `players` blocks and `play`s may be open at once."""

    def __init__(self, url: str, operator_token: str, operator: Connection) -> None:
        self.url = url
        self._operator_token = operator_token
        self._operator = operator
        self._open: dict[str, tuple[Schedule, _Answer]] = {}
        self._gone: dict[str, PlayerGone] = {}
        self._server_gone: ServerGone | None = None
        self._tokens: dict[str, str] = {}

    @asynccontextmanager
    async def players(self, *players: BotLaunch) -> AsyncIterator[None]:
        """Keep these bots online. One that cannot start raises ChildFailed, in its own words."""
        async with AsyncExitStack() as stack:
            children = [await stack.enter_async_context(self._start(each)) for each in players]
            # Together, and before the stack would stop them one by one.
            stack.push_async_callback(lambda: asyncio.gather(*(c.stop() for c in children)))
            for child in children:
                await child.ready()
                self._gone.pop(name_key(child.title), None)
                stack.callback(asyncio.create_task(self._watch(child)).cancel)
            yield

    async def play(
        self, orders: Iterable[Schedule], *, ahead: int = 8
    ) -> AsyncGenerator[GameRecord, None]:
        """Yield each order's record in the order given, however the games finish.

        From `ahead` to twice as many orders wait at the server, so that no slot waits for us: make
        it a few times the games that run at once. Ids must differ. Raises PlayerGone or ServerGone.
        """
        remaining = iter(orders)
        window = deque(self._place(order) for order in islice(remaining, 2 * ahead))
        try:
            while window:
                answer = await window[0][1]
                if isinstance(answer, DropfourError):
                    raise answer
                window.popleft()
                # In batches, since the server looks in its database once for each.
                if len(window) <= ahead:
                    window.extend(self._place(order) for order in islice(remaining, ahead))
                yield answer
        finally:
            for game, _ in window:
                self._open.pop(game, None)
            # A cancel withdraws every waiting order, so it is sent only when none is wanted.
            if window and not self._open and not self._server_gone:
                self._operator.send(Cancel())

    async def listen(self) -> None:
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
            self._server_gone = ServerGone("the private server stopped with games left to play")
            for game in list(self._open):
                self._settle(game, self._server_gone)

    def _start(self, player: BotLaunch) -> AbstractAsyncContextManager[ChildProcess]:
        return bot_process(
            player.spec,
            self.url,
            name=player.name,
            token=self._token(player),
            slots=player.slots,
            log=player.log,
            folder=player.folder,
        )

    def _token(self, player: BotLaunch) -> str:
        """The same each time, so that a bot can be started again under its name."""
        key = name_key(player.name)
        # The server keeps the built-in bots' names for the operator.
        return (
            self._operator_token if key in BUILT_IN else self._tokens.setdefault(key, new_token())
        )

    async def _watch(self, child: ChildProcess) -> None:
        key = name_key(child.title)
        self._gone[key] = gone = PlayerGone(child.title, await child.process.wait())
        for game, (order, _) in list(self._open.items()):
            if key in map(name_key, order.players):
                self._settle(game, gone)

    def _place(self, order: Schedule) -> tuple[str, _Answer]:
        answer: _Answer = asyncio.get_running_loop().create_future()
        self._open[order.game] = order, answer
        if obstacle := self._server_gone or self._absentee(order):
            self._settle(order.game, obstacle)
        else:
            self._operator.send(order)
        return order.game, answer

    def _absentee(self, order: Schedule) -> PlayerGone | None:
        if not self._gone:
            return None
        return next(filter(None, (self._gone.get(name_key(n)) for n in order.players)), None)

    def _settle(self, game: str, outcome: GameRecord | DropfourError) -> None:
        if (waiting := self._open.pop(game, None)) and not waiting[1].done():
            waiting[1].set_result(outcome)


@asynccontextmanager
async def private_driver(*serve_options: str) -> AsyncIterator[Driver]:
    """Start a private server, with options of `dropfour serve`, and operate it."""
    async with private_server(*serve_options) as server, server.as_operator() as operator:
        driver = Driver(server.url, server.operator_token, operator)
        listening = asyncio.create_task(driver.listen())
        try:
            yield driver
        finally:
            listening.cancel()
            await asyncio.wait([listening])
