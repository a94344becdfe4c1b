"""Uploaded bots, their files and their logs."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

    def upload(*, is_key: bool) -> sa.Column[int]:
        owner = sa.ForeignKey("uploads.number", ondelete="CASCADE")
        return sa.Column("upload", serial, owner, primary_key=is_key, nullable=False)

    op.create_table(
        "uploads",
        sa.Column("number", serial, primary_key=True),
        sa.Column("name", sa.Text, sa.ForeignKey("players.name"), nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("file", sa.Text, nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("uploaded_at", sa.Double, nullable=False),
        sa.Column("verdict", sa.Text, nullable=False),
        sa.Column("plays", sa.Boolean, nullable=False),
        sa.Column("summary", sa.Text, nullable=False),
        sa.Column("log", sa.Text, nullable=False),
    )
    op.create_index("uploads_by_name", "uploads", ["name", "version"], unique=True)
    op.create_table(
        "upload_pieces",
        upload(is_key=True),
        sa.Column("piece", sa.Integer, primary_key=True),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "upload_logs",
        sa.Column("number", serial, primary_key=True),
        upload(is_key=False),
        sa.Column("game", sa.Text, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("problem", sa.Text, nullable=False),
        sa.Column("log", sa.Text, nullable=False),
    )
    op.create_index("upload_logs_by_upload", "upload_logs", ["upload"])
