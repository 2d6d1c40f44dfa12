"""The tables. A change here needs a migration in `migrations/versions`."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
    false,
)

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
    Column("category", String(16), nullable=False, server_default=""),
    Column("source_id", Integer),
    Column("is_edited", Boolean, nullable=False, server_default=false()),
    # The claim is a reader's message that was deleted. It leaves the history once it is reworded.
    Column("claim_awaits_erasure", Boolean, nullable=False, server_default=false()),
    # The library's, when this row was last written. It tells a search index what to read again.
    Column("change_token", String(32), nullable=False, server_default=""),
    Index("ix_fact_checks_versions", "revised", "id", "change_token"),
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
    Column("act_id", Integer),
    Column("picture", LargeBinary),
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
    Column("picture", LargeBinary),
)

sign_ins = Table(
    "sign_ins",
    metadata,
    Column("token", String(32), primary_key=True),
    Column("created", DateTime, nullable=False),
    # Empty for the shared password.
    Column("editor", Text, nullable=False, server_default=""),
)

editors = Table(
    "editors",
    metadata,
    Column("name", Text, primary_key=True),
    Column("password_hash", Text, nullable=False),
    Column("is_lead", Boolean, nullable=False),
)

# One row, so that every copy of the server accepts an editor's cookie.
signing_key = Table("signing_key", metadata, Column("key", String(64), primary_key=True))

# `state` is what its reader wants to know next time. One copy syncs it, until `held_until`.
sources = Table(
    "sources",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("url", Text, nullable=False),
    Column("options", JSON, nullable=False),
    Column("state", JSON, nullable=False),
    Column("synced", DateTime),
    Column("outcome", Text, nullable=False),
    Column("notes", JSON, nullable=False),
    Column("has_failed", Boolean, nullable=False),
    Column("is_wanted", Boolean, nullable=False),
    Column("held_until", DateTime),
    sqlite_autoincrement=True,
)

# What a source last said of each review. An item outlives an entry that the desk removes, so that
# the next sync does not bring it back.
source_items = Table(
    "source_items",
    metadata,
    Column("source_id", Integer, primary_key=True),
    Column("key", String(32), primary_key=True),
    Column("document", Text, nullable=False),
    Column("digest", String(32), nullable=False),
    Column("rating", String(16), nullable=False),
    Column("fact_check_id", Integer, nullable=False),
)

# `form` names the form that was sent, so that sending it twice does it once.
acts = Table(
    "acts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("created", DateTime, nullable=False),
    Column("who", Text, nullable=False),
    Column("summary", Text, nullable=False),
    Column("form", String(64), unique=True),
    sqlite_autoincrement=True,
)

# An entry as it was before an act, or null if the act added it.
changes = Table(
    "changes",
    metadata,
    Column("act_id", Integer, primary_key=True),
    Column("fact_check_id", Integer, primary_key=True, index=True),
    Column("before", JSON(none_as_null=True)),
)

# Checks by day and kind, and hits, which alone have a `fact_check_id` other than 0.
counts = Table(
    "counts",
    metadata,
    Column("day", Date, primary_key=True),
    Column("kind", String(16), primary_key=True),
    Column("fact_check_id", Integer, primary_key=True),
    Column("count", Integer, nullable=False),
)

uploads = Table(
    "uploads",
    metadata,
    Column("token", String(32), primary_key=True),
    Column("name", Text, nullable=False),
    Column("content", LargeBinary, nullable=False),
    Column("created", DateTime, nullable=False),
)

# Readers who wait for the answer to a report, by the hash of their ticket. `address` is their chat
# in an app, encrypted, while that app lets the bot write first.
followers = Table(
    "followers",
    metadata,
    Column("reader", String(64), primary_key=True),
    Column("report_id", Integer, primary_key=True),
    Column("language", String(8), nullable=False),
    Column("created", DateTime, nullable=False),
    Column("channel", String(16)),
    Column("address", LargeBinary),
    Column("address_until", DateTime),
)

# Messages from apps, encrypted in `sealed`. Once one is answered only its `key` stays, to know
# it again.
deliveries = Table(
    "deliveries",
    metadata,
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
