"""A consistent copy of the database as a SQLite file, taken while games go on."""

import errno
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import sqlalchemy as sa

from dropfour_protocol.files import replacing
from dropfour_protocol.temporary import describe_temporary_failure, private_folder
from dropfour_server.store.engines import Engines, sqlite_engine
from dropfour_server.store.errors import StorageError
from dropfour_server.store.migrating import migrate
from dropfour_server.store.schema import metadata

_ROWS_AT_ONCE = 500


def take_backup(engines: Engines) -> IO[bytes]:
    """Return the copy, open for reading. It has no name, so closing it frees its space."""
    with _copy(engines) as named:
        # Not every system lets a folder go while a file in it is open.
        nameless = tempfile.TemporaryFile()  # noqa: SIM115
        shutil.copyfileobj(named, nameless)
        nameless.seek(0)
        return nameless


def save_backup(engines: Engines, path: Path) -> None:
    """The file appears whole or not at all, and only its owner may read the tokens' hashes."""
    with _copy(engines) as copy, replacing(path, private=True) as file:
        shutil.copyfileobj(copy, file)


@contextmanager
def _copy(engines: Engines) -> Iterator[IO[bytes]]:
    if engines.name is None:
        raise StorageError("a temporary database has no backups")
    try:
        with private_folder() as folder:
            path = folder / "backup.db"
            with engines.reading.connect() as source:
                if source.dialect.name == "sqlite":
                    source.connection.cursor().execute("VACUUM INTO ?", [str(path)])
                else:
                    _copy_rows(source.execution_options(isolation_level="REPEATABLE READ"), path)
            with path.open("rb") as file:
                yield file
    except Exception as error:
        cause = getattr(error, "orig", error)
        if _is_lack_of_space(cause):
            raise StorageError(f"the backup failed: {describe_temporary_failure(cause)}") from error
        raise StorageError(f"the backup failed ({cause})") from error


def _is_lack_of_space(error: BaseException) -> bool:
    """In the temporary folder, that is. The backup's own folder raises a FileError."""
    is_sqlite = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
    return is_sqlite or getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)


def _copy_rows(source: sa.Connection, path: Path) -> None:
    engine = sqlite_engine(str(path))
    try:
        with engine.begin() as copy:
            migrate(copy)
            for table in metadata.sorted_tables:
                rows = source.execute(table.select().execution_options(yield_per=_ROWS_AT_ONCE))
                for group in rows.mappings().partitions():
                    copy.execute(table.insert(), [dict(row) for row in group])
    finally:
        engine.dispose()
