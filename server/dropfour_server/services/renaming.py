"""Giving a player another name, everywhere at once. A removed one gets a name that is nobody's."""

import asyncio
import logging
import time
from functools import partial
from pathlib import Path

import sqlalchemy as sa

from dropfour_protocol.threads import in_thread
from dropfour_server.arena import Arena, Peer
from dropfour_server.mentions import Mentions
from dropfour_server.rating_updater import RatingUpdater, forget_checkpoint
from dropfour_server.records import Registration
from dropfour_server.refusal import Refusal
from dropfour_server.services.account_changes import AccountChanges
from dropfour_server.services.accounts import Accounts
from dropfour_server.services.events import Events
from dropfour_server.services.hosting import Hosting
from dropfour_server.store import erasing, events, games, players, progress, thoughts, uploads
from dropfour_server.store.database import Database
from dropfour_server.store.errors import StorageError
from dropfour_server.upkeep import Eraser

log = logging.getLogger(__name__)

_COMMIT_SECONDS = 10


class Renaming:
    def __init__(
        self,
        arena: Arena,
        accounts: Accounts,
        database: Database,
        rating_updater: RatingUpdater,
        hosting: Hosting,
        events: Events,
        log_folder: Path | None,
    ) -> None:
        self._arena = arena
        self._accounts = accounts
        self._changes = AccountChanges(accounts)
        self._database = database
        self._rating_updater = rating_updater
        self._hosting = hosting
        self._events = events
        self._log_folder = log_folder
        self.eraser = Eraser(database)

    async def rename(self, name: str, new_name: str) -> Registration:
        return await self._changes.rename(name, new_name, self._move)

    async def take_name(self, asker: Peer, token: str, new_name: str) -> None:
        """A person renames themselves. An asker who is that person stays on as a spectator."""
        account = self._accounts.opened_by(token)

        async def move(old: Registration, new: Registration) -> None:
            if not self._accounts.may_take_name(account):
                raise Refusal("not_allowed", f"only the operator can rename {old.name}")
            # Renaming calls games off, which must be no way out of a loss.
            if self._arena.active_games.is_playing(player := self._arena.players.named(old.name)):
                raise Refusal("not_allowed", "finish your game first")
            if asker.player is player:
                self._arena.leave(asker)
            await self._move(old, new)

        if (person := self._accounts.person_of(account)) is None:
            raise Refusal("not_allowed", "sign in as a person first")
        await self._changes.rename(person.name, new_name, move)

    async def remove(self, name: str) -> Registration:
        player = await self._changes.remove(name, self._remove)
        await asyncio.shield(self.eraser.erase_if_due())
        if trouble := self.eraser.trouble:
            raise Refusal(
                "unavailable",
                f"{name} is removed, but is still in the database's files: {trouble}. "
                "The server tries again every minute, and `admin status` shows if it has failed",
            )
        return player

    async def _remove(self, old: Registration, new: Registration) -> None:
        await self._move(old, new, erased := Mentions(old))
        if self._log_folder is not None:
            await in_thread(partial(_mask_logs, self._log_folder, erased))

    async def _move(
        self, old: Registration, new: Registration, erased: Mentions | None = None
    ) -> None:
        """Whatever could still write the old name is stopped first. A removal gives `erased`."""
        live = self._arena.events
        news = "removed from this server" if erased else f"renamed to {new.name}; connect again"
        try:
            async with self._hosting.setting_aside(old.name, new.name):
                await self._release(old.name, Refusal("replaced", f"{old.name} has been {news}"))
                if erased:
                    self._hosting.erase(erased)
                async with self._events.saving, self._rating_updater.rebuilding():
                    await self._database.write(_rewrite, old.name, new, erased)
                    self._accounts.note_move(old, new)
                    self._rating_updater.void(self._accounts.voided())
                    self._arena.players.named(new.name).name = new.name
                    live.rename(old.name, new.name)
                    if erased:
                        live.withdraw_everywhere(new.name)
        finally:
            live.suspended.discard(old.name)

    async def _release(self, name: str, refusal: Refusal) -> None:
        deadline = time.monotonic() + _COMMIT_SECONDS
        while not self._arena.release(name, refusal):
            if time.monotonic() > deadline:
                raise StorageError(f"the games of {name} cannot be saved")
            await asyncio.sleep(0.02)


def _rewrite(
    connection: sa.Connection, name: str, player: Registration, erased: Mentions | None
) -> None:
    if erased:
        uploads.remove_all(connection, name)
        progress.remove(connection, name)
        uploads.mask_opponents_logs(connection, name, erased.masked)
        games.number_versions(connection, name)
        thoughts.remove_all(connection, name)
        erasing.note_due(connection)
    players.move(connection, name, player)
    events.rename(connection, name, player.name)
    forget_checkpoint(connection)


def _mask_logs(folder: Path, erased: Mentions) -> None:
    for path in folder.glob("*.log"):
        try:
            erased.mask_file(path)
        except OSError as error:
            log.error("A removed player's name may still be in %s: %s", path, error.strerror)
