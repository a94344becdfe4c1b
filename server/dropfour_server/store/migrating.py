"""Brings a database's tables up to today's schema.

Alembic is imported only for an older database, since that takes a quarter of a server's start.
"""

from pathlib import Path

import sqlalchemy as sa

from dropfour_server.store import schema

_FOLDER = Path(__file__).parent / "migrations"

# A migration's file is named after its revision, like v0002_voided_players.py.
REVISIONS = sorted(file.name[1:5] for file in _FOLDER.glob("versions/v*.py"))

# Alembic's own table, as it would make it.
_version = sa.Table(
    "alembic_version",
    sa.MetaData(),
    sa.Column("version_num", sa.String(32), nullable=False),
    sa.PrimaryKeyConstraint("version_num", name="alembic_version_pkc"),
)


def revision_of(connection: sa.Connection) -> str | None:
    revision: str | None = connection.scalar(_version.select())
    return revision


def migrate(connection: sa.Connection) -> None:
    """Make an empty database's tables, or upgrade an older one's."""
    if not sa.inspect(connection).get_table_names():
        schema.metadata.create_all(connection, checkfirst=False)
        _version.create(connection)
        connection.execute(_version.insert().values(version_num=REVISIONS[-1]))
    elif revision_of(connection) != REVISIONS[-1]:
        upgrade(connection, "head")


def upgrade(connection: sa.Connection, revision: str) -> None:
    """Run the migrations that lead to `revision`."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
    command.upgrade(config, revision)
