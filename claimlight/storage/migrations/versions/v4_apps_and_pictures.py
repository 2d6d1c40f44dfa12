"""Format 4: pictures of reports and shares, readers who await an answer, and apps' deliveries."""

from alembic import op
from sqlalchemy import Column, DateTime, Integer, LargeBinary, String

revision = "4"
down_revision = "3"


def upgrade() -> None:
    for table in ("reports", "shares"):
        op.add_column(table, Column("picture", LargeBinary))
    op.create_table(
        "followers",
        Column("reader", String(64), primary_key=True),
        Column("report_id", Integer, primary_key=True),
        Column("language", String(8), nullable=False),
        Column("created", DateTime, nullable=False),
        Column("channel", String(16)),
        Column("address", LargeBinary),
        Column("address_until", DateTime),
    )
    op.create_table(
        "deliveries",
        Column("id", Integer, primary_key=True),
        Column("key", String(64), nullable=False, unique=True),
        Column("channel", String(16), nullable=False),
        Column("conversation", String(64), index=True),
        Column("sealed", LargeBinary),
        Column("attempts", Integer, nullable=False),
        Column("due", DateTime, index=True),
        Column("created", DateTime, nullable=False, index=True),
        sqlite_autoincrement=True,
    )
