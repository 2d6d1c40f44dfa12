"""Format 2: reports, shared checks, editors' sign-ins, and when an editor revised each entry."""

import secrets

from alembic import op
from sqlalchemy import JSON, BigInteger, Column, DateTime, Integer, String, Text

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.create_table(
        "reports",
        Column("id", Integer, primary_key=True),
        Column("fingerprint", String(64), nullable=False, unique=True),
        Column("rumour", String(16), nullable=False, index=True),
        Column("gist", JSON, nullable=False),
        Column("text", Text, nullable=False),
        Column("reason", String(16), nullable=False),
        Column("verdict", String(16), nullable=False),
        Column("created", DateTime, nullable=False),
        Column("label", String(16)),
        Column("fact_check_id", Integer),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "shares",
        Column("token", String(32), primary_key=True),
        Column("text", Text, nullable=False),
        Column("result", JSON, nullable=False),
        Column("language", String(8), nullable=False),
        Column("created", DateTime, nullable=False, index=True),
    )
    op.add_column("fact_checks", Column("revised", BigInteger, nullable=False, server_default="0"))
    op.create_table(
        "sign_ins",
        Column("token", String(32), primary_key=True),
        Column("created", DateTime, nullable=False),
    )
    keys = op.create_table("signing_key", Column("key", String(64), primary_key=True))
    op.bulk_insert(keys, [{"key": secrets.token_hex(32)}])
