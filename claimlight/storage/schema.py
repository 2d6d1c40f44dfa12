"""The tables. A change here needs a migration in `migrations/versions`."""

from sqlalchemy import JSON, BigInteger, Column, DateTime, Integer, MetaData, String, Table, Text

metadata = MetaData()

fact_checks = Table(
    "fact_checks",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("fingerprint", String(64), nullable=False, unique=True),
    Column("claim", Text, nullable=False),
    Column("rating", String(16), nullable=False),
    Column("original_rating", Text, nullable=False),
    Column("explanation", Text, nullable=False),
    Column("publisher", Text, nullable=False),
    Column("url", Text, nullable=False),
    Column("date", String(10)),
    Column("language", Text, nullable=False),
    Column("translated_claim", Text, nullable=False),
    Column("translated_explanation", Text, nullable=False),
    Column("wordings", JSON, nullable=False),
    Column("opposites", JSON, nullable=False),
    Column("origin", Text, nullable=False),
    Column("revised", BigInteger, nullable=False, server_default="0"),
    # A removed entry's id is never given to another.
    sqlite_autoincrement=True,
)

# One row. Its token is new after every change, which tells running servers to read again.
library_state = Table(
    "library_state",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("change_token", String(32)),
)

# Near-duplicates have the same `rumour`. A report is resolved while it has a label, or its
# fact-check is in the library. `gist` holds the text's shingles. Times are in UTC.
reports = Table(
    "reports",
    metadata,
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

# `result` is the Check as its reader saw it. A deleted share has no text.
shares = Table(
    "shares",
    metadata,
    Column("token", String(32), primary_key=True),
    Column("text", Text, nullable=False),
    Column("result", JSON, nullable=False),
    Column("language", String(8), nullable=False),
    Column("created", DateTime, nullable=False, index=True),
)

sign_ins = Table(
    "sign_ins",
    metadata,
    Column("token", String(32), primary_key=True),
    Column("created", DateTime, nullable=False),
)

# One row, so that every copy of the server accepts an editor's cookie.
signing_key = Table("signing_key", metadata, Column("key", String(64), primary_key=True))
