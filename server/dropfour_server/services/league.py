"""The operator's requests about the whole league: its state, its players and its seasons."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from typing import Any

from dropfour_protocol import messages as wire
from dropfour_server import limits
from dropfour_server.arena import Arena, Peer
from dropfour_server.rating_updater import RatingUpdater
from dropfour_server.services.accounts import Accounts
from dropfour_server.services.events import Events
from dropfour_server.services.peer import require_operator
from dropfour_server.services.renaming import Renaming
from dropfour_server.services.seasons import Seasons
from dropfour_server.store import games, seasons
from dropfour_server.store.database import Database

log = logging.getLogger(__name__)


class League:
    def __init__(
        self,
        arena: Arena,
        accounts: Accounts,
        database: Database,
        rating_updater: RatingUpdater,
        events: Events,
        renaming: Renaming,
        seasons: Seasons,
    ) -> None:
        self._arena = arena
        self._accounts = accounts
        self._database = database
        self._rating_updater = rating_updater
        self._events = events
        self._renaming = renaming
        self._seasons = seasons
        self._started_at = time.time()
        self.handlers: dict[type[wire.ToServer], Callable[[Peer, Any], Awaitable[None]]] = {
            wire.GetStatus: self._get_status,
            wire.GetPlayers: self._get_players,
            wire.Rename: self._rename,
            wire.Remove: self._remove,
            wire.EndSeason: self._end_season,
        }

    async def _get_status(self, peer: Peer, request: wire.GetStatus) -> None:
        require_operator(peer)
        database, everyone = self._database, self._accounts.everyone()
        # It is asked for most when the database is down, and must answer then.
        trouble = database.trouble
        past = [] if trouble else await database.read(seasons.load)
        status = wire.Status(
            self._started_at,
            database.engines.title,
            trouble,
            self._accounts.is_open,
            players=len(everyone),
            online=len(self._arena.players.online),
            banned=sum(account.banned for account in everyone),
            games=0 if trouble else await database.read(games.count),
            running=len(self._arena.active_games.by_id),
            seasons=tuple(season.name for season in past),
            events=self._events.summaries(past=0),
        )
        peer.send(status)

    async def _get_players(self, peer: Peer, request: wire.GetPlayers) -> None:
        require_operator(peer)
        await self._rating_updater.up_to_date()
        everyone, tallies = self._accounts.everyone(), self._rating_updater.tallies
        rows = (
            wire.PlayerRow(
                one.name,
                one.kind,
                sum(tallies.get(one.name, ())),
                one.name in self._arena.players.online,
                one.banned,
                one.voided,
            )
            for one in everyone[request.skip : request.skip + limits.STANDINGS_ROWS]
        )
        peer.send(wire.Players(tuple(rows), len(everyone)))

    async def _rename(self, peer: Peer, request: wire.Rename) -> None:
        require_operator(peer)
        account = await self._renaming.rename(request.name, request.to)
        log.info("Renamed %r to %s", request.name, account.name)
        peer.send(wire.Done())

    async def _remove(self, peer: Peer, request: wire.Remove) -> None:
        require_operator(peer)
        account = await self._renaming.remove(request.name)
        log.info("Removed a player, whose games are now those of %s", account.name)
        peer.send(wire.Done())

    async def _end_season(self, peer: Peer, request: wire.EndSeason) -> None:
        require_operator(peer)
        await asyncio.shield(self._seasons.end(request.name))
        log.info("Ended the season %s", request.name)
        peer.send(wire.Done())
