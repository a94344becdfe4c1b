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
    rows = [_standing(name, stored) for name, stored in connection.execute(query)]
    # A sparring level has the rank of the next player, and comes before them.
    return sorted(rows, key=lambda row: (row.rank, not row.sparring, -(row.shown or 0)))


def _standing(name: str, stored: bytes) -> Standing:
    """Release 1.1 stored no `shown`, and ordered its standings by `proven`."""
    row = msgspec.msgpack.decode(stored, type=Standing)
    return replace(row, name=name, shown=row.proven if row.shown is None else row.shown)
