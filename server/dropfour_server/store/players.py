"""Queries on accounts, their players, and ratings over time."""

from collections.abc import Mapping, Sequence

import sqlalchemy as sa
from msgspec.structs import asdict

from dropfour_server.records import Account, Registration
from dropfour_server.store.schema import accounts, metadata, players, rating_history, seasons
from dropfour_server.store.upsert import upsert

_CHART_SNAPSHOTS = 2000
_CHART_POINTS = 200


def load_registrations(connection: sa.Connection) -> list[Registration]:
    return [Registration(**row) for row in connection.execute(players.select()).mappings()]


def save_registration(connection: sa.Connection, player: Registration) -> None:
    upsert(connection, players, [asdict(player)])


def load_accounts(connection: sa.Connection) -> list[Account]:
    return [Account(**row) for row in connection.execute(accounts.select()).mappings()]


def save_account(
    connection: sa.Connection, old_hash: str, account: Account, changed: Sequence[Registration]
) -> None:
    connection.execute(accounts.delete().where(accounts.c.token_hash == old_hash))
    upsert(connection, accounts, [asdict(account)])
    for player in changed:
        save_registration(connection, player)


def move(connection: sa.Connection, name: str, player: Registration) -> None:
    """Give `player` all that was stored for `name`, in every table that has a player's name."""
    save_registration(connection, player)
    for table in metadata.sorted_tables:
        for column in (key.parent for key in table.foreign_keys if key.references(players)):
            connection.execute(table.update().where(column == name).values({column: player.name}))
    connection.execute(players.delete().where(players.c.name == name))


def save_ratings(connection: sa.Connection, at: float, ratings: Mapping[str, int]) -> None:
    rows = [{"name": name, "at": at, "rating": rating} for name, rating in ratings.items()]
    upsert(connection, rating_history, rows)


def rating_chart(connection: sa.Connection, name: str) -> list[tuple[float, int]]:
    """This season's latest snapshots, thinned evenly, oldest first."""
    c = rating_history.c
    began = connection.scalar(sa.select(sa.func.max(seasons.c.ended_at))) or -1
    query = sa.select(c.at, c.rating).where(c.name == name, c.at > began).order_by(c.at.desc())
    points = [(at, rating) for at, rating in connection.execute(query.limit(_CHART_SNAPSHOTS))]
    return points[:: len(points) // _CHART_POINTS + 1][::-1]
