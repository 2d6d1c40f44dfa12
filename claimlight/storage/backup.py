"""Save everything that is stored to one file, and bring it back.

A backup is an SQLite database. So it has the database's format version, and the same migrations
open an older one.
"""

import shutil
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast
from uuid import uuid4

from sqlalchemy import URL, Connection, Table, func, select, text

from claimlight.errors import InputError
from claimlight.paths import replacing
from claimlight.storage.database import Database
from claimlight.storage.schema import deliveries, library_state, metadata, sources

ROWS_AT_ONCE = 2000


def back_up(database: Database, path: Path) -> Counter[str]:
    """Write the database as it is at one moment, and return each table's number of rows."""
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"cannot write {path}: it is a folder, or its folder does not exist")
    if path.exists() and database.path and path.samefile(database.path):
        raise InputError(f"{path} is the database itself")
    with replacing(path) as partial:
        # It holds readers' reports and the sources' keys.
        partial.touch(0o600)
        with database.transaction() as source:
            if source.dialect.name == "postgresql":
                source.execute(text("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"))
                with _opened(partial) as target:
                    _copy(source, target)
            else:
                # Page by page, as a long read would hold up writers, and so readers behind them.
                with closing(sqlite3.connect(partial)) as file:
                    cast(sqlite3.Connection, source.connection.driver_connection).backup(file)
        with _opened(partial) as saved:
            return _row_counts(saved)


def restore(database: Database, path: Path, set_aside: Path) -> Counter[str]:
    """Replace everything by a backup, in one transaction. What was there goes to `set_aside`."""
    _refuse_what_is_no_backup(path)
    with TemporaryDirectory() as folder:
        # Opening an older format changes the file.
        copy = Path(shutil.copyfile(path, Path(folder, "backup.db")))
        with _opened(copy) as source, database.transaction() as target:
            _lock_out_writers(target)
            with replacing(set_aside) as partial:
                partial.touch(0o600)
                with _opened(partial) as kept:
                    _copy(target, kept)
            _copy(source, target)
            target.execute(sources.update().values(held_until=None))
            target.execute(library_state.update().values(change_token=uuid4().hex))
            return _row_counts(target)


@contextmanager
def _opened(path: Path) -> Iterator[Connection]:
    database = Database(URL.create("sqlite", database=str(path)))
    with closing(database), database.transaction() as connection:
        yield connection


def _refuse_what_is_no_backup(path: Path) -> None:
    if not path.is_file():
        raise InputError(f"there is no file at {path}")
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as file:
            file.execute("SELECT version_num, change_token FROM alembic_version, library_state")
            (condition,) = file.execute("PRAGMA integrity_check(1)").fetchone()
    except sqlite3.Error as error:
        raise InputError(f"{path} is not a claimlight backup, or is damaged") from error
    if condition != "ok":
        raise InputError(f"{path} is damaged")


def _lock_out_writers(connection: Connection) -> None:
    if connection.dialect.name == "postgresql":
        names = ", ".join(sorted(metadata.tables, key=lambda name: name != library_state.name))
        connection.execute(text(f"LOCK TABLE {names} IN EXCLUSIVE MODE"))
    connection.execute(library_state.update().values(id=library_state.c.id))


def _row_counts(connection: Connection) -> Counter[str]:
    counts = {name: select(func.count()).select_from(one) for name, one in metadata.tables.items()}
    return Counter({name: connection.scalars(query).one() for name, query in counts.items()})


def _copy(source: Connection, target: Connection) -> None:
    # The apps' queue is never rewound, or its messages would be answered again.
    for table in (one for one in metadata.sorted_tables if one is not deliveries):
        target.execute(table.delete())
        rows = source.execute(select(table), execution_options={"yield_per": ROWS_AT_ONCE})
        for some in rows.mappings().partitions():
            target.execute(table.insert(), list(map(dict, some)))
        # A removed row's id is never given to another, or a report would get a stranger's answer.
        if table.dialect_options["sqlite"]["autoincrement"]:
            _count_on_from(max(_last_id(source, table), _last_id(target, table)), target, table)


def _last_id(connection: Connection, table: Table) -> int:
    query = (
        select(func.pg_sequence_last_value(func.pg_get_serial_sequence(table.name, "id")))
        if connection.dialect.name == "postgresql"
        else text("SELECT seq FROM sqlite_sequence WHERE name = :name").bindparams(name=table.name)
    )
    return max(connection.scalar(query) or 0, connection.scalar(select(func.max(table.c.id))) or 0)


def _count_on_from(last: int, connection: Connection, table: Table) -> None:
    if last and connection.dialect.name == "postgresql":
        connection.execute(select(func.setval(func.pg_get_serial_sequence(table.name, "id"), last)))
    elif last:
        values = {"name": table.name, "last": last}
        connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), values)
        connection.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), values)
