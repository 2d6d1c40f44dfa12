"""Library format 1: fact-checks."""

from alembic import op
from sqlalchemy import JSON, Column, Integer, String, Text

revision = "1"
down_revision = None


def upgrade() -> None:
    texts = ["claim", "original_rating", "explanation", "publisher", "url", "language"]
    texts += ["translated_claim", "translated_explanation", "origin"]
    op.create_table(
        "fact_checks",
        Column("id", Integer, primary_key=True),
        Column("fingerprint", String(64), nullable=False, unique=True),
        Column("rating", String(16), nullable=False),
        Column("date", String(10)),
        *(Column(name, Text, nullable=False) for name in texts),
        *(Column(name, JSON, nullable=False) for name in ("wordings", "opposites")),
        sqlite_autoincrement=True,
    )
    state = op.create_table(
        "library_state",
        Column("id", Integer, primary_key=True, autoincrement=False),
        Column("change_token", String(32)),
    )
    op.bulk_insert(state, [{"id": 1, "change_token": None}])
