"""An entry that is loaded, in a working folder of its own."""

import asyncio
import shutil
import threading
import time
from abc import ABC, abstractmethod
from contextlib import AsyncExitStack, suppress
from pathlib import Path

from dropfour_bots.bot import Bot, Forfeit, Game, Result, Turn
from dropfour_bots.isolation.limits import Limits
from dropfour_bots.loading import load_bot
from dropfour_bots.runner import Runner
from dropfour_bots.spec import Spec
from dropfour_bots.submissions.bundles import unpack
from dropfour_bots.thinking import decide, make_turn
from dropfour_client.lab.batch.driver import BotLaunch
from dropfour_client.local.identity import new_token
from dropfour_client.tournament.model import Entry, TournamentSettings
from dropfour_client.tournament.workers.court import Court
from dropfour_client.tournament.workers.pausing import Pauser
from dropfour_protocol import Board, DropfourError
from dropfour_protocol.messages import PROTOCOL, Hello

_TOKEN = new_token()
_TRIAL = Board.after((3, 3, 2, 4))
# Both bots hear of a game's end at once, and both may then restart. They take turns.
_CORE = threading.Lock()


class CannotLoad(DropfourError):
    def __init__(self, name: str, explanation: str, printed: str) -> None:
        super().__init__(explanation)
        self.name = name
        self.printed = printed


class LoadedBot(ABC):
    """`handle` is its name on the lane's server."""

    def __init__(self, entry: Entry, handle: str, folder: Path, court: Court) -> None:
        self.handle = handle
        self._entry = entry
        self._folder = folder
        self._court = court
        self._printed: list[str] = []
        self._stack = AsyncExitStack()
        self._stack.callback(shutil.rmtree, folder, ignore_errors=True)

    async def load(self, parcel: bytes, settings: TournamentSettings) -> None:
        try:
            # A file and a folder of one name can share a zip, but not a disk.
            unpack(parcel, self._folder)
            await self._start(settings)
        except (DropfourError, FileExistsError, NotADirectoryError, IsADirectoryError) as error:
            explanation = self._tidy(str(error))
            raise CannotLoad(self._entry.name, explanation, self.take_printed()) from error

    @abstractmethod
    async def _start(self, settings: TournamentSettings) -> None: ...

    @abstractmethod
    async def time_a_move(self, move_ms: int) -> float:
        """About how many milliseconds a move takes it. It may be unfit to play afterwards."""

    async def connect(self) -> None:  # noqa: B027
        pass

    async def rest(self) -> str:
        """Wait until it is done with a game that has ended. Return why it forfeited, if it did."""
        return ""

    def pause(self) -> None:  # noqa: B027
        pass

    def resume(self) -> None:  # noqa: B027
        pass

    def take_printed(self) -> str:
        text = "".join(f"{line}\n" for line in self._printed)
        self._printed.clear()
        return self._tidy(text)

    async def aclose(self) -> None:
        await self._stack.aclose()

    def _tidy(self, text: str) -> str:
        """Paths as the author knows them, and nothing that UTF-8 cannot hold."""
        return text.replace(f"{self._folder}/", "").encode(errors="replace").decode()


class BuiltIn(LoadedBot):
    """A `dropfour bot` process, since it has no adapter to give it one."""

    async def _start(self, settings: TournamentSettings) -> None:
        self._spec = Spec(self._entry.kind, options=self._entry.options)
        player = BotLaunch(self.handle, self._spec, folder=self._folder)
        await self._stack.enter_async_context(self._court.driver.players(player))

    async def time_a_move(self, move_ms: int) -> float:
        return 0 if self._spec.is_instant else move_ms / 2


class LoadedOutsideBot(LoadedBot, Bot):
    """Outside code behind its adapter. It is the runner's bot too, to see what befalls it."""

    async def _start(self, settings: TournamentSettings) -> None:
        entry = self._entry
        target = entry.target if entry.kind == "exec" else str(self._folder / entry.target)
        self._loop = asyncio.get_running_loop()
        self._pauser = Pauser(self._folder)
        self._rested = asyncio.Event()
        self._fault = ""
        self._bot = await asyncio.to_thread(
            load_bot,
            Spec(entry.kind, target, entry.options),
            folder=self._folder,
            log=self._printed.append,
            limits=Limits(settings.start_seconds, settings.memory_mb),
        )
        self._stack.push_async_callback(asyncio.to_thread, self._bot.close)
        self._stack.callback(self.resume)

    async def time_a_move(self, move_ms: int) -> float:
        def think() -> None:
            self._bot.game_started(Game("trial", _TRIAL.to_move, "trial", _TRIAL, rated=False))
            with suppress(Forfeit):
                decide(self._bot, make_turn(_TRIAL, move_ms=move_ms, game="trial"))

        began = time.monotonic()
        await asyncio.to_thread(think)
        return min((time.monotonic() - began) * 1000, move_ms)

    async def connect(self) -> None:
        hello = Hello(PROTOCOL, name=self.handle, token=_TOKEN, kind="bot", sends_ready=True)
        self._running = asyncio.create_task(
            Runner(self, self._court.driver.url, hello, seek=False).run()
        )
        self._stack.push_async_callback(asyncio.wait, [self._running])
        self._stack.callback(self._running.cancel)

    async def rest(self) -> str:
        await self._rested.wait()
        self._rested.clear()
        fault, self._fault = self._fault, ""
        return self._tidy(fault)

    def pause(self) -> None:
        self._pauser.pause()

    def resume(self) -> None:
        self._pauser.resume()

    # The runner calls these on its thread.

    def game_started(self, game: Game) -> None:
        self._bot.game_started(game)

    def choose(self, turn: Turn) -> int:
        try:
            with _CORE:
                return decide(self._bot, turn)
        except Forfeit as forfeit:
            self._fault = str(forfeit)
            raise

    def game_ended(self, result: Result) -> None:
        try:
            with _CORE:
                self._bot.game_ended(result)
        finally:
            self._loop.call_soon_threadsafe(self._rested.set)
