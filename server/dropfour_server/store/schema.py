"""The tables as they are today. Every change here needs a migration."""

import sqlalchemy as sa

metadata = sa.MetaData()

# In SQLite, only a plain INTEGER key counts up by itself.
_Serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

players = sa.Table(
    "players",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("token_hash", sa.Text, nullable=False),
    sa.Column("banned", sa.Boolean, nullable=False),
    sa.Column("voided", sa.Boolean, nullable=False, server_default=sa.false()),
)

games = sa.Table(
    "games",
    metadata,
    sa.Column("number", _Serial, primary_key=True),
    sa.Column("id", sa.Text, nullable=False, unique=True),
    sa.Column("first", sa.Text, sa.ForeignKey("players.name"), nullable=False),
    sa.Column("second", sa.Text, sa.ForeignKey("players.name"), nullable=False),
    sa.Column("first_version", sa.Text, nullable=False),
    sa.Column("second_version", sa.Text, nullable=False),
    sa.Column("first_fades", sa.Boolean, nullable=False),
    sa.Column("second_fades", sa.Boolean, nullable=False),
    sa.Column("first_used_ms", sa.Double, nullable=False),
    sa.Column("second_used_ms", sa.Double, nullable=False),
    sa.Column("moves", sa.Text, nullable=False),
    sa.Column("opening", sa.SmallInteger, nullable=False),
    sa.Column("winner", sa.SmallInteger),
    sa.Column("reason", sa.Text, nullable=False),
    sa.Column("ended_at", sa.Double, nullable=False),
    # Set for a rated game, and equal for two that repeat each other.
    sa.Column("fingerprint", sa.BigInteger),
    sa.Index("games_by_first", "first", "number"),
    sa.Index("games_by_second", "second", "number"),
    sa.Index(
        "games_by_fingerprint",
        "fingerprint",
        "number",
        sqlite_where=sa.text("fingerprint IS NOT NULL"),
        postgresql_where=sa.text("fingerprint IS NOT NULL"),
    ),
)

running_games = sa.Table(
    "running_games",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("state", sa.LargeBinary, nullable=False),  # A `SavedGame`, as msgpack.
)

rating_history = sa.Table(
    "rating_history",
    metadata,
    sa.Column("name", sa.Text, sa.ForeignKey("players.name"), primary_key=True),
    sa.Column("at", sa.Double, primary_key=True),
    sa.Column("rating", sa.Integer, nullable=False),
)

# Single values: whether registration is open, and the ladder's checkpoint.
notes = sa.Table(
    "notes",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("value", sa.LargeBinary, nullable=False),
)
