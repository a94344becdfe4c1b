"""Keeps the ratings up to date with the committed games, off the event loop."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from dropfour_protocol.messages import HeadToHead, Rating
from dropfour_server.arena import Arena
from dropfour_server.arena.peers import Player
from dropfour_server.ladder.fit import Ratings, fit
from dropfour_server.ladder.ledger import Ledger, RatedGame, Tally
from dropfour_server.records import FinishedGame
from dropfour_server.store import games, notes, players
from dropfour_server.store.database import Database
from dropfour_server.store.engines import StorageError

log = logging.getLogger(__name__)

T = TypeVar("T")

_CHECKPOINT = "ledger"
_CHECKPOINT_GAMES = 10_000
_GAMES_AT_ONCE = 2_000
_NUMBER_BYTES = 8
_LEAST_REST_SECONDS = 0.5
# Resting this many times as long as a refit took keeps a large ladder to a twentieth of a core.
_REST_FACTOR = 20
_PATIENCE_SECONDS = 2
# A chart gets a point when a player's games have grown by a twentieth, or after ten minutes.
_SNAPSHOT_GROWTH = 1.05
_SNAPSHOT_SECONDS = 600


class RatingUpdater:
    """The games are the record. The ledger is derived, and its checkpoint only saves time."""

    def __init__(self, arena: Arena, database: Database, *, anchor: str) -> None:
        self._arena = arena
        self._database = database
        self._anchor = anchor
        self._thread = ThreadPoolExecutor(1, "ratings")
        self._ledger = Ledger()
        self._counted_through = self._checkpoint_through = 0
        self._unfitted = False
        self._fit_seconds = 0.0
        self._snapshots: dict[str, tuple[float, int]] = {}
        self._to_tell: list[tuple[Player, str]] = []
        self._wake = asyncio.Event()
        self._next_fit: asyncio.Event | None = None
        self._this_fit: asyncio.Event | None = None
        self.ratings: Ratings = arena.matchmaker.ratings
        self.tallies: dict[str, Tally] = {}

    async def load(self) -> None:
        if checkpoint := await self._database.read(notes.load, _CHECKPOINT):
            try:
                self._ledger = Ledger.from_bytes(checkpoint[_NUMBER_BYTES:])
            except ValueError:
                log.info("Rebuilding the ratings from the games")
            else:
                through = int.from_bytes(checkpoint[:_NUMBER_BYTES])
                self._counted_through = self._checkpoint_through = through
                self._unfitted = True
        await self._refresh()
        self._snapshots = {name: (time.time(), sum(t)) for name, t in self.tallies.items()}

    def note(self, committed: Sequence[FinishedGame]) -> None:
        self._wake.set()
        for game in committed:
            if game.record.rated and game.record.reason != "aborted":
                self._next_fit = self._next_fit or asyncio.Event()
                for player in map(self._arena.players.named, game.record.players):
                    if player.is_human:
                        self._to_tell.append((player, game.record.game))

    async def up_to_date(self) -> None:
        """Wait, briefly, until every result announced so far is in the ratings."""
        if awaited := self._next_fit or self._this_fit:
            with suppress(TimeoutError):
                await asyncio.wait_for(awaited.wait(), _PATIENCE_SECONDS)

    async def opponents(self, name: str) -> list[HeadToHead]:
        return await self._on_thread(lambda: self._ledger.opponents(name))

    async def run(self) -> None:
        while True:
            await self._wake.wait()
            self._wake.clear()
            try:
                await self._refresh()
                await self._snapshot()
                if self._counted_through - self._checkpoint_through >= _CHECKPOINT_GAMES:
                    await self.checkpoint()
            except StorageError:
                self._wake.set()
            await asyncio.sleep(max(_LEAST_REST_SECONDS, _REST_FACTOR * self._fit_seconds))

    async def checkpoint(self) -> None:
        through, data = await self._on_thread(
            lambda: (self._counted_through, self._ledger.to_bytes())
        )
        if through != self._checkpoint_through:
            value = through.to_bytes(_NUMBER_BYTES) + data
            await self._database.write(notes.save, _CHECKPOINT, value)
            self._checkpoint_through = through

    async def _refresh(self) -> None:
        self._this_fit, self._next_fit = self._next_fit, None
        told = len(self._to_tell)
        last = await self._database.read(games.last_number)
        while (after := self._counted_through) < last:
            through = min(last, after + _GAMES_AT_ONCE)
            rated = await self._database.read(games.rated_between, after, through)
            await self._on_thread(self._count, rated, through)
        before, self._fit_seconds = self.ratings, 0.0
        if self._unfitted:
            self.ratings, self.tallies = await self._on_thread(self._fit)
            self._arena.matchmaker.ratings = self.ratings
        self._tell(self._to_tell[:told], before)
        del self._to_tell[:told]
        if self._this_fit is not None:
            self._this_fit.set()

    def _tell(self, results: list[tuple[Player, str]], before: Ratings) -> None:
        changes = {human: self._change(human.name, before) for human in dict(results)}
        for human, game_id in results:
            human.send(Rating(game_id, *changes[human]))

    def _change(self, name: str, before: Ratings) -> tuple[int, int, int | None, int | None]:
        now = self.ratings.players[name]
        was = round(before.players[name].rating) if name in before.players else None
        at_least = None if now.at_least is None else round(now.at_least)
        return round(now.rating), round(now.interval), was, at_least

    async def _snapshot(self) -> None:
        now, due = time.time(), {}
        for name, tally in self.tallies.items():
            then, played = self._snapshots.get(name, (0.0, 0))
            stale = now - then > _SNAPSHOT_SECONDS
            if sum(tally) > played * (1 if stale else _SNAPSHOT_GROWTH):
                due[name] = round(self.ratings.players[name].rating)
                self._snapshots[name] = now, sum(tally)
        if due:
            await self._database.write(players.save_ratings, now, due)

    async def _on_thread(self, work: Callable[..., T], *arguments: object) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work, *arguments)

    # Only the ratings thread touches the ledger.

    def _count(self, rated: list[RatedGame], through: int) -> None:
        for game in rated:
            self._ledger.add(game)
            self._unfitted = True
        self._counted_through = through

    def _fit(self) -> tuple[Ratings, dict[str, Tally]]:
        self._unfitted = False
        began = time.thread_time()
        ratings = fit(self._ledger, anchor=self._anchor)
        self._fit_seconds = time.thread_time() - began
        return ratings, {name: self._ledger.tally(name) for name in ratings.players}
