"""Accounts, notes on versions, and which version was in play when.

Names that share a token are one account already. Whoever could upload before may go on.
"""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column(
        "players", sa.Column("issued", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.add_column("uploads", sa.Column("note", sa.Text, nullable=False, server_default=""))
    op.create_table(
        "accounts",
        sa.Column("token_hash", sa.Text, primary_key=True),
        sa.Column("joined", sa.Boolean, nullable=False),
        sa.Column("most_bots", sa.Integer),
        sa.Column("extra_days", sa.Double, nullable=False),
    )
    op.create_table(
        "version_changes",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), primary_key=True),
        sa.Column("name", sa.Text, sa.ForeignKey("players.name"), nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("version", sa.Integer),
    )
    op.create_index("version_changes_by_name", "version_changes", ["name", "number"])
    op.execute(
        sa.text(
            "INSERT INTO accounts (token_hash, joined, extra_days) "
            "SELECT DISTINCT token_hash, TRUE, 0 FROM players "
            "WHERE token_hash NOT IN ('house', 'removed') AND (name IN (SELECT name FROM uploads) "
            "OR EXISTS (SELECT 1 FROM notes WHERE name = 'registration' AND value = :closed))"
        ).bindparams(sa.bindparam("closed", b"closed", sa.LargeBinary))
    )
    op.execute(
        "INSERT INTO version_changes (name, at, version) "
        "SELECT name, uploaded_at, version FROM uploads WHERE verdict = 'accepted' ORDER BY number"
    )
    # When an author went back or withdrew was not stored, so it is dated at their last upload.
    op.execute(
        "INSERT INTO version_changes (name, at, version) "
        "SELECT name, MAX(uploaded_at), MAX(CASE WHEN plays THEN version END) "
        "FROM uploads WHERE verdict = 'accepted' GROUP BY name"
    )
