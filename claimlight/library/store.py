"""The library. Every change belongs to an act, which happens whole or not at all."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, fields, replace
from typing import Any
from uuid import uuid4

from sqlalchemy import ColumnElement, Connection, Text, bindparam, case, cast, or_, select

from claimlight.errors import InputError, NotFoundError
from claimlight.library.entry import BY_EDITOR, FactCheck
from claimlight.library.importing import read_fact_checks
from claimlight.library.merging import Change, filled, merged, tally
from claimlight.paths import shipped
from claimlight.settings import Settings
from claimlight.storage.database import Database
from claimlight.storage.queries import Page, having_id, having_words, page_of, utc_now
from claimlight.storage.schema import acts, changes, fact_checks, library_state

COMMAND_LINE = "the command line"
# Under the number of values that one statement may hold.
IDS_AT_ONCE = 10_000

ENTRIES = select(*(fact_checks.c[one.name] for one in fields(FactCheck)))
_SEARCHED = (
    *fact_checks.c["claim", "translated_claim", "explanation", "translated_explanation"],
    *fact_checks.c["publisher", "url", "rating", "category", "origin"],
    cast(fact_checks.c.wordings, Text),
)


@dataclass
class Act:
    """Something that somebody did. It enters the history only if it changes something."""

    connection: Connection
    summary: str
    who: str
    form: str | None
    touched: set[int] = field(default_factory=set)
    id: int = 0

    def record(self, summary: str = "") -> int:
        """Enter it in the history, once, and return its id."""
        if not self.id:
            row = {"created": utc_now(), "who": self.who, "summary": summary or self.summary}
            insert = acts.insert().values(**row, form=self.form).returning(acts.c.id)
            self.id = self.connection.scalars(insert).one()
        return self.id


class Library:
    """Opens the database. A new one is given the starter entries, once."""

    def __init__(self, url: str | None = None, starter: bool = True) -> None:
        self.database = Database(url)
        self._transaction = self.database.transaction
        self._act: ContextVar[Act | None] = ContextVar("act", default=None)
        if self.change_token() is None:
            entries = [*starter_entries()] if starter and Settings().starter_library else []
            with self.act("Added the starter library", "claimlight") as act:
                self.add(entries)
                renew_token(act.connection)

    @contextmanager
    def act(self, summary: str, who: str = COMMAND_LINE, form: str | None = None) -> Iterator[Act]:
        """Begin an act, for which other writers wait, or join the one that this thread is in."""
        if joined := self._act.get():
            yield joined
            return
        with self._transaction() as connection:
            connection.execute(library_state.update().values(id=library_state.c.id))
            self._act.set(act := Act(connection, summary, who, form))
            try:
                yield act
            finally:
                self._act.set(None)

    def change_token(self) -> str:
        with self._transaction() as connection:
            return connection.scalars(select(library_state.c.change_token)).one()

    def versions(self) -> dict[int, str]:
        """Each entry's change token, by id: editors' latest first, and then the newest."""
        revised, entry_id, token = fact_checks.c["revised", "id", "change_token"]
        query = select(entry_id, token).order_by(revised.desc(), entry_id.desc())
        with self._transaction() as connection:
            return dict(connection.execute(query).all())

    def entries(self, ids: Collection[int] | None = None) -> list[FactCheck]:
        if ids is None:
            return self.having()
        wanted = sorted(ids)
        parts = (wanted[at : at + IDS_AT_ONCE] for at in range(0, len(wanted), IDS_AT_ONCE))
        return [entry for part in parts for entry in self.having(having_id(fact_checks, *part))]

    def having(self, *conditions: ColumnElement[bool]) -> list[FactCheck]:
        query = ENTRIES.where(*conditions).order_by(fact_checks.c.id)
        with self._transaction() as connection:
            return list(map(FactCheck.of, connection.execute(query).mappings()))

    def get(self, entry_id: int) -> FactCheck:
        if not (found := self.entries([entry_id])):
            raise NotFoundError(f"there is no fact-check with the id {entry_id}")
        return found[0]

    def superseded(self) -> dict[int, FactCheck]:
        """Editors' answers that a later one on the same claim outranks, with that one, by id."""
        answers = sorted(self.having(fact_checks.c.origin == BY_EDITOR), key=lambda one: one.rank)
        latest = {one.claim_key: one for one in answers}
        return {
            one.id or 0: latest[one.claim_key]
            for one in answers
            if latest[one.claim_key] is not one
        }

    def newest(
        self, search: str = "", page: int = 1, *conditions: ColumnElement[bool]
    ) -> Page[FactCheck]:
        """List the entries that hold every word of `search`, newest first.

        Ahead of the rest come the one with that number, and those that have the whole phrase.
        """
        number = search.casefold().removeprefix("no.").strip("# ")[:20]
        is_numbered = having_id(fact_checks, *[int(number)] if number.isdecimal() else [])
        phrase = search.replace("\0", " ").strip(" .。")
        has_phrase = or_(*(one.icontains(phrase, autoescape=True) for one in _SEARCHED))
        query = ENTRIES.where(is_numbered | having_words(phrase, *_SEARCHED), *conditions)
        if search:
            query = query.order_by(case((is_numbered, 0), (has_phrase, 1), else_=2))
        with self._transaction() as connection:
            return page_of(connection, query.order_by(fact_checks.c.id.desc()), page, FactCheck.of)

    def add(self, entries: Iterable[FactCheck]) -> Counter[str]:
        """Store entries, and return how many were `added`, `updated` and `unchanged`."""
        with self.act("Imported fact-checks"):
            planned = merged(self.entries(), entries)
            self.apply(planned)
            return tally(planned)

    def save(self, entry: FactCheck) -> int:
        """Rewrite the entry that has its id. One without an id is added, or joined to its twin.

        Returns the id.
        """
        with self.act("Saved a fact-check"):
            twin = next(iter(self.having(fact_checks.c.fingerprint == entry.fingerprint)), None)
            if twin and entry.id is None:
                wordings = tuple(dict.fromkeys(twin.wordings + entry.wordings))
                entry = filled(twin, replace(entry, wordings=wordings))
            elif twin and twin.id != entry.id:
                raise InputError(f"fact-check {twin.id} has that claim, rating and source")
            return self.apply([Change(self.get(entry.id) if entry.id else None, entry)])[0]

    def remove(self, entry_id: int) -> FactCheck:
        with self.act("Removed a fact-check"):
            removed = self.get(entry_id)
            self.apply([Change(removed, None)])
            return removed

    def apply(self, planned: Sequence[Change]) -> list[int]:
        """Write changes and their history, and return each one's id."""
        with self.act("Changed fact-checks") as act:
            real = [change for change in planned if change.kind != "unchanged"]
            added = write(act.connection, real)
            ids = [
                (old and old.id) or added[new.fingerprint if new else ""] for old, new in planned
            ]
            rows = [
                {
                    "act_id": act.record(),
                    "fact_check_id": entry_id,
                    "before": one.old and vars(one.old),
                }
                for entry_id, one in zip(ids, planned, strict=True)
                if one.kind != "unchanged" and entry_id not in act.touched
            ]
            if rows:
                act.connection.execute(changes.insert(), rows)
                act.touched.update(row["fact_check_id"] for row in rows)  # type: ignore[misc]
            return ids


def write(connection: Connection, planned: Sequence[Change]) -> dict[str, int]:
    """Write changes, but no history. Returns the new entries' ids, by fingerprint."""
    if not planned:
        return {}
    token, is_it = renew_token(connection), fact_checks.c.id == bindparam("old_id")

    def row(entry: FactCheck) -> dict[str, Any]:
        values = vars(entry) | {"fingerprint": entry.fingerprint, "change_token": token}
        return {name: value for name, value in values.items() if name != "id" or value}

    if removed := [{"old_id": old.id} for old, new in planned if old and not new]:
        connection.execute(fact_checks.delete().where(is_it), removed)
    if updated := [row(new) | {"old_id": old.id} for old, new in planned if old and new]:
        connection.execute(fact_checks.update().where(is_it), updated)
    if not (added := [row(new) for old, new in planned if new and not old]):
        return {}
    insert = fact_checks.insert().returning(fact_checks.c.fingerprint, fact_checks.c.id)
    return dict(connection.execute(insert, added).all())


def renew_token(connection: Connection) -> str:
    """Tell running servers that the library has changed."""
    token = uuid4().hex
    connection.execute(library_state.update().values(change_token=token))
    return token


def starter_entries() -> Iterator[FactCheck]:
    for path in sorted((shipped("data") / "starter").glob("*.jsonl")):
        yield from read_fact_checks(path).entries
