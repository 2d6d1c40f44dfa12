"""Who changed which fact-checks and when, and undoing it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import filterfalse
from typing import Any, NamedTuple

from sqlalchemy import Connection, RowMapping, Select, func, select

from claimlight.errors import NotFoundError
from claimlight.library.entry import BY_EDITOR, FactCheck
from claimlight.library.merging import Change
from claimlight.library.store import Library, write
from claimlight.storage.queries import Page, having_id, having_words, page_of
from claimlight.storage.schema import acts, changes, fact_checks, reports, sources

ERASED = "(deleted)"


def _count(table: Any) -> Any:
    return select(func.count()).where(table.c.act_id == acts.c.id).scalar_subquery()


_FIRST_CLAIM = (
    select(fact_checks.c.claim)
    .join(changes, changes.c.fact_check_id == fact_checks.c.id)
    .where(changes.c.act_id == acts.c.id)
    .limit(1)
    .scalar_subquery()
)
_ACTS = select(
    *acts.c["id", "created", "who", "summary"],
    _count(changes).label("changed"),
    _count(reports).label("resolved"),
    _FIRST_CLAIM.label("claim"),
).order_by(acts.c.id.desc())


@dataclass(frozen=True)
class PastAct:
    """An act, with the number of fact-checks that it `changed` and of reports that it resolved.

    `claim` is that of one of those fact-checks, if it is still in the library.
    """

    id: int
    created: datetime
    who: str
    summary: str
    changed: int
    resolved: int
    claim: str | None


class Reverted(NamedTuple):
    """How many fact-checks were put back, how many were `kept` as they have changed since, and how
    many reports wait again."""

    undone: int
    kept: int
    reopened: int


class History:
    def __init__(self, library: Library) -> None:
        self._library, self._transaction = library, library.database.transaction

    def newest(self, search: str = "", page: int = 1, entry_id: int | None = None) -> Page[PastAct]:
        query = _ACTS.where(having_words(search, acts.c.who, acts.c.summary))
        if entry_id:
            of_entry = select(changes.c.act_id).where(changes.c.fact_check_id == entry_id)
            query = query.where(acts.c.id.in_(of_entry))
        with self._transaction() as connection:
            return page_of(connection, query, page, lambda row: PastAct(**row))

    def get(self, act_id: int) -> PastAct:
        with self._transaction() as connection:
            if not (row := connection.execute(_ACTS.where(having_id(acts, act_id))).first()):
                raise NotFoundError(f"there is no change with the number {act_id}")
            return PastAct(**row._mapping)

    def has_taken(self, form: str) -> bool:
        with self._transaction() as connection:
            return bool(connection.scalar(select(acts.c.id).where(acts.c.form == form)))

    def changes(self, act_id: int, page: int = 1) -> Page[Change]:
        """Each fact-check as it was before and after an act."""
        with self._transaction() as connection:
            rows = page_of(connection, _changes_of(act_id), page, lambda row: row)
            now = self._as_they_are(rows.items)
        return Page([_change(row, now) for row in rows.items], rows.number, rows.total)

    def revert(self, act_id: int) -> Reverted:
        """Undo an act, but for the fact-checks that are no longer as it left them."""
        with self._library.act(f"Reverted change {self.get(act_id).id}") as act:
            rows = act.connection.execute(_changes_of(act_id)).mappings().all()
            now = self._as_they_are(rows)
            fingerprints = select(fact_checks.c.fingerprint, fact_checks.c.id)
            taken: dict[str, int] = dict(act.connection.execute(fingerprints).all())
            live, undoing = {*act.connection.scalars(select(sources.c.id))}, []
            for row in rows:
                (old, new), entry_id = _change(row, now), row["fact_check_id"]
                is_untouched = _fields(new) == _fields(now.get(entry_id))
                if is_untouched and not (old and taken.get(old.fingerprint, entry_id) != entry_id):
                    undoing.append(Change(new, old and _of_a_live_source(old, live)))
            self._library.apply(undoing)
            reopened = _reopen(act.connection, act_id, undoing) if len(undoing) == len(rows) else 0
            if reopened:
                act.record()
            return Reverted(len(undoing), len(rows) - len(undoing), reopened)

    def erase(self, entry_id: int, is_gone: Callable[[str], bool]) -> None:
        """Take some wordings out of a fact-check and of all its past, for good.

        A past claim gives way to the present one. That stays until an editor rewords it.
        """
        is_its = changes.c.fact_check_id == entry_id
        with self._library.act("Erased a wording") as act:
            now = self._library.entries([entry_id])

            def without(entry: FactCheck) -> FactCheck:
                claim = (now[0].claim if now else ERASED) if is_gone(entry.claim) else entry.claim
                return replace(
                    entry, claim=claim, wordings=(*filterfalse(is_gone, entry.wordings),)
                )

            write(act.connection, [Change(entry, without(entry)) for entry in now])
            if any(is_gone(entry.claim) for entry in now):
                self._flag(entry_id, awaits=True)
            past = select(*changes.c["act_id", "before"]).where(
                is_its, changes.c.before.is_not(None)
            )
            for act_id, before in act.connection.execute(past).all():
                row = changes.update().where(is_its, changes.c.act_id == act_id)
                act.connection.execute(row.values(before=vars(without(FactCheck.of(before)))))

    @contextmanager
    def erasing_a_deleted_claim(self, old: FactCheck) -> Iterator[None]:
        """Around a change to an entry, keep its old claim out of the history if it awaits that."""
        flag = select(fact_checks.c.claim_awaits_erasure).where(fact_checks.c.id == old.id)
        with self._transaction() as connection:
            awaits = connection.scalar(flag)
            yield
            if awaits:
                self._flag(old.id or 0, awaits=False)
                self.erase(old.id or 0, old.claim.__eq__)

    def removed_answers(self) -> set[int]:
        """The ids of editors' answers that are now only in the history."""
        is_removed = changes.c.fact_check_id.not_in(select(fact_checks.c.id))
        is_answer = changes.c.before["origin"].as_string() == BY_EDITOR
        with self._transaction() as connection:
            return {
                *connection.scalars(select(changes.c.fact_check_id).where(is_removed, is_answer))
            }

    def _flag(self, entry_id: int, awaits: bool) -> None:
        update = fact_checks.update().where(fact_checks.c.id == entry_id)
        with self._transaction() as connection:
            connection.execute(update.values(claim_awaits_erasure=awaits))

    def _as_they_are(self, rows: Any) -> dict[int | None, FactCheck]:
        return {
            one.id: one for one in self._library.entries([row["fact_check_id"] for row in rows])
        }


def _changes_of(act_id: int) -> Select:
    """Select an act's changes. What it left of an entry is what the next act on that found."""
    later, following = changes.alias(), changes.alias()
    is_later = (later.c.fact_check_id == changes.c.fact_check_id) & (later.c.act_id > act_id)
    next_act = select(func.min(later.c.act_id)).where(is_later).correlate(changes).scalar_subquery()
    is_next = (following.c.fact_check_id == changes.c.fact_check_id) & (
        following.c.act_id == next_act
    )
    return (
        select(*changes.c["fact_check_id", "before"])
        .add_columns(following.c.act_id.label("next_act"), following.c.before.label("after"))
        .select_from(changes.outerjoin(following, is_next))
        .where(changes.c.act_id == act_id)
        .order_by(changes.c.fact_check_id)
    )


def _change(row: RowMapping, now: dict[int | None, FactCheck]) -> Change:
    before, after = (row[name] and FactCheck.of(row[name]) for name in ("before", "after"))
    return Change(before, after if row["next_act"] else now.get(row["fact_check_id"]))


def _of_a_live_source(entry: FactCheck, source_ids: set[int]) -> FactCheck:
    return entry if entry.source_id in source_ids else replace(entry, source_id=None)


def _reopen(connection: Connection, act_id: int, undone: Sequence[Change]) -> int:
    """Reopen an act's reports. Those of a removed entry wait anyway, and return with it."""
    own = reports.update().where(reports.c.act_id == act_id)
    if not undone or any(change.new for change in undone):
        connection.execute(own.values(fact_check_id=None))
    return connection.execute(own.values(label=None, act_id=None)).rowcount


def _fields(entry: FactCheck | None) -> dict[str, Any] | None:
    return vars(entry) if entry else None
