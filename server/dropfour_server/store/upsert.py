"""`INSERT ... ON CONFLICT` for many rows at once, in the SQL that both databases share."""

from collections.abc import Mapping, Sequence
from itertools import chain

import sqlalchemy as sa

Rows = Sequence[Mapping[str, object]]

_ROWS_AT_ONCE = 64


def upsert(connection: sa.Connection, table: sa.Table, rows: Rows) -> None:
    """Insert rows, replacing those with the same primary key."""
    key = ", ".join(f'"{column.name}"' for column in table.primary_key)
    rest = ", ".join(f'"{c.name}" = excluded."{c.name}"' for c in table.c if not c.primary_key)
    _insert(connection, table, rows, f"({key}) DO UPDATE SET {rest}")


def insert_new(connection: sa.Connection, table: sa.Table, rows: Rows, *, unique: str) -> None:
    """Insert rows, skipping those whose `unique` column is there already."""
    _insert(connection, table, rows, f'("{unique}") DO NOTHING')


def _insert(connection: sa.Connection, table: sa.Table, rows: Rows, on_conflict: str) -> None:
    """The rows have the same keys, in the same order.

    The driver's `executemany` would give up the GIL for each row, and wait to win it back from a
    busy event loop. One statement gives it up once.
    """
    columns = ", ".join(f'"{name}"' for name in rows[0])
    marker = "?" if connection.dialect.paramstyle == "qmark" else "%s"
    one_row = f"({', '.join([marker] * len(rows[0]))})"
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        group = rows[start : start + _ROWS_AT_ONCE]
        values = ", ".join([one_row] * len(group))
        connection.exec_driver_sql(
            f"INSERT INTO {table.name} ({columns}) VALUES {values} ON CONFLICT {on_conflict}",
            tuple(chain.from_iterable(row.values() for row in group)),
        )
