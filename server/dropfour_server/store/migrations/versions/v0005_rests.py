"""Why an uploaded bot is resting, and until when. Players removed earlier are now erased."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("uploads", sa.Column("resting", sa.Text, nullable=False, server_default=""))
    op.add_column(
        "uploads", sa.Column("rests_until", sa.Double, nullable=False, server_default="0")
    )
    op.execute(
        sa.text(
            "INSERT INTO notes (name, value) SELECT 'erasing is due', :yes "
            "WHERE EXISTS (SELECT 1 FROM players WHERE token_hash = 'removed')"
        ).bindparams(sa.bindparam("yes", b"yes", sa.LargeBinary))
    )
