"""Single named values."""

import sqlalchemy as sa

from dropfour_server.store.schema import notes
from dropfour_server.store.upsert import upsert


def load(connection: sa.Connection, name: str) -> bytes | None:
    value: bytes | None = connection.scalar(sa.select(notes.c.value).where(notes.c.name == name))
    return value


def save(connection: sa.Connection, name: str, value: bytes) -> None:
    upsert(connection, notes, [{"name": name, "value": value}])
