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
    sa.Column("former_names", sa.Text, nullable=False, server_default=""),
    sa.Column("issued", sa.Boolean, nullable=False, server_default=sa.false()),
)

accounts = sa.Table(
    "accounts",
    metadata,
    sa.Column("token_hash", sa.Text, primary_key=True),
    sa.Column("joined", sa.Boolean, nullable=False),
    sa.Column("most_bots", sa.Integer),
    sa.Column("extra_days", sa.Double, nullable=False),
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
    sa.Column("move_times", sa.LargeBinary),  # Those of the last moves, in ms, as msgpack.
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

thoughts = sa.Table(
    "thoughts",
    metadata,
    sa.Column("number", _Serial, primary_key=True),
    sa.Column("game", sa.Text, nullable=False, unique=True),
    sa.Column("lasts", sa.Boolean, nullable=False),
    sa.Column("data", sa.LargeBinary, nullable=False),  # A `Thought` by ply, as zlib of msgpack.
    sa.Index("thoughts_by_kind", "lasts", "number"),
)

running_games = sa.Table(
    "running_games",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("state", sa.LargeBinary, nullable=False),  # A `GameSnapshot`, as msgpack.
)

rating_history = sa.Table(
    "rating_history",
    metadata,
    sa.Column("name", sa.Text, sa.ForeignKey("players.name"), primary_key=True),
    sa.Column("at", sa.Double, primary_key=True),
    sa.Column("rating", sa.Integer, nullable=False),
)

puzzle_progress = sa.Table(
    "puzzle_progress",
    metadata,
    sa.Column("name", sa.Text, sa.ForeignKey("players.name"), primary_key=True),
    sa.Column("progress", sa.LargeBinary, nullable=False),  # The client's text, never parsed here.
)

uploads = sa.Table(
    "uploads",
    metadata,
    sa.Column("number", _Serial, primary_key=True),
    sa.Column("name", sa.Text, sa.ForeignKey("players.name"), nullable=False),
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("key", sa.Text, nullable=False),  # A digest, which is its version in `games`.
    sa.Column("file", sa.Text, nullable=False),
    sa.Column("size", sa.Integer, nullable=False),
    sa.Column("uploaded_at", sa.Double, nullable=False),
    sa.Column("verdict", sa.Text, nullable=False),
    sa.Column("plays", sa.Boolean, nullable=False),
    sa.Column("summary", sa.Text, nullable=False),
    sa.Column("log", sa.Text, nullable=False),
    sa.Column("resting", sa.Text, nullable=False, server_default=""),  # Why it last rested.
    sa.Column("rests_until", sa.Double, nullable=False, server_default="0"),
    sa.Column("note", sa.Text, nullable=False, server_default=""),
    sa.Index("uploads_by_name", "name", "version", unique=True),
)

version_changes = sa.Table(
    "version_changes",
    metadata,
    sa.Column("number", _Serial, primary_key=True),
    sa.Column("name", sa.Text, sa.ForeignKey("players.name"), nullable=False),
    sa.Column("at", sa.Double, nullable=False),
    sa.Column("version", sa.Integer),  # Null for a withdrawal.
    sa.Index("version_changes_by_name", "name", "number"),
)

# In pieces, so that neither a download nor a backup holds whole files in memory.
upload_pieces = sa.Table(
    "upload_pieces",
    metadata,
    sa.Column(
        "upload", _Serial, sa.ForeignKey("uploads.number", ondelete="CASCADE"), primary_key=True
    ),
    sa.Column("piece", sa.Integer, primary_key=True),
    sa.Column("data", sa.LargeBinary, nullable=False),
)

upload_logs = sa.Table(
    "upload_logs",
    metadata,
    sa.Column("number", _Serial, primary_key=True),
    sa.Column(
        "upload", _Serial, sa.ForeignKey("uploads.number", ondelete="CASCADE"), nullable=False
    ),
    sa.Column("game", sa.Text, nullable=False),
    sa.Column("at", sa.Double, nullable=False),
    sa.Column("problem", sa.Text, nullable=False),
    sa.Column("log", sa.Text, nullable=False),
    sa.Index("upload_logs_by_upload", "upload"),
)

events = sa.Table(
    "events",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("state", sa.LargeBinary, nullable=False),  # A `LiveEvent`, as msgpack.
)

# Those that have ended. The ladder counts the games after the last one's.
seasons = sa.Table(
    "seasons",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("last_game", sa.BigInteger, nullable=False),
    sa.Column("ended_at", sa.Double, nullable=False),
)

season_standings = sa.Table(
    "season_standings",
    metadata,
    sa.Column("season", sa.Integer, sa.ForeignKey("seasons.number"), primary_key=True),
    sa.Column("name", sa.Text, sa.ForeignKey("players.name"), primary_key=True),
    sa.Column("standing", sa.LargeBinary, nullable=False),  # As msgpack, with no name.
)

# Single values, such as whether registration is open, the rules and the ladder's checkpoint.
notes = sa.Table(
    "notes",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("value", sa.LargeBinary, nullable=False),
)
