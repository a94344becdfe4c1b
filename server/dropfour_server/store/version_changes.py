"""Which version of each bot was in play when."""

from collections.abc import Mapping

import sqlalchemy as sa

from dropfour_server.store.schema import version_changes

_C = version_changes.c


def add(connection: sa.Connection, name: str, version: int | None, at: float) -> None:
    if in_play_at(connection, {name: None})[name] != version:
        connection.execute(version_changes.insert().values(name=name, version=version, at=at))


def remove_all(connection: sa.Connection, name: str) -> None:
    connection.execute(version_changes.delete().where(_C.name == name))


def in_play_at(
    connection: sa.Connection, times: Mapping[str, float | None]
) -> dict[str, int | None]:
    """Each name's version at its own time, or now where that is None."""
    found: dict[str, int | None] = {}
    for name, at in times.items():
        query = sa.select(_C.version).where(
            _C.name == name, sa.true() if at is None else _C.at <= at
        )
        found[name] = connection.scalar(query.order_by(_C.number.desc()).limit(1))
    return found
