"""Connect to the library's database, and bring it up to the current format."""

import os
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Connection, Engine, create_engine, event, func, make_url, select
from sqlalchemy.exc import ArgumentError

from claimlight.errors import ClaimlightError, InputError
from claimlight.paths import user_data_folder

SQLITE_WAIT_SECONDS = 60
MIGRATION_LOCK = int.from_bytes(b"claims")


def connect(url: str | None) -> Engine:
    """`url`, else CLAIMLIGHT_DATABASE_URL, else an SQLite file among the user's data."""
    url = url or os.environ.get("CLAIMLIGHT_DATABASE_URL")
    try:
        address = make_url(url) if url else _default_address()
        if address.drivername in {"postgres", "postgresql"}:
            address = address.set(drivername="postgresql+psycopg")
        if address.drivername != "sqlite":
            return create_engine(address, pool_pre_ping=True, hide_parameters=True)
    except (ArgumentError, ValueError) as error:
        raise InputError("the database URL must begin sqlite:/// or postgresql://") from error
    except ImportError as error:
        raise ClaimlightError(f"{error}; for PostgreSQL, run ./install postgres") from error
    # Left to itself, Python's driver would run a migration's statements outside any transaction.
    options = {"timeout": SQLITE_WAIT_SECONDS, "isolation_level": None}
    engine = create_engine(address, connect_args=options, hide_parameters=True)
    event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))
    return engine


def migrate(connection: Connection) -> None:
    if connection.dialect.name == "postgresql":
        # Copies on several machines may all start at once against a new database.
        connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
    config = Config(attributes={"connection": connection})
    scripts = Path(__file__).with_name("migrations")
    config.set_main_option("script_location", str(scripts).replace("%", "%%"))
    try:
        command.upgrade(config, "head")
    except CommandError as error:
        raise ClaimlightError("the library has a newer format; upgrade claimlight") from error


def _default_address() -> URL:
    return URL.create("sqlite", database=str(user_data_folder() / "library.db"))
