"""`INSERT ... ON CONFLICT`, which both databases have but SQLAlchemy spells twice."""

from functools import cache

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite


@cache
def insert_new(dialect: str, table: sa.Table, unique_column: str) -> sa.Insert:
    return _insert(dialect, table).on_conflict_do_nothing(index_elements=[unique_column])


@cache
def upsert(dialect: str, table: sa.Table) -> sa.Insert:
    insert = _insert(dialect, table)
    values = {c.name: insert.excluded[c.name] for c in table.columns if not c.primary_key}
    return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=values)


def _insert(dialect: str, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
    return sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)
