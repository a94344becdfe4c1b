"""Queries on people's puzzle progress."""

import sqlalchemy as sa

from dropfour_server.store.schema import players, puzzle_progress
from dropfour_server.store.upsert import upsert


def load(connection: sa.Connection, name: str) -> str:
    query = sa.select(puzzle_progress.c.progress).where(puzzle_progress.c.name == name)
    stored: bytes | None = connection.scalar(query)
    return (stored or b"").decode()


def save(connection: sa.Connection, name: str, progress: str) -> None:
    # The player may have been renamed or removed while this waited.
    if connection.scalar(sa.select(players.c.name).where(players.c.name == name)):
        upsert(connection, puzzle_progress, [{"name": name, "progress": progress.encode()}])


def remove(connection: sa.Connection, name: str) -> None:
    connection.execute(puzzle_progress.delete().where(puzzle_progress.c.name == name))
