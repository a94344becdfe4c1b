"""The time of every move, and what bots reported."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("games", sa.Column("move_times", sa.LargeBinary))
    op.create_table(
        "thoughts",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), primary_key=True),
        sa.Column("game", sa.Text, nullable=False, unique=True),
        sa.Column("lasts", sa.Boolean, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_index("thoughts_by_kind", "thoughts", ["lasts", "number"])
