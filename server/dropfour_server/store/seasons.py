"""Queries on the seasons that have ended."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
import sqlalchemy as sa
from msgspec.structs import replace

from dropfour_protocol.messages import Standing
from dropfour_server.store.schema import season_standings, seasons


class Season(NamedTuple):
    number: int
    name: str
    last_game: int
    ended_at: float


def load(connection: sa.Connection) -> list[Season]:
    return [Season(*row) for row in connection.execute(seasons.select().order_by(seasons.c.number))]


def last_game(connection: sa.Connection) -> int:
    """The number of the last game that the present ladder leaves out."""
    return connection.scalar(sa.select(sa.func.max(seasons.c.last_game))) or 0


def save(connection: sa.Connection, season: Season, rows: Sequence[Standing]) -> None:
    connection.execute(seasons.insert().values(season._asdict()))
    for row in rows:
        standing = msgspec.msgpack.encode(replace(row, name="", online=False))
        values = {"season": season.number, "name": row.name, "standing": standing}
        connection.execute(season_standings.insert(), values)


def standings(connection: sa.Connection, season: Season) -> list[Standing]:
    c = season_standings.c
    query = sa.select(c.name, c.standing).where(c.season == season.number)
    rows = (
        replace(msgspec.msgpack.decode(standing, type=Standing), name=name)
        for name, standing in connection.execute(query)
    )
    return sorted(rows, key=lambda row: row.rank)
