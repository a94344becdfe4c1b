"""Keeps the ratings up to date with the committed games, off the event loop."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable, Sequence, Set
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import TypeVar

from sqlalchemy import Connection

from dropfour_protocol.messages import GameRecord, HeadToHead, Rating
from dropfour_protocol.threads import in_thread
from dropfour_server.arena import Arena
from dropfour_server.arena.peers import Player
from dropfour_server.ladder.fit import Ratings
from dropfour_server.ladder.joint import fit_jointly
from dropfour_server.ladder.ladder import Ladder, VersionRecord
from dropfour_server.ladder.ledger import Tally
from dropfour_server.records import FinishedGame
from dropfour_server.store import games, notes, players, seasons
from dropfour_server.store.database import Database
from dropfour_server.store.errors import StorageError

log = logging.getLogger(__name__)

T = TypeVar("T")

_CHECKPOINT = "ledger"
_CHECKPOINT_GAMES = 10_000
_GAMES_AT_ONCE = 2_000
# Resting this many times as long as some work took keeps it to a sixtieth of a core.
_REST_FACTOR = 60
_LEAST_REST_SECONDS, _MOST_REST_SECONDS = 0.5, 0.75
# A ladder that takes less than this is fitted jointly at every update, which waits a little for it.
_SMALL_FIT_SECONDS = 0.025
_JOINT_WAIT_SECONDS = 0.2
_PATIENCE_SECONDS = 2
# A chart gets a point when a player's games have grown by a twentieth, or after ten minutes.
_SNAPSHOT_GROWTH = 1.05
_SNAPSHOT_SECONDS = 600


class RatingUpdater:
    """The games are the record. The ladder is derived, and its checkpoint only saves time."""

    def __init__(self, arena: Arena, database: Database, *, anchor: str) -> None:
        self._arena = arena
        self._database = database
        self._anchor = anchor
        self._thread = ThreadPoolExecutor(1, "ratings")  # Only this one changes the ladder.
        self._ladder = Ladder(anchor=anchor)
        self._voided = self._ladder.voided
        self._saved = (0, 0)
        self._season_after = 0  # The last game of the seasons that have ended.
        self._must_rebuild = False
        self._working = asyncio.Lock()
        self._fitting: asyncio.Task[None] | None = None
        self._fitted_at = time.monotonic()
        self._update_seconds = 0.0
        self._snapshots: dict[str, tuple[float, int]] = {}
        self._to_tell: list[tuple[Player, GameRecord]] = []
        self._wake = asyncio.Event()
        self._next_update: asyncio.Event | None = None
        self._this_update: asyncio.Event | None = None
        self.ratings: Ratings = arena.matchmaker.ratings
        self.tallies: dict[str, Tally] = {}

    async def load(self, voided: Set[str]) -> None:
        self._ladder = ladder = Ladder(anchor=self._anchor, voided=voided)
        self._voided = ladder.voided
        self._season_after = await self._database.read(seasons.last_game)
        if checkpoint := await self._database.read(notes.load, _CHECKPOINT):
            try:
                ladder.restore(checkpoint)
            except ValueError:
                log.info("Rebuilding the ratings from the games")
            self._saved = ladder.through, ladder.joint_through
        await self._refresh()
        self._snapshots = {name: (time.time(), sum(t)) for name, t in self.tallies.items()}

    def note(self, committed: Sequence[FinishedGame]) -> None:
        for game in committed:
            if game.record.rated and game.record.reason != "aborted":
                self._expect_news()
                for player in map(self._arena.players.named, game.record.players):
                    if player.is_human:
                        self._to_tell.append((player, game.record))
        self._wake.set()

    def void(self, names: Set[str]) -> None:
        """Count every game again, except those of these players."""
        self._voided = frozenset(names)
        self._expect_news()

    @asynccontextmanager
    async def rebuilding(self) -> AsyncIterator[int]:
        """Stand still while the stored history changes. Gives the last game counted."""
        async with self._working:
            await self._refresh()
            yield max(self._ladder.through, self._season_after)
            self._must_rebuild = True
            self._expect_news()

    async def up_to_date(self) -> None:
        """Wait, briefly, until every result announced so far is in the ratings."""
        if awaited := self._next_update or self._this_update:
            with suppress(TimeoutError):
                await asyncio.wait_for(awaited.wait(), _PATIENCE_SECONDS)

    async def opponents(self, name: str) -> list[HeadToHead]:
        return await self._on_thread(self._ladder.ledger.opponents, name)

    async def versions(self, name: str) -> dict[str, VersionRecord]:
        return await self._on_thread(self._ladder.versions, name)

    async def run(self) -> None:
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._wake.wait(), self._seconds_to_joint_fit())
            self._wake.clear()
            try:
                async with self._working:
                    await self._refresh()
                    await self._snapshot()
                if self._ladder.through - self._saved[0] >= _CHECKPOINT_GAMES:
                    await self.checkpoint()
            except StorageError:
                self._wake.set()
            rest = _REST_FACTOR * self._update_seconds
            await asyncio.sleep(min(max(rest, _LEAST_REST_SECONDS), _MOST_REST_SECONDS))

    async def checkpoint(self) -> None:
        async with self._working:
            ladder = self._ladder
            state = ladder.through, ladder.joint_through
            if state != self._saved and not self._must_rebuild:
                data = await self._on_thread(ladder.to_bytes)
                await self._database.write(notes.save, _CHECKPOINT, data)
                self._saved = state

    def _expect_news(self) -> None:
        self._next_update = self._next_update or asyncio.Event()
        self._wake.set()

    async def _refresh(self) -> None:
        self._this_update, self._next_update = self._next_update, None
        told, before = len(self._to_tell), self.ratings
        if is_new := self._must_rebuild or self._voided != self._ladder.voided:
            self._season_after = await self._database.read(seasons.last_game)
            self._ladder = Ladder(anchor=self._anchor, voided=self._voided)
            self._saved, self._fitting, self._snapshots = (0, 0), None, {}
        ladder = self._ladder
        ids = [record.game for _, record in self._to_tell[:told]]
        repeats = await self._database.read(games.repeats_among, ids) if ids else set()
        last = await self._database.read(games.last_number)
        while (after := max(ladder.through, self._season_after)) < last:
            through = min(last, after + _GAMES_AT_ONCE)
            rated = await self._database.read(games.rated_between, after, through)
            await self._on_thread(ladder.count, rated, through)
        if self._fitting is not None and self._fitting.done():
            await self._fitting
            self._fitting = None
        if self._seconds_to_joint_fit() == 0:
            self._fitting = asyncio.create_task(self._fit_jointly(ladder))
            # A long history means nothing without its first.
            patience = _JOINT_WAIT_SECONDS * (ladder.joint_seconds < _SMALL_FIT_SECONDS)
            await asyncio.wait([self._fitting], timeout=patience if ladder.joint_through else None)
        news, self._update_seconds = await self._on_thread(_timed, ladder.update)
        if news or is_new:
            self.ratings, self.tallies = news or (Ratings({}, 0.0), {})
            self._arena.matchmaker.ratings = self.ratings
        self._must_rebuild = False
        self._tell(self._to_tell[:told], before, repeats)
        del self._to_tell[:told]
        if self._this_update is not None:
            self._this_update.set()

    def _seconds_to_joint_fit(self) -> float | None:
        ladder = self._ladder
        if self._fitting is not None or ladder.joint_through == ladder.through:
            return None
        if ladder.joint_seconds < _SMALL_FIT_SECONDS:
            return 0
        return max(0, self._fitted_at + _REST_FACTOR * ladder.joint_seconds - time.monotonic())

    async def _fit_jointly(self, ladder: Ladder) -> None:
        through, evidence = await self._on_thread(lambda: (ladder.through, ladder.evidence()))
        joint, seconds = await in_thread(lambda: _timed(partial(fit_jointly, evidence)))
        await self._on_thread(ladder.adopt, joint, through, seconds)
        self._fitted_at = time.monotonic()
        self._wake.set()

    def _tell(
        self, results: list[tuple[Player, GameRecord]], before: Ratings, repeats: Set[str]
    ) -> None:
        for human, record in results:
            if now := self.ratings.players.get(human.name):
                was = before.players.get(human.name)
                at_least = None if now.at_least is None else round(now.at_least)
                figures = round(now.shown), round(now.interval), round(was.shown) if was else None
                if not self._voided.isdisjoint(record.players):
                    unchanged: str | None = "void"
                elif record.game in repeats:
                    unchanged = "repeat"
                else:
                    unchanged = "expected" if figures[0] == figures[2] else None
                human.send(Rating(record.game, *figures, at_least, unchanged, now.provisional))

    async def _snapshot(self) -> None:
        now, due = time.time(), {}
        for name, tally in self.tallies.items():
            then, played = self._snapshots.get(name, (0.0, 0))
            stale = now - then > _SNAPSHOT_SECONDS
            if sum(tally) > played * (1 if stale else _SNAPSHOT_GROWTH):
                due[name] = round(self.ratings.players[name].shown)
                self._snapshots[name] = now, sum(tally)
        if due:
            await self._database.write(players.save_ratings, now, due)

    async def _on_thread(self, work: Callable[..., T], *arguments: object) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work, *arguments)


def forget_checkpoint(connection: Connection) -> None:
    """For the transaction that changes the history behind it."""
    notes.save(connection, _CHECKPOINT, b"")


def _timed(work: Callable[[], T]) -> tuple[T, float]:
    began = time.thread_time()
    return work(), time.thread_time() - began
