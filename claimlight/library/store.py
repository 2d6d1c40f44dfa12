"""The library: every change is one transaction, so it happens whole or not at all."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import Any
from uuid import uuid4

from sqlalchemy import Connection, RowMapping, select

from claimlight.errors import InputError
from claimlight.library.entry import FactCheck
from claimlight.library.importing import read_fact_checks
from claimlight.paths import shipped
from claimlight.settings import Settings
from claimlight.storage.database import Database
from claimlight.storage.queries import Page, having_id, having_words, page_of
from claimlight.storage.schema import fact_checks, library_state

_ENTRIES = select(*(column for column in fact_checks.c if column.name != "fingerprint"))
_SEARCHED = "claim", "translated_claim", "explanation", "publisher", "url", "rating", "origin"


class Library:
    """Opens the database. A new one is given the starter entries, once."""

    def __init__(self, url: str | None = None, starter: bool = True) -> None:
        self.database = Database(url)
        self._transaction = self.database.transaction
        if self.change_token() is None:
            is_wanted = starter and Settings().starter_library
            self.add(starter_entries() if is_wanted else ())

    @contextmanager
    def exclusively(self) -> Iterator[None]:
        """Make all that is done inside one transaction, for which other writers wait."""
        with self._transaction() as connection:
            connection.execute(library_state.update().values(id=library_state.c.id))
            yield

    def change_token(self) -> str:
        with self._transaction() as connection:
            return connection.scalars(select(library_state.c.change_token)).one()

    def entries(self) -> list[FactCheck]:
        with self._transaction() as connection:
            return _entries(connection)

    def get(self, entry_id: int) -> FactCheck:
        with self._transaction() as connection:
            return _get(connection, entry_id)

    def newest(self, search: str = "", page: int = 1) -> Page[FactCheck]:
        """List the entries that hold every word of `search`, newest first."""
        query = _ENTRIES.where(having_words(search, *fact_checks.c[_SEARCHED]))
        with self._transaction() as connection:
            return page_of(connection, query.order_by(fact_checks.c.id.desc()), page, _entry)

    def add(self, entries: Iterable[FactCheck]) -> Counter[str]:
        """Store entries, and return how many were `added`, `updated` and `unchanged`."""
        with self._transaction() as connection:
            return _add(connection, entries)

    def save(self, entry: FactCheck) -> int:
        """Rewrite the entry that has its id. One without an id is added, or joined to its twin.

        Returns the id.
        """
        with self._transaction() as connection:
            _mark_changed(connection)
            twins = _entries(connection, fact_checks.c.fingerprint == entry.fingerprint)
            if entry.id is None and not twins:
                insert = fact_checks.insert().returning(fact_checks.c.id)
                return connection.scalars(insert, _row(entry)).one()
            if entry.id is None:
                wordings = tuple(dict.fromkeys(twins[0].wordings + entry.wordings))
                entry = _merge(twins[0], replace(entry, wordings=wordings))
            elif twins and twins[0].id != entry.id:
                raise InputError(f"fact-check {twins[0].id} has that claim, rating and source")
            entry_id = entry.id or 0
            _get(connection, entry_id)
            connection.execute(
                fact_checks.update().where(fact_checks.c.id == entry_id), _row(entry)
            )
            return entry_id

    def remove(self, entry_id: int) -> FactCheck:
        with self._transaction() as connection:
            _mark_changed(connection)
            removed = _get(connection, entry_id)
            connection.execute(fact_checks.delete().where(fact_checks.c.id == entry_id))
            return removed


def starter_entries() -> Iterator[FactCheck]:
    for path in sorted((shipped("data") / "starter").glob("*.jsonl")):
        yield from read_fact_checks(path).entries


def _add(connection: Connection, entries: Iterable[FactCheck]) -> Counter[str]:
    """Insert new entries. A known one takes the fields that its copy fills, and keeps the rest."""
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
    """Renew the change token. It comes first, as the write also makes other writers wait."""
    connection.execute(library_state.update().values(change_token=uuid4().hex))


def _get(connection: Connection, entry_id: int) -> FactCheck:
    if not (found := _entries(connection, having_id(fact_checks, entry_id))):
        raise InputError(f"there is no fact-check with the id {entry_id}")
    return found[0]


def _entries(connection: Connection, *conditions: Any) -> list[FactCheck]:
    rows = connection.execute(_ENTRIES.where(*conditions).order_by(fact_checks.c.id)).mappings()
    return list(map(_entry, rows))


def _entry(row: RowMapping) -> FactCheck:
    lists = {name: tuple(row[name]) for name in ("wordings", "opposites")}
    return FactCheck(**{**row, **lists})


def _row(entry: FactCheck) -> dict[str, Any]:
    row = asdict(entry) | {"fingerprint": entry.fingerprint}
    del row["id"]
    return row
