"""What the operator asks about the server, its players and its seasons."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from typing import Any

from dropfour_protocol import messages as wire
from dropfour_server import limits
from dropfour_server.arena import Arena, Peer
from dropfour_server.health import Health
from dropfour_server.rating_updater import RatingUpdater
from dropfour_server.refusal import Refusal, keeping_connection
from dropfour_server.services.account_changes import AccountChanges
from dropfour_server.services.accounts import Accounts
from dropfour_server.services.events import Events
from dropfour_server.services.renaming import Renaming
from dropfour_server.services.seasons import Seasons
from dropfour_server.store import games, seasons
from dropfour_server.store.database import Database

log = logging.getLogger(__name__)


class Admin:
    def __init__(
        self,
        arena: Arena,
        accounts: Accounts,
        database: Database,
        rating_updater: RatingUpdater,
        events: Events,
        renaming: Renaming,
        seasons: Seasons,
        health: Health,
    ) -> None:
        self._arena = arena
        self._accounts = accounts
        self._changes = AccountChanges(accounts)
        self._database = database
        self._rating_updater = rating_updater
        self._events = events
        self._renaming = renaming
        self._seasons = seasons
        self._health = health
        self._started_at = time.time()
        self.handlers: dict[type[wire.ToServer], Callable[[Peer, Any], Awaitable[None]]] = {
            wire.GetStatus: self._get_status,
            wire.GetPlayers: self._get_players,
            wire.SetRegistration: self._set_registration,
            wire.SetToken: self._set_token,
            wire.Ban: self._ban,
            wire.Void: self._void,
            wire.Rename: self._rename,
            wire.Remove: self._remove,
            wire.EndSeason: self._end_season,
        }

    async def _get_status(self, peer: Peer, request: wire.GetStatus) -> None:
        peer.require_operator()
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
            problems=tuple(f"{one.headline}: {one.cause}" for one in self._health.problems()),
        )
        peer.send(status)

    async def _get_players(self, peer: Peer, request: wire.GetPlayers) -> None:
        peer.require_operator()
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

    async def _set_registration(self, peer: Peer, request: wire.SetRegistration) -> None:
        peer.require_operator()
        await self._changes.set_registration(request.open)
        _done(peer, "Registration is %s", "open" if request.open else "closed")

    async def _set_token(self, peer: Peer, request: wire.SetToken) -> None:
        peer.require_operator()
        with keeping_connection():
            if request.replace:
                for one in await self._changes.reset_token(request.name, request.token):
                    self._arena.expel(one.name, Refusal("bad_token", "your token has been reset"))
                    self._arena.players.look_up_account(self._arena.players.named(one.name))
            else:
                await self._changes.issue(
                    request.name, request.token, request.kind or "bot", issued=request.issued
                )
        _done(peer, "Set the token of %s", self._accounts.named(request.name).name)

    async def _ban(self, peer: Peer, request: wire.Ban) -> None:
        peer.require_operator()
        name = self._accounts.named(request.name).name
        await self._changes.set_banned(name, not request.lift)
        if not request.lift:
            self._arena.ban(name)
        _done(peer, "Lifted the ban on %s" if request.lift else "Banned %s", name)

    async def _void(self, peer: Peer, request: wire.Void) -> None:
        peer.require_operator()
        name = self._accounts.named(request.name).name
        await self._changes.set_voided(name, not request.undo, then=self._rating_updater.void)
        _done(peer, "The games of %s count again" if request.undo else "Voided %s's games", name)

    async def _rename(self, peer: Peer, request: wire.Rename) -> None:
        peer.require_operator()
        account = await self._renaming.rename(request.name, request.to)
        _done(peer, "Renamed %r to %s", request.name, account.name)

    async def _remove(self, peer: Peer, request: wire.Remove) -> None:
        peer.require_operator()
        account = await self._renaming.remove(request.name)
        _done(peer, "Removed a player, whose games are now those of %s", account.name)

    async def _end_season(self, peer: Peer, request: wire.EndSeason) -> None:
        peer.require_operator()
        await asyncio.shield(self._seasons.end(request.name))
        _done(peer, "Ended the season %s", request.name)


def _done(peer: Peer, event: str, *subjects: str) -> None:
    log.info(event, *subjects)
    peer.send(wire.Done())
