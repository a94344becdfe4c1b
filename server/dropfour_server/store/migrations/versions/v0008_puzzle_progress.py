"""Each person's puzzle progress."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "puzzle_progress",
        sa.Column("name", sa.Text, sa.ForeignKey("players.name"), primary_key=True),
        sa.Column("progress", sa.LargeBinary, nullable=False),
    )
