"""Wiping deleted rows from a SQLite database's files.

Deleting only marks space as free, and the log keeps earlier copies of pages. PostgreSQL gives a
client no way to wipe its files.
"""

import sqlalchemy as sa

from dropfour_server.store import notes
from dropfour_server.store.errors import StorageError

_DUE = "erasing is due"


def note_due(connection: sa.Connection) -> None:
    """Record that erasing is due, in the transaction that deletes, so that it survives a kill."""
    notes.save(connection, _DUE, b"yes")


def is_due(connection: sa.Connection) -> bool:
    return bool(notes.load(connection, _DUE))


def note_done(connection: sa.Connection) -> None:
    notes.save(connection, _DUE, b"")


def erase(engine: sa.Engine) -> None:
    """Rebuild the file from its living rows, and empty its log. Nothing may write meanwhile."""
    with engine.connect() as connection:
        cursor = connection.connection.cursor()
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        ((is_blocked, *_),) = cursor.fetchall()
    if is_blocked:
        raise StorageError("a backup or another program is reading the database")
