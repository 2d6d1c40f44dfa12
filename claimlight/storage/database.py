"""Connect to the database, and bring it up to the current format."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, create_engine, event, func, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError

from claimlight.errors import ClaimlightError, InputError
from claimlight.paths import cache_folder, user_data_folder
from claimlight.settings import Settings

SQLITE_WAIT_SECONDS = 60
MIGRATION_LOCK = int.from_bytes(b"claims")

# Escaped, an emoji would take twelve bytes and a Chinese character six.
_OPTIONS = {"hide_parameters": True, "json_serializer": partial(json.dumps, ensure_ascii=False)}
# A deleted message must not linger in the file. A large write that spilled from memory would
# lock readers out until it ended.
_PRAGMAS = "PRAGMA secure_delete = ON; PRAGMA cache_spill = OFF"


class Database:
    def __init__(self, url: str | URL | None = None) -> None:
        self._engine = connect(url)
        self._open: ContextVar[Connection | None] = ContextVar("transaction", default=None)
        with FileLock(cache_folder("locks") / "library.lock"), self.transaction() as connection:
            migrate(connection)

    @property
    def path(self) -> Path | None:
        """Its file, if it is SQLite."""
        url = self._engine.url
        return Path(url.database) if url.database and url.get_backend_name() == "sqlite" else None

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """Begin a transaction, or join the one that this thread is in.

        One that writes must write first: SQLite does not let a reader wait to become a writer.
        """
        if joined := self._open.get():
            yield joined
            return
        try:
            with self._engine.begin() as connection:
                self._open.set(connection)
                yield connection
        except DBAPIError as error:
            cause = str(error.orig).partition("\n")[0]
            raise ClaimlightError(f"cannot use the library's database: {cause}") from error
        finally:
            self._open.set(None)


def connect(url: str | URL | None) -> Engine:
    """Make an engine for `url`, else CLAIMLIGHT_DATABASE_URL, else the user's SQLite file."""
    url = url or Settings().database_url
    try:
        address = make_url(url) if url else _default_address()
        if address.drivername in {"postgres", "postgresql"}:
            address = address.set(drivername="postgresql+psycopg")
        if address.get_backend_name() != "sqlite":
            return create_engine(address, pool_pre_ping=True, **_OPTIONS)
    except (ArgumentError, ValueError) as error:
        raise InputError("the database URL must begin sqlite:/// or postgresql://") from error
    except ImportError as error:
        raise ClaimlightError(f"{error}; for PostgreSQL, install the postgres extra") from error
    # Left to itself, Python's driver would run a migration's statements outside any transaction.
    options = {"timeout": SQLITE_WAIT_SECONDS, "isolation_level": None}
    engine = create_engine(address, connect_args=options, **_OPTIONS)
    event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))
    event.listen(engine, "connect", lambda driver, _: driver.executescript(_PRAGMAS))
    return engine


def migrate(connection: Connection, revision: str = "head") -> None:
    if connection.dialect.name == "postgresql":
        # Copies on several machines may all start at once against a new database.
        connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
    config = Config(attributes={"connection": connection})
    scripts = Path(__file__).with_name("migrations")
    config.set_main_option("script_location", str(scripts).replace("%", "%%"))
    try:
        command.upgrade(config, revision)
    except CommandError as error:
        raise ClaimlightError("the library has a newer format; upgrade claimlight") from error


def _default_address() -> URL:
    return URL.create("sqlite", database=str(user_data_folder() / "library.db"))
