"""Commits games in groups, and only then lets the arena announce them."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from dropfour_server.arena import Arena
from dropfour_server.records import FinishedGame, GameSnapshot
from dropfour_server.store import games, notes
from dropfour_server.store.database import Database
from dropfour_server.store.errors import StorageError

# With the commit itself, this keeps running games under 250 ms behind the play.
_SAVE_SECONDS = 0.2
# A commit costs as much as dozens of moves, so on a busy server results wait for company.
_GROUP_SECONDS = 0.04
_RETRY_SECONDS = 0.5
_PROBE_SECONDS = 2
_HEARTBEAT = "heartbeat"


class Recorder:
    def __init__(
        self,
        arena: Arena,
        database: Database,
        on_committed: Callable[[Sequence[FinishedGame]], None],
    ) -> None:
        self._arena = arena
        self._database = database
        self._on_committed = on_committed
        self._finished: list[FinishedGame] = []
        self._running: dict[str, GameSnapshot] = {}
        self._saved_at = self._written_at = time.monotonic()
        self._wake = asyncio.Event()
        arena.active_games.on_enough_finished = self._wake.set

    def tick(self) -> None:
        group_is_due = time.monotonic() - self._written_at > _GROUP_SECONDS
        if (group_is_due and self._arena.active_games.any_finished) or self._save_is_due():
            self._wake.set()
        self._arena.bookings.pause(self._database.trouble is not None)

    async def run(self) -> None:
        while True:
            await self._wake.wait()
            self._wake.clear()
            try:
                await self.flush(running_too=self._save_is_due())
                await self._probe()
            except StorageError:
                self._arena.bookings.pause(True)
                await asyncio.sleep(_RETRY_SECONDS)

    async def flush(self, *, running_too: bool, exactly: bool = False) -> None:
        """What fails to commit is kept, and goes with the next group."""
        active_games = self._arena.active_games
        self._finished += active_games.take_finished()
        if running_too:
            self._saved_at = time.monotonic()
            changed = active_games.take_changed(exactly=exactly)
            self._running |= {saved.game: saved for saved in changed}
        if not (self._finished or self._running):
            return
        await self._database.write(games.save, [*self._finished], [*self._running.values()])
        self._written_at = time.monotonic()
        finished, self._finished, self._running = self._finished, [], {}
        self._on_committed(finished)
        self._arena.announce(finished)

    @property
    def unsaved_results(self) -> int:
        return len(self._finished)

    def _save_is_due(self) -> bool:
        return time.monotonic() - self._saved_at > _SAVE_SECONDS

    async def _probe(self) -> None:
        """An idle server must still notice storage going, and coming back."""
        if self._database.trouble is not None:
            await self._database.write(notes.save, _HEARTBEAT, b"%f" % time.time())
        elif time.monotonic() - self._written_at > _PROBE_SECONDS:
            self._written_at = time.monotonic()
            with suppress(StorageError):
                await self._database.write(notes.load, _HEARTBEAT)
