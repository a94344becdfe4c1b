"""Live events, past seasons, and the names that players had before."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("players", sa.Column("former_names", sa.Text, nullable=False, server_default=""))
    op.create_table(
        "events",
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("state", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "seasons",
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("last_game", sa.BigInteger, nullable=False),
        sa.Column("ended_at", sa.Double, nullable=False),
    )
    op.create_table(
        "season_standings",
        sa.Column("season", sa.Integer, sa.ForeignKey("seasons.number"), primary_key=True),
        sa.Column("name", sa.Text, sa.ForeignKey("players.name"), primary_key=True),
        sa.Column("standing", sa.LargeBinary, nullable=False),
    )
