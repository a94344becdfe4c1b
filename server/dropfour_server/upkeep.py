"""Checks the database now and then, drops old thoughts, erases what was deleted, and backs up."""

import asyncio
import logging
import re
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from dropfour_protocol.threads import in_thread
from dropfour_server import limits
from dropfour_server.store import erasing, thoughts
from dropfour_server.store.backup import save_backup
from dropfour_server.store.database import Database
from dropfour_server.store.errors import Damaged, StorageError

log = logging.getLogger(__name__)

_CHECK_SECONDS = 3600
_RETRY_SECONDS = 600
_PRUNING_SECONDS = 60
_ERASING_RETRY_SECONDS = 60


@dataclass(frozen=True)
class BackupPlan:
    folder: Path
    hours: float
    keep: int


async def watch_for_damage(database: Database) -> None:
    with suppress(Damaged):
        if not database.engines.is_checked:
            await database.check()
        while True:
            await asyncio.sleep(_CHECK_SECONDS)
            await database.check()


async def drop_old_thoughts(database: Database) -> None:
    while True:
        await asyncio.sleep(_PRUNING_SECONDS)
        with suppress(StorageError):
            await database.write(thoughts.keep_newest, limits.KEPT_THOUGHTS)


class Eraser:
    """Wipes what was deleted from the database's files. `trouble` says why it has yet to."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._erasing = asyncio.Lock()
        self.trouble: str | None = None

    async def run(self) -> None:
        """Finish what a kill interrupted, or what failed."""
        await self.erase_if_due()
        while True:
            await asyncio.sleep(_ERASING_RETRY_SECONDS)
            if self.trouble:
                await self.erase_if_due()

    async def erase_if_due(self) -> None:
        async with self._erasing:
            try:
                if await self._database.read_when_able(erasing.is_due):
                    await self._database.erase_deleted()
                self.trouble = None
            except StorageError as error:
                log.error("A removed player is still in the database's files: %s", error)
                self.trouble = str(error)


class Backups:
    """Makes the server's regular backups.

    `trouble` says why the latest attempt failed, if it did.
    """

    def __init__(self, database: Database, plan: BackupPlan) -> None:
        self._database, self._plan = database, plan
        if (name := database.engines.name) is None:
            raise StorageError("a temporary database has no backups; name a file with --db")
        self._name = name
        self.trouble: str | None = None
        try:
            plan.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise StorageError(f"cannot make the folder {plan.folder}: {error.strerror}") from error

    async def run(self) -> None:
        """The schedule goes on from the newest backup, so restarts push no old one out."""
        interval, newest = 3600 * self._plan.hours, 0.0
        with suppress(OSError, IndexError):
            newest = self._taken()[-1].stat().st_mtime
        wait = min(interval, newest + interval - time.time())
        while True:
            await asyncio.sleep(wait)
            try:
                await self._take()
                wait, self.trouble = interval, None
            except Damaged:
                return
            except (StorageError, OSError) as error:
                log.error("No backup was saved in %s: %s", self._plan.folder, error)
                wait, self.trouble = min(interval, _RETRY_SECONDS), str(error)

    async def _take(self) -> None:
        # A copy of a damaged database must never replace a good one.
        await self._database.check()
        stamp = time.strftime("%Y%m%d-%H%M%S", time.gmtime())
        path = self._plan.folder / f"{self._name}-{stamp}.db"
        await in_thread(partial(save_backup, self._database.engines, path))
        others = [other for other in self._taken() if other != path]
        for old in others[: max(0, len(others) + 1 - self._plan.keep)]:
            old.unlink()
        log.info("Saved the backup %s", path)

    def _taken(self) -> list[Path]:
        """Oldest first. Other files in the folder are not ours to delete."""
        ours = re.compile(rf"{re.escape(self._name)}-\d{{8}}-\d{{6}}\.db")
        return sorted(path for path in self._plan.folder.iterdir() if ours.fullmatch(path.name))
