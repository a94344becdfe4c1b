"""Giving a player another name, everywhere at once. A removed one gets a name that is nobody's."""

import asyncio
import time
from functools import partial

import sqlalchemy as sa

from dropfour_server.arena import Arena
from dropfour_server.rating_updater import RatingUpdater, forget_checkpoint
from dropfour_server.records import Account
from dropfour_server.refusal import Refusal
from dropfour_server.services.accounts import Accounts
from dropfour_server.services.events import Events
from dropfour_server.services.hosting import Hosting
from dropfour_server.store import events, players, uploads
from dropfour_server.store.database import Database
from dropfour_server.store.errors import StorageError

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
    ) -> None:
        self._arena = arena
        self._accounts = accounts
        self._database = database
        self._rating_updater = rating_updater
        self._hosting = hosting
        self._events = events

    async def rename(self, name: str, new_name: str) -> Account:
        return await self._accounts.rename(name, new_name, partial(self._move, is_removal=False))

    async def remove(self, name: str) -> Account:
        return await self._accounts.remove(name, partial(self._move, is_removal=True))

    async def _move(self, old: Account, new: Account, *, is_removal: bool) -> None:
        """Whatever could still write the old name is stopped first."""
        live = self._arena.events
        news = "removed from this server" if is_removal else f"renamed to {new.name}; connect again"
        try:
            async with self._hosting.setting_aside(old.name, new.name):
                await self._release(old.name, Refusal("replaced", f"{old.name} has been {news}"))
                async with self._events.saving, self._rating_updater.rebuilding():
                    await self._database.write(_rewrite, old.name, new, is_removal)
                    self._accounts.note_move(old, new)
                    self._rating_updater.void(self._accounts.voided())
                    self._arena.players.named(new.name).name = new.name
                    live.rename(old.name, new.name)
                    if is_removal:
                        live.withdraw_everywhere(new.name)
        finally:
            live.suspended.discard(old.name)

    async def _release(self, name: str, refusal: Refusal) -> None:
        deadline = time.monotonic() + _COMMIT_SECONDS
        while not self._arena.release(name, refusal):
            if time.monotonic() > deadline:
                raise StorageError(f"the games of {name} cannot be saved")
            await asyncio.sleep(0.02)


def _rewrite(connection: sa.Connection, name: str, account: Account, is_removal: bool) -> None:
    if is_removal:
        uploads.remove_all(connection, name)
    players.move(connection, name, account)
    events.rename(connection, name, account.name)
    forget_checkpoint(connection)
