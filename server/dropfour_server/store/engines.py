"""Connecting to SQLite or PostgreSQL, as the only server that writes there."""

import os
import re
import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from dropfour_protocol.files import FileLock, make_private
from dropfour_server.store.damage import check_before_opening
from dropfour_server.store.errors import StorageError

TEMPORARY = ":temporary:"

_ADVISORY_LOCK = int.from_bytes(b"dropfour")
_LOCK_PATIENCE_SECONDS = 2
# A database that vanishes from the network must fail, not hang.
_POSTGRES_TIMEOUTS = {
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 2,
    "keepalives_count": 3,
    "tcp_user_timeout": 15_000,
}


@dataclass(frozen=True)
class Engines:
    """Connecting changes nothing. `claim` takes the right to write, and returns its undoing."""

    title: str  # Holds no password.
    reading: sa.Engine
    writing: sa.Engine
    claim: Callable[[], Callable[[], None]] = lambda: lambda: None
    name: str | None = None  # For its backups.
    file: Path | None = None
    is_checked: bool = False  # Whether every page has just been read.


def engines_for(location: str) -> Engines:
    if location == TEMPORARY:
        # SQLite deletes a database with no name however its process ends. It has one connection.
        engine = sqlite_engine("", synchronous="OFF")
        return Engines("the temporary database", engine, engine)
    if re.match(r"postgres(ql)?(\+\w+)?://", location):
        return _postgres(location)
    if "://" in location and not location.startswith("sqlite:///"):
        scheme = location.partition("://")[0]
        raise StorageError(f"{scheme}:// is not supported; give a file or a postgresql:// URL")
    return _sqlite(Path(os.path.expanduser(location.removeprefix("sqlite:///"))).absolute())


def sqlite_engine(file: str, *, synchronous: str = "FULL") -> sa.Engine:
    def connect() -> sqlite3.Connection:
        connection = sqlite3.connect(
            file, timeout=2, isolation_level=None, check_same_thread=False, cached_statements=256
        )
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute(f"PRAGMA synchronous = {synchronous}")
        return connection

    pool = sa.QueuePool if file else sa.StaticPool
    engine = sa.create_engine("sqlite://", creator=connect, poolclass=pool, hide_parameters=True)

    # Left to itself, the driver would commit before each change of schema.
    @sa.event.listens_for(engine, "begin")
    def begin(connection: sa.Connection) -> None:
        connection.connection.cursor().execute("BEGIN")

    return engine


def _sqlite(path: Path) -> Engines:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StorageError(f"cannot make the folder {path.parent}: {error.strerror}") from error
    try:
        is_checked = check_before_opening(path)
    except OSError as error:
        raise StorageError(f"cannot read {path}: {error.strerror}") from error
    # It is private from its first byte, and SQLite gives the files beside it the same permissions.
    with suppress(OSError):  # It exists, or else opening it will say what is wrong.
        path.resolve().touch(mode=0o600, exist_ok=False)
    engine = sqlite_engine(str(path))

    def claim() -> Callable[[], None]:
        lock = FileLock(path, holder="another Dropfour server")
        for ending in ("", "-wal", "-shm"):
            make_private(Path(f"{path.resolve()}{ending}"))
        with engine.connect() as connection:
            connection.connection.cursor().execute("PRAGMA journal_mode = WAL")
        return lock.release

    return Engines(str(path), sqlite_engine(str(path)), engine, claim, path.stem, path, is_checked)


def _postgres(location: str) -> Engines:
    try:
        url = sa.make_url(location).set(drivername="postgresql+psycopg")
        timeouts = {k: v for k, v in _POSTGRES_TIMEOUTS.items() if k not in url.query}
        reading, writing = (
            sa.create_engine(
                url,
                connect_args={**timeouts, "client_encoding": "utf8"},
                hide_parameters=True,
                pool_pre_ping=pool_size > 1,
                pool_size=pool_size,
                max_overflow=0,
            )
            for pool_size in (4, 1)
        )
    except ImportError as error:
        raise StorageError(
            "PostgreSQL needs a driver; in Dropfour's source folder, run: pip install '.[postgres]'"
        ) from error
    except (ValueError, sa.exc.ArgumentError) as error:
        raise StorageError("write the URL as postgresql://user:password@host/name") from error
    title = url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)

    @sa.event.listens_for(reading, "connect")
    def require_utf8(connection: Any, record: object) -> None:
        if (encoding := connection.info.parameter_status("server_encoding")) != "UTF8":
            connection.close()
            raise StorageError(
                f"{title} is in {encoding}, but players' names need UTF8; make a database with "
                "`createdb --encoding=UTF8 --locale=C --template=template0 NAME`, "
                "copy any games into it with pg_dump, and name it with --db"
            )

    # The lock lives on the writer's one connection, so a new connection must win it again.
    @sa.event.listens_for(writing, "connect")
    def lock(connection: Any, record: object) -> None:
        # The lock of a server that was just killed takes a moment to lapse.
        deadline = time.monotonic() + _LOCK_PATIENCE_SECONDS
        query = "SELECT pg_try_advisory_lock(%s)"
        while not connection.execute(query, [_ADVISORY_LOCK]).fetchone()[0]:
            if time.monotonic() > deadline:
                connection.close()
                raise StorageError(f"{title} is in use by another Dropfour server; stop that first")
            time.sleep(0.1)
        connection.commit()

    return Engines(title, reading, writing, name=re.sub(r"\W", "_", url.database or "arena"))
