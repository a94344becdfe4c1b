"""`INSERT ... ON CONFLICT`, which both databases have but SQLAlchemy spells twice."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from operator import itemgetter

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

Rows = Sequence[Mapping[str, object]]


def upsert(connection: sa.Connection, table: sa.Table, rows: Rows) -> None:
    """Insert rows, replacing those with the same primary key."""
    _insert(connection, table, rows, None)


def insert_new(connection: sa.Connection, table: sa.Table, rows: Rows, *, unique: str) -> None:
    """Insert rows, skipping those whose `unique` column is there already."""
    _insert(connection, table, rows, unique)


def _insert(connection: sa.Connection, table: sa.Table, rows: Rows, unique: str | None) -> None:
    sql, names = _compile(connection.dialect, table, tuple(rows[0]), unique)
    # Our values need no conversion, and passing them straight to the driver halves the cost.
    connection.exec_driver_sql(sql, list(map(itemgetter(*names), rows) if names else rows))


@lru_cache(maxsize=32)
def _compile(
    dialect: sa.Dialect, table: sa.Table, columns: tuple[str, ...], unique: str | None
) -> tuple[str, Sequence[str] | None]:
    """The statement, with the order of its parameters if the driver wants them by position."""
    insert = sqlite.insert(table) if dialect.name == "sqlite" else postgresql.insert(table)
    if unique:
        statement = insert.on_conflict_do_nothing(index_elements=[unique])
    else:
        values = {c.name: insert.excluded[c.name] for c in table.columns if not c.primary_key}
        statement = insert.on_conflict_do_update(index_elements=[*table.primary_key], set_=values)
    compiled = statement.inline().compile(dialect=dialect, column_keys=list(columns))
    return str(compiled), compiled.positiontup
