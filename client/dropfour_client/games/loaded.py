"""A bot that is loaded, and may be online at a private server."""

import asyncio
import logging
import threading
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable
from contextlib import AsyncExitStack, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path

from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.bot import Bot, Game, Result, Turn
from dropfour_bots.faults import Fault, FaultError, Forfeit
from dropfour_bots.isolation.limits import Limits
from dropfour_bots.loading import outside_bot
from dropfour_bots.runner import Runner
from dropfour_bots.spec import Spec
from dropfour_bots.thinking import decide
from dropfour_client.local.processes import bot_process
from dropfour_protocol.messages import PROTOCOL, Hello
from dropfour_protocol.threads import in_thread

# Of a runner's news, only forfeits matter here, and those come with the games.
_SILENT = logging.Logger(__name__, logging.CRITICAL)


@dataclass(frozen=True)
class BotLaunch:
    """A bot to start, under its `name` on the server. Its output goes to any `log`.

    One process thinks on one thread, so more `slots` than one are fair only to an instant bot.
    Outside bots that have one `core` take turns, even at restarting after a game.
    """

    name: str
    spec: Spec
    slots: int = 1
    log: Path | None = None
    limits: Limits = field(default_factory=Limits.from_environment)
    core: threading.Lock = field(default_factory=threading.Lock)
    conditions: Conditions = field(default_factory=Conditions)


class CannotLoad(FaultError):
    def __init__(self, name: str, fault: Fault, printed: str = "") -> None:
        super().__init__(fault)
        self.name = name
        self.printed = printed


class LoadedBot(ABC):
    """Whether or not it loads, the caller closes it."""

    def __init__(self, launch: BotLaunch) -> None:
        self.launch = launch
        self._stack = AsyncExitStack()
        self._printed: list[str] = []

    @abstractmethod
    async def connect(self, url: str, token: str) -> None: ...

    @abstractmethod
    async def ended(self) -> int | None:
        """Wait until it can play no more, and return its process's status."""

    def take_printed(self) -> str:
        """What an outside bot with no log has printed since the last call."""
        lines = self._printed[:]
        del self._printed[: len(lines)]
        return "".join(f"{line}\n" for line in lines)

    async def aclose(self) -> None:
        await self._stack.aclose()


class LoadedBuiltIn(LoadedBot):
    """A `dropfour bot` process, since it has no adapter to give it one."""

    async def connect(self, url: str, token: str) -> None:
        launch = self.launch
        self._command = await self._stack.enter_async_context(
            bot_process(
                launch.spec,
                url,
                name=launch.name,
                token=token,
                slots=launch.slots,
                log=launch.log,
                folder=launch.spec.folder,
            )
        )
        await self._command.ready()

    async def ended(self) -> int | None:
        return await self._command.wait()


class LoadedOutsideBot(LoadedBot, Bot):
    """Its runner is in this process. It is that runner's bot too, to see what befalls it."""

    async def load(self) -> None:
        launch, self._loop = self.launch, asyncio.get_running_loop()
        self._fault: Fault | None = None
        self._verdicts: dict[str, asyncio.Future[Fault | None]] = defaultdict(asyncio.Future)
        limits = replace(launch.limits, shares_cores=True)
        self.bot = outside_bot(launch.spec, self._log(), limits, launch.conditions)
        self._stack.push_async_callback(in_thread, self.bot.close)
        await in_thread(self.bot.start)

    async def connect(self, url: str, token: str) -> None:
        launch = self.launch
        hello = Hello(PROTOCOL, name=launch.name, token=token, kind="bot", sends_ready=True)
        runner = Runner(self, url, hello, seek=False, rules=launch.conditions.rules, log=_SILENT)
        self._running = asyncio.create_task(runner.run())

    async def ended(self) -> None:
        await asyncio.wait([self._running])

    def verdict(self, game: str) -> asyncio.Future[Fault | None]:
        """Done once the bot is ready for another game, with its fault if it forfeited this one."""
        answer = self._verdicts[game]
        answer.add_done_callback(lambda _: self._verdicts.pop(game, None))
        return answer

    async def aclose(self) -> None:
        if running := getattr(self, "_running", None):
            running.cancel()
            await asyncio.wait([running])
        await super().aclose()

    def _log(self) -> Callable[[str], None]:
        if self.launch.log is None:
            return self._printed.append
        file = self._stack.enter_context(self.launch.log.open("a", 1, encoding="utf-8"))
        return lambda line: print(line, file=file)

    # The runner calls these on its thread.

    def game_started(self, game: Game) -> None:
        with self.launch.core if self.bot.needs_steps else nullcontext():
            self.bot.game_started(game)

    def choose(self, turn: Turn) -> int:
        try:
            with self.launch.core:
                return decide(self.bot, turn)
        except Forfeit as forfeit:
            self._fault = forfeit.fault
            raise

    def game_ended(self, result: Result) -> None:
        fault, self._fault = self._fault, None
        try:
            with self.launch.core:
                self.bot.game_ended(result)
        finally:
            self._loop.call_soon_threadsafe(lambda: self._verdicts[result.game].set_result(fault))
