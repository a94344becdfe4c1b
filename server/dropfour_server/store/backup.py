"""A consistent copy of the database as a SQLite file, taken while games go on."""

import shutil
import tempfile
from pathlib import Path
from typing import IO

import sqlalchemy as sa

from dropfour_server.store.database import migrate
from dropfour_server.store.engines import Engines, StorageError, sqlite_engine
from dropfour_server.store.schema import metadata

_ROWS_AT_ONCE = 500


def take_backup(engines: Engines) -> IO[bytes]:
    """Return the copy, open for reading. It has no name, so closing it frees its space."""
    if engines.reading is engines.writing:
        raise StorageError("a temporary database has no backups")
    try:
        with tempfile.TemporaryDirectory() as folder, engines.reading.connect() as source:
            path = Path(folder) / "backup.db"
            if source.dialect.name == "sqlite":
                source.connection.cursor().execute("VACUUM INTO ?", [str(path)])
            else:
                _copy_rows(source.execution_options(isolation_level="REPEATABLE READ"), path)
            # Not every system lets a folder go while a file in it is open.
            nameless = tempfile.TemporaryFile()  # noqa: SIM115
            with path.open("rb") as named:
                shutil.copyfileobj(named, nameless)
            nameless.flush()
            return nameless
    except Exception as error:
        raise StorageError(f"the backup failed ({getattr(error, 'orig', error)})") from error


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
