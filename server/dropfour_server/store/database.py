"""An open database, used from the event loop without ever blocking it."""

import asyncio
import logging
import sqlite3
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import Concatenate, ParamSpec, TypeVar

import sqlalchemy as sa

from dropfour_protocol.rules import STANDARD, Rules
from dropfour_protocol.threads import in_thread
from dropfour_server.store import erasing, notes
from dropfour_server.store.damage import check_pages, is_damage, remember_damage
from dropfour_server.store.engines import Engines, engines_for
from dropfour_server.store.errors import Damaged, StorageError
from dropfour_server.store.migrating import REVISIONS, migrate, revision_of

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")
Query = Callable[Concatenate[sa.Connection, P], T]

_STUCK_SECONDS = 5
_RETRY_SECONDS = 0.5
_RULES = "rules"


class Database:
    """Runs each query in a transaction: writes on one thread, in order, and reads on another."""

    def __init__(self, engines: Engines) -> None:
        self.engines = engines
        self._writer = ThreadPoolExecutor(1, "writer")
        shared = engines.reading is engines.writing
        self._reader = self._writer if shared else ThreadPoolExecutor(1, "reader")
        self._failure: str | None = None
        self._writing_since: float | None = None
        self.damage: Damaged | None = None  # Once this is set, nothing more is written.

    @property
    def trouble(self) -> str | None:
        """Why writing does not work at the moment, if it does not."""
        if self.damage is not None:
            return str(self.damage)
        since = self._writing_since
        if since is not None and time.monotonic() - since > _STUCK_SECONDS:
            return self._failure or f"{self.engines.title} does not answer"
        return self._failure

    async def read(self, query: Query[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        def read() -> T:
            with self._noting_damage(), self.engines.reading.begin() as connection:
                return query(connection, *args, **kwargs)

        return await asyncio.get_running_loop().run_in_executor(self._reader, read)

    async def read_when_able(self, query: Query[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Try again for as long as storage is down."""
        while True:
            try:
                return await self.read(query, *args, **kwargs)
            except StorageError:
                await asyncio.sleep(_RETRY_SECONDS)

    async def write(self, query: Query[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Return once the change is committed."""

        def write() -> T:
            self._refuse_if_damaged()
            self._writing_since = time.monotonic()
            try:
                with self._noting_damage(), self.engines.writing.begin() as connection:
                    result = query(connection, *args, **kwargs)
            except StorageError as error:
                if str(error) != self._failure and self.damage is None:
                    log.error("Storage has failed, so no game starts or ends: %s", error)
                self._failure = str(error)
                raise
            finally:
                self._writing_since = None
            if self._failure is not None:
                log.info("Storage works again")
                self._failure = None
            return result

        return await asyncio.get_running_loop().run_in_executor(self._writer, write)

    async def erase_deleted(self) -> None:
        """Leave nothing of deleted rows in a SQLite database's files. Writes wait meanwhile."""

        def erase() -> None:
            self._refuse_if_damaged()
            with self._noting_damage():
                if self.engines.file is not None:
                    erasing.erase(self.engines.writing)
                with self.engines.writing.begin() as connection:
                    erasing.note_done(connection)

        await asyncio.get_running_loop().run_in_executor(self._writer, erase)

    async def check(self) -> None:
        """Read every page of a SQLite file, or raise Damaged. PostgreSQL looks after its own."""
        self._refuse_if_damaged()
        if (file := self.engines.file) is not None:
            with self._noting_damage():
                await in_thread(lambda: check_pages(file))

    def close(self) -> None:
        for thread in (self._reader, self._writer):
            thread.shutdown(wait=self.trouble is None, cancel_futures=True)

    def _refuse_if_damaged(self) -> None:
        if self.damage is not None:
            raise self.damage.with_traceback(None)

    @contextmanager
    def _noting_damage(self) -> Iterator[None]:
        try:
            with _explained(self.engines.title):
                yield
        except Damaged as damage:
            if self.damage is None:
                self.damage = damage
                log.error("Nothing more is written, so no game starts or ends: %s", damage)
                if self.engines.file is not None:
                    remember_damage(self.engines.file)
            raise


@contextmanager
def open_database(location: str, rules: Rules = STANDARD) -> Iterator[Database]:
    """Open and upgrade the database, or raise StorageError with nothing touched."""
    engines = engines_for(location)
    with ExitStack() as stack:
        release = stack.enter_context(ExitStack())
        stack.callback(engines.writing.dispose)
        stack.callback(engines.reading.dispose)
        with _explained(engines.title, cure="; check it, or name another database with --db"):
            with engines.reading.connect() as connection:
                _require_compatible(connection, engines.title, rules)
            release.callback(engines.claim())
            with engines.writing.begin() as connection:
                migrate(connection)
                if not rules.is_standard:
                    notes.save(connection, _RULES, str(rules).encode())
        database = Database(engines)
        stack.callback(database.close)
        yield database


def _require_compatible(connection: sa.Connection, title: str, rules: Rules) -> None:
    tables = set(sa.inspect(connection).get_table_names())
    if not tables:
        return
    if not {"alembic_version", "players", "games", "running_games"} <= tables:
        raise StorageError(f"{title} belongs to some other program; name another with --db")
    if revision_of(connection) not in REVISIONS:
        raise StorageError(f"{title} is from a newer release of Dropfour; upgrade to open it")
    note = notes.load(connection, _RULES)
    if (own := Rules.parse(note.decode()) if note else STANDARD) != rules:
        raise StorageError(
            f"{title} holds an arena that plays {own}, not {rules}; "
            f"open it with --rules {own}, or name another database with --db"
        )


@contextmanager
def _explained(title: str, cure: str = "") -> Iterator[None]:
    try:
        yield
    except (sa.exc.SQLAlchemyError, sqlite3.Error) as error:
        original = getattr(error, "orig", None) or error
        cause = str(original).partition("\n")[0]
        if is_damage(original):
            raise Damaged(title, cause) from error
        raise StorageError(f"cannot use {title} ({cause}){cure}") from error
