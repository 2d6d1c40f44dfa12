"""The queue of messages that readers have reported to the editors."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, RowMapping, Select, func, select

from claimlight.errors import BusyError
from claimlight.results import VERDICT_OF_RATING, Check, Verdict
from claimlight.storage.database import Database
from claimlight.storage.queries import (
    Page,
    characters_stored,
    having_id,
    having_words,
    insert_once,
    page_of,
)
from claimlight.storage.schema import fact_checks, reports
from claimlight.text.shingles import shingles, similarity_of_copies

Reason = Literal["wrong", "ask"]
Label = Literal["fake", "real", "no_claim"]

# Each new report is compared with every waiting rumour.
MOST_RUMOURS = 10_000
# Limits on waiting text. Past its own limit, a rumour's further reports are not counted.
CHARACTERS_PER_RUMOUR, MOST_CHARACTERS = 200_000, 20_000_000

_ANSWERED = reports.outerjoin(fact_checks, reports.c.fact_check_id == fact_checks.c.id)
_IS_WAITING = reports.c.label.is_(None) & fact_checks.c.id.is_(None)
_WAITING_IDS = select(reports.c.id).select_from(_ANSWERED).where(_IS_WAITING).correlate(None)


@dataclass(frozen=True)
class Reported:
    """Some reports, shown by the first of them. `asked` of the `count` only asked for an answer.

    `verdict` is what its reader was told. Resolved reports have a `label` or a fact-check.
    """

    id: int
    rumour: str
    text: str
    verdict: Verdict
    count: int
    asked: int
    latest: datetime
    label: Label | None
    fact_check_id: int | None
    rating: str | None


class Reports:
    def __init__(self, database: Database) -> None:
        self._transaction = database.transaction

    def add(self, check: Check, reason: Reason, conversation: str) -> None:
        """Queue a report. A message counts once for each conversation, whose id is not kept."""
        own = shingles(check.text)
        rumour = self._rumour_of(own)
        waiting = reports.c.id.in_(_WAITING_IDS)
        with self._transaction() as connection:
            of_rumour = characters_stored(connection, reports, waiting, reports.c.rumour == rumour)
            if of_rumour >= CHARACTERS_PER_RUMOUR:
                return
            if characters_stored(connection, reports, waiting) >= MOST_CHARACTERS:
                raise BusyError("the editors' queue is full")
        with self._transaction() as connection:
            insert_once(
                connection,
                reports,
                fingerprint=_digest(conversation, check.text, check.verdict, check.basis),
                rumour=rumour,
                gist=sorted(own),
                text=check.text,
                reason=reason,
                verdict=check.verdict,
            )

    def queue(self, search: str = "", page: int = 1) -> Page[Reported]:
        """The waiting rumours, the most reported first."""
        found = select(reports.c.rumour).where(having_words(search, reports.c.text))
        query = _grouped(reports.c.rumour, _IS_WAITING & reports.c.rumour.in_(found))
        return self._page(
            query.order_by(query.selected_columns["count"].desc(), reports.c.id), page
        )

    def resolved(self, search: str = "", page: int = 1) -> Page[Reported]:
        """Each resolved message, the newest first."""
        query = _grouped(reports.c.text, ~_IS_WAITING & having_words(search, reports.c.text))
        return self._page(query.order_by(reports.c.id.desc()), page)

    def copies(self, rumour: str) -> list[Reported]:
        """The different waiting messages of one rumour, the oldest first."""
        query = _grouped(reports.c.text, _IS_WAITING & (reports.c.rumour == rumour))
        with self._transaction() as connection:
            return list(map(_reported, connection.execute(query.order_by(reports.c.id)).mappings()))

    def resolve(
        self, ids: Sequence[int], label: Label | None = None, fact_check_id: int | None = None
    ) -> None:
        """Resolve every waiting report of the same messages as these."""
        update = reports.update().where(_same_text(ids), reports.c.id.in_(_WAITING_IDS))
        with self._transaction() as connection:
            connection.execute(update.values(label=label, fact_check_id=fact_check_id))

    def delete(self, ids: Sequence[int]) -> list[tuple[str, int | None]]:
        """Delete every report of these messages, and return each one's text and fact-check."""
        delete = reports.delete().where(_same_text(ids))
        with self._transaction() as connection:
            rows = connection.execute(delete.returning(reports.c.text, reports.c.fact_check_id))
            return [(text, entry_id) for text, entry_id in rows]

    def labelled(self) -> dict[str, Label]:
        """Resolved messages with their latest label. "Mixed" and "unproven" teach no label."""
        columns = reports.c.text, reports.c.label, fact_checks.c.rating
        query = select(*columns).select_from(_ANSWERED).where(~_IS_WAITING).order_by(reports.c.id)
        with self._transaction() as connection:
            rows = connection.execute(query)
            latest = {text: label or VERDICT_OF_RATING.get(rating) for text, label, rating in rows}
        return {text: label for text, label in latest.items() if label}

    def _rumour_of(self, own: frozenset[str]) -> str:
        with self._transaction() as connection:
            known = [
                (similarity_of_copies(own, set(one)), rumour)
                for rumour, one in _shingle_sets(connection)
            ]
        shared, rumour = max(known, default=(0, ""))
        if not shared and len(known) >= MOST_RUMOURS:
            raise BusyError("the editors' queue is full")
        # Named after its shingles, so that two first reports at the same moment still meet.
        return rumour if shared else _digest(*sorted(own))[:16]

    def _page(self, query: Select, number: int) -> Page[Reported]:
        with self._transaction() as connection:
            return page_of(connection, query, number, _reported)


def _grouped(key: ColumnElement, condition: ColumnElement[bool]) -> Select:
    counts = (
        select(
            func.min(reports.c.id).label("first"),
            func.count().label("count"),
            func.count().filter(reports.c.reason == "ask").label("asked"),
            func.max(reports.c.created).label("latest"),
        )
        .select_from(_ANSWERED)
        .where(condition)
        .group_by(key, reports.c.label, fact_checks.c.id)
        .subquery()
    )
    return select(
        *reports.c["id", "rumour", "text", "verdict", "label"],
        *counts.c["count", "asked", "latest"],
        fact_checks.c.id.label("fact_check_id"),
        fact_checks.c.rating,
    ).select_from(_ANSWERED.join(counts, counts.c.first == reports.c.id))


def _shingle_sets(connection: Connection) -> Iterator[Any]:
    query = _grouped(reports.c.rumour, _IS_WAITING)
    return iter(connection.execute(query.with_only_columns(reports.c.rumour, reports.c.gist)))


def _same_text(ids: Sequence[int]) -> ColumnElement[bool]:
    return reports.c.text.in_(
        select(reports.c.text).where(having_id(reports, *ids)).correlate(None)
    )


def _reported(row: RowMapping) -> Reported:
    return Reported(**row)


def _digest(*parts: str) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()
