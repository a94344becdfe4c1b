"""Queries on accounts and on their ratings over time."""

from collections.abc import Mapping

import sqlalchemy as sa
from msgspec.structs import asdict

from dropfour_server.records import Account
from dropfour_server.store.schema import players, rating_history
from dropfour_server.store.upsert import upsert

_CHART_SNAPSHOTS = 2000
_CHART_POINTS = 200


def load_accounts(connection: sa.Connection) -> list[Account]:
    return [Account(**row) for row in connection.execute(players.select()).mappings()]


def save_account(connection: sa.Connection, account: Account) -> None:
    upsert(connection, players, [asdict(account)])


def save_ratings(connection: sa.Connection, at: float, ratings: Mapping[str, int]) -> None:
    rows = [{"name": name, "at": at, "rating": rating} for name, rating in ratings.items()]
    upsert(connection, rating_history, rows)


def rating_chart(connection: sa.Connection, name: str) -> list[tuple[float, int]]:
    """The latest snapshots, thinned evenly, oldest first."""
    c = rating_history.c
    query = sa.select(c.at, c.rating).where(c.name == name).order_by(c.at.desc())
    points = [(at, rating) for at, rating in connection.execute(query.limit(_CHART_SNAPSHOTS))]
    return points[:: len(points) // _CHART_POINTS + 1][::-1]
