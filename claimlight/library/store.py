"""The library: every change is one transaction, so it happens whole or not at all."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import Any
from uuid import uuid4

from filelock import FileLock
from sqlalchemy import Connection, false, select
from sqlalchemy.exc import DBAPIError

from claimlight.errors import ClaimlightError, InputError
from claimlight.library.database import connect, migrate
from claimlight.library.entry import FactCheck
from claimlight.library.importing import read_fact_checks
from claimlight.library.schema import fact_checks, library_state
from claimlight.paths import cache_folder, shipped


class Library:
    """Opens the database. A new one is given the starter entries, once."""

    def __init__(self, url: str | None = None) -> None:
        self._engine = connect(url)
        with FileLock(cache_folder("locks") / "library.lock"), self._transaction() as connection:
            migrate(connection)
            if connection.scalar(select(library_state.c.change_token)) is None:
                _add(connection, _starter_entries())

    def change_token(self) -> str:
        with self._transaction() as connection:
            return connection.scalars(select(library_state.c.change_token)).one()

    def entries(self) -> list[FactCheck]:
        with self._transaction() as connection:
            return _entries(connection)

    def add(self, entries: Iterable[FactCheck]) -> Counter[str]:
        """Returns how many were `added`, `updated` and `unchanged`."""
        with self._transaction() as connection:
            return _add(connection, entries)

    def remove(self, entry_id: int) -> FactCheck:
        with self._transaction() as connection:
            _mark_changed(connection)
            own = fact_checks.c.id == entry_id if 0 < entry_id < 2**31 else false()
            removed = next(iter(_entries(connection, own)), None)
            if not removed:
                raise InputError(f"there is no fact-check with the id {entry_id}")
            connection.execute(fact_checks.delete().where(own))
            return removed

    @contextmanager
    def _transaction(self) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                yield connection
        except DBAPIError as error:
            cause = str(error.orig).partition("\n")[0]
            raise ClaimlightError(f"cannot use the library's database: {cause}") from error


def _starter_entries() -> Iterator[FactCheck]:
    if os.environ.get("CLAIMLIGHT_STARTER_LIBRARY") != "0":
        for path in sorted((shipped("data") / "starter").glob("*.jsonl")):
            yield from read_fact_checks(path).entries


def _add(connection: Connection, entries: Iterable[FactCheck]) -> Counter[str]:
    """A known entry takes the fields that its new copy fills, and keeps the rest."""
    _mark_changed(connection)
    known = {entry.fingerprint: entry for entry in _entries(connection)}
    new: dict[str, FactCheck] = {}
    counts: Counter[str] = Counter()
    for entry in entries:
        old = known.get(entry.fingerprint)
        if not old:
            new[entry.fingerprint] = entry
        elif (merged := _merge(old, entry)) == old:
            counts["unchanged"] += 1
        else:
            connection.execute(fact_checks.update().where(fact_checks.c.id == old.id), _row(merged))
            counts["updated"] += 1
    if new:
        connection.execute(fact_checks.insert(), [_row(entry) for entry in new.values()])
    return counts + Counter(added=len(new))


def _merge(old: FactCheck, new: FactCheck) -> FactCheck:
    filled = {name: value for name, value in vars(new).items() if value and value != "unrated"}
    return replace(old, **filled)


def _mark_changed(connection: Connection) -> None:
    """Done first in a change, because the write also makes other writers wait their turn."""
    connection.execute(library_state.update().values(change_token=uuid4().hex))


def _entries(connection: Connection, *conditions: Any) -> list[FactCheck]:
    columns = [column for column in fact_checks.c if column.name != "fingerprint"]
    rows = connection.execute(
        select(*columns).where(*conditions).order_by(fact_checks.c.id)
    ).mappings()
    stored = (FactCheck(**row) for row in rows)
    return [replace(one, wordings=(*one.wordings,), opposites=(*one.opposites,)) for one in stored]


def _row(entry: FactCheck) -> dict[str, Any]:
    row = asdict(entry) | {"fingerprint": entry.fingerprint}
    del row["id"]
    return row
