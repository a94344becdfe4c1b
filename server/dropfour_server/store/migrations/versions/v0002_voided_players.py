"""Whether the operator has voided a player's games."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column(
        "players", sa.Column("voided", sa.Boolean, nullable=False, server_default=sa.false())
    )
