"""Format 3: subscribed sources, the history of changes, editors' accounts and daily counts."""

from alembic import op
from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Date,
    DateTime,
    Integer,
    LargeBinary,
    String,
    Text,
    column,
    false,
    select,
    table,
)

revision = "3"
down_revision = "2"


def upgrade() -> None:
    columns: list[tuple[str, Column]] = [
        ("fact_checks", Column("category", String(16), nullable=False, server_default="")),
        ("fact_checks", Column("source_id", Integer)),
        ("fact_checks", Column("is_edited", Boolean, nullable=False, server_default=false())),
        ("fact_checks", Column("change_token", String(32), nullable=False, server_default="")),
        (
            "fact_checks",
            Column("claim_awaits_erasure", Boolean, nullable=False, server_default=false()),
        ),
        ("reports", Column("act_id", Integer)),
        ("sign_ins", Column("editor", Text, nullable=False, server_default="")),
    ]
    for name, added in columns:
        op.add_column(name, added)
    op.create_index("ix_fact_checks_versions", "fact_checks", ["revised", "id", "change_token"])
    _unescape_wordings()
    op.create_table(
        "sources",
        Column("id", Integer, primary_key=True),
        *(Column(name, Text, nullable=False) for name in ("kind", "url", "outcome")),
        *(Column(name, JSON, nullable=False) for name in ("options", "state", "notes")),
        Column("has_failed", Boolean, nullable=False),
        *(Column(name, DateTime) for name in ("synced", "held_until")),
        Column("is_wanted", Boolean, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "source_items",
        Column("source_id", Integer, primary_key=True),
        Column("key", String(32), primary_key=True),
        Column("document", Text, nullable=False),
        Column("digest", String(32), nullable=False),
        Column("rating", String(16), nullable=False),
        Column("fact_check_id", Integer, nullable=False),
    )
    op.create_table(
        "acts",
        Column("id", Integer, primary_key=True),
        Column("created", DateTime, nullable=False),
        *(Column(name, Text, nullable=False) for name in ("who", "summary")),
        Column("form", String(64), unique=True),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "changes",
        Column("act_id", Integer, primary_key=True),
        Column("fact_check_id", Integer, primary_key=True, index=True),
        Column("before", JSON(none_as_null=True)),
    )
    op.create_table(
        "editors",
        Column("name", Text, primary_key=True),
        Column("password_hash", Text, nullable=False),
        Column("is_lead", Boolean, nullable=False),
    )
    op.create_table(
        "uploads",
        Column("token", String(32), primary_key=True),
        Column("name", Text, nullable=False),
        Column("content", LargeBinary, nullable=False),
        Column("created", DateTime, nullable=False),
    )
    op.create_table(
        "counts",
        Column("day", Date, primary_key=True),
        Column("kind", String(16), primary_key=True),
        Column("fact_check_id", Integer, primary_key=True),
        Column("count", Integer, nullable=False),
    )


def _unescape_wordings() -> None:
    """Write wordings again as they are spelled, as search cannot find an escaped character."""
    entries = table("fact_checks", column("id"), column("wordings", JSON))
    connection = op.get_bind()
    for entry_id, wordings in connection.execute(select(entries)).all():
        if not all(map(str.isascii, wordings)):
            connection.execute(
                entries.update().where(entries.c.id == entry_id).values(wordings=wordings)
            )
