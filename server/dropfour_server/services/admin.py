"""What only the operator may ask."""

import asyncio
import logging
import os
from typing import IO

from dropfour_protocol import messages as wire
from dropfour_server.arena import Arena, Peer
from dropfour_server.rating_updater import RatingUpdater
from dropfour_server.refusal import Refusal
from dropfour_server.services.accounts import Accounts
from dropfour_server.services.peer import require_operator
from dropfour_server.store import games
from dropfour_server.store.backup import take_backup
from dropfour_server.store.database import Database
from dropfour_server.store.errors import StorageError

log = logging.getLogger(__name__)

_PIECE_BYTES = 256 * 1024
_RETRY_SECONDS = 0.5


class Admin:
    def __init__(
        self, arena: Arena, accounts: Accounts, database: Database, rating_updater: RatingUpdater
    ) -> None:
        self._arena = arena
        self._accounts = accounts
        self._database = database
        self._rating_updater = rating_updater
        self._backups: dict[Peer, IO[bytes]] = {}
        self._orders_waiting = asyncio.Event()

    def schedule(self, peer: Peer, order: wire.Schedule) -> None:
        require_operator(peer)
        self._arena.scheduled_games.order(peer, order, running=self._arena.active_games.by_id)
        self._orders_waiting.set()

    async def confirm_orders(self) -> None:
        """Look ordered ids up in groups, to find those that have been played already."""
        while True:
            await self._orders_waiting.wait()
            self._orders_waiting.clear()
            while orders := dict(self._arena.scheduled_games.unconfirmed):
                try:
                    played = await self._database.read(games.find, orders, self._arena.rules)
                    self._arena.scheduled_games.confirm(orders, played)
                except StorageError:
                    await asyncio.sleep(_RETRY_SECONDS)

    async def set_registration(self, peer: Peer, request: wire.SetRegistration) -> None:
        require_operator(peer)
        await self._accounts.set_registration(request.open)
        _done(peer, "Registration is %s", "open" if request.open else "closed")

    async def set_token(self, peer: Peer, request: wire.SetToken) -> None:
        require_operator(peer)
        try:
            if request.replace:
                await self._accounts.reset_token(request.name, request.token)
                self._arena.expel(request.name, Refusal("bad_token", "your token has been reset"))
            else:
                await self._accounts.issue(request.name, request.token, request.kind or "bot")
        except Refusal as refusal:
            # A bad name or token in a request is no reason to end the operator's connection.
            refusal.error.fatal = False
            raise
        _done(peer, "Set the token of %s", self._accounts.named(request.name).name)

    async def ban(self, peer: Peer, request: wire.Ban) -> None:
        require_operator(peer)
        name = self._accounts.named(request.name).name
        await self._accounts.set_banned(name, not request.lift)
        if not request.lift:
            self._arena.ban(name)
        _done(peer, "Lifted the ban on %s" if request.lift else "Banned %s", name)

    async def void(self, peer: Peer, request: wire.Void) -> None:
        require_operator(peer)
        name = self._accounts.named(request.name).name
        await self._accounts.set_voided(name, not request.undo, then=self._rating_updater.void)
        _done(peer, "The games of %s count again" if request.undo else "Voided %s's games", name)

    async def backup(self, peer: Peer, request: wire.Backup) -> None:
        require_operator(peer)
        if request.offset == 0:
            self.forget(peer)
            try:
                self._backups[peer] = await asyncio.to_thread(take_backup, self._database.engines)
            except StorageError as error:
                raise Refusal("unavailable", str(error)) from error
        if peer not in self._backups:
            raise Refusal("no_backup", "ask for offset 0 first")
        file = self._backups[peer]
        size = file.seek(0, os.SEEK_END)
        file.seek(min(request.offset, size))
        peer.send(wire.BackupPiece(file.read(_PIECE_BYTES), size=size))

    def forget(self, peer: Peer) -> None:
        if backup := self._backups.pop(peer, None):
            backup.close()
        # The peer's waiting orders may have passed to an operator who repeated them.
        self._orders_waiting.set()


def _done(peer: Peer, event: str, subject: str) -> None:
    log.info(event, subject)
    peer.send(wire.Done())
