"""Who changed which fact-checks and when, and undoing it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import filterfalse
from typing import Any, NamedTuple

from sqlalchemy import RowMapping, Select, func, select

from claimlight.errors import NotFoundError
from claimlight.library.entry import FactCheck
from claimlight.library.merging import Change
from claimlight.library.store import Library, write
from claimlight.storage.queries import Page, having_id, having_words, page_of
from claimlight.storage.schema import acts, changes, fact_checks, reports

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
            undoing = []
            for row in rows:
                (old, new), entry_id = _change(row, now), row["fact_check_id"]
                is_untouched = _fields(new) == _fields(now.get(entry_id))
                if is_untouched and not (old and taken.get(old.fingerprint, entry_id) != entry_id):
                    undoing.append(Change(new, old))
            self._library.apply(undoing)
            closed = reports.update().where(reports.c.act_id == act_id)
            reopened = act.connection.execute(closed.values(label=None, act_id=None)).rowcount
            if reopened:
                act.record()
            return Reverted(len(undoing), len(rows) - len(undoing), reopened)

    def erase(self, entry_id: int, is_gone: Callable[[str], bool]) -> None:
        """Take some wordings out of a fact-check and of all its past, for good.

        A past claim gives way to the present one. That is left, for an editor to reword.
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
            past = select(*changes.c["act_id", "before"]).where(
                is_its, changes.c.before.is_not(None)
            )
            for act_id, before in act.connection.execute(past).all():
                row = changes.update().where(is_its, changes.c.act_id == act_id)
                act.connection.execute(row.values(before=vars(without(FactCheck.of(before)))))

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


def _fields(entry: FactCheck | None) -> dict[str, Any] | None:
    return vars(entry) if entry else None
