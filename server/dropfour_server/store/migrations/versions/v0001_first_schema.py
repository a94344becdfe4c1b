"""Players, games, running games, rating history and notes."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "players",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("token_hash", sa.Text, nullable=False),
        sa.Column("banned", sa.Boolean, nullable=False),
    )
    op.create_table(
        "games",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), primary_key=True),
        sa.Column("id", sa.Text, nullable=False, unique=True),
        *(
            column
            for seat in ("first", "second")
            for column in (
                sa.Column(seat, sa.Text, sa.ForeignKey("players.name"), nullable=False),
                sa.Column(f"{seat}_version", sa.Text, nullable=False),
                sa.Column(f"{seat}_fades", sa.Boolean, nullable=False),
                sa.Column(f"{seat}_used_ms", sa.Double, nullable=False),
            )
        ),
        sa.Column("moves", sa.Text, nullable=False),
        sa.Column("opening", sa.SmallInteger, nullable=False),
        sa.Column("winner", sa.SmallInteger),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("ended_at", sa.Double, nullable=False),
        sa.Column("fingerprint", sa.BigInteger),
    )
    for seat in ("first", "second"):
        op.create_index(f"games_by_{seat}", "games", [seat, "number"])
    rated = sa.text("fingerprint IS NOT NULL")
    op.create_index(
        "games_by_fingerprint",
        "games",
        ["fingerprint", "number"],
        sqlite_where=rated,
        postgresql_where=rated,
    )
    op.create_table(
        "running_games",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("state", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "rating_history",
        sa.Column("name", sa.Text, sa.ForeignKey("players.name"), primary_key=True),
        sa.Column("at", sa.Double, primary_key=True),
        sa.Column("rating", sa.Integer, nullable=False),
    )
    op.create_table(
        "notes",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("value", sa.LargeBinary, nullable=False),
    )
