"""The queue of messages that readers have reported to the editors."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Literal

from sqlalchemy import ColumnElement, Date, RowMapping, Select, func, select, tuple_

from claimlight.desk.grouping import Repeats, Rumour, rumour_of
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
from claimlight.text.shingles import shingles

Reason = Literal["wrong", "ask"]
Label = Literal["fake", "real", "no_claim"]

# Each new report is compared with every waiting rumour.
MOST_RUMOURS = 10_000
# Limits on waiting text. Past its own limit, a rumour's further reports are not counted.
CHARACTERS_PER_RUMOUR, MOST_CHARACTERS = 200_000, 20_000_000

_PICTURE_SITE = "https://picture.invalid/"

WITH_ANSWERS = reports.outerjoin(fact_checks, reports.c.fact_check_id == fact_checks.c.id)
IS_WAITING = reports.c.label.is_(None) & fact_checks.c.id.is_(None)
_WAITING_IDS = select(reports.c.id).select_from(WITH_ANSWERS).where(IS_WAITING).correlate(None)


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
    pictures: int

    @property
    def is_a_photo(self) -> bool:
        return is_picture_name(self.text)


class Reports:
    def __init__(self, database: Database, repeats: Repeats | None = None) -> None:
        self._transaction, self._repeats = database.transaction, repeats

    def add(
        self, check: Check, reason: Reason, conversation: str, picture: bytes | None = None
    ) -> int:
        """Queue a report, and return its id, or that of one like it if it is not counted.

        A message counts once for each conversation, whose id is not kept. Its picture is kept once.
        """
        fingerprint = _digest(conversation, check.text, check.verdict, check.basis)
        rumour = self._rumour_of(check.text)
        waiting = reports.c.id.in_(_WAITING_IDS)
        with self._transaction() as connection:
            of_rumour = characters_stored(connection, reports, waiting, reports.c.rumour == rumour)
            if of_rumour >= CHARACTERS_PER_RUMOUR:
                first = select(func.min(reports.c.id)).where(waiting, reports.c.rumour == rumour)
                return connection.scalars(first).one()
            has_picture = waiting & (reports.c.text == check.text) & reports.c.picture.is_not(None)
            if picture and connection.scalar(select(reports.c.id).where(has_picture)):
                picture = None
            if characters_stored(connection, reports, waiting) >= MOST_CHARACTERS:
                raise BusyError("the editors' queue is full")
        with self._transaction() as connection:
            insert_once(
                connection,
                reports,
                fingerprint=fingerprint,
                rumour=rumour,
                gist=sorted(shingles(check.text)),
                text=check.text,
                reason=reason,
                verdict=check.verdict,
                picture=picture,
            )
            return connection.scalars(
                select(reports.c.id).where(reports.c.fingerprint == fingerprint)
            ).one()

    def picture(self, report_id: int) -> bytes | None:
        """The picture that came with a report, or with one of its repeats."""
        has_one = reports.c.id.in_(_alike([report_id])) & reports.c.picture.is_not(None)
        with self._transaction() as connection:
            return connection.scalar(select(reports.c.picture).where(has_one))

    def queue(self, search: str = "", page: int = 1) -> Page[Reported]:
        """The waiting rumours, the most reported first."""
        found = select(reports.c.rumour).where(having_words(search, reports.c.text))
        query = _grouped(reports.c.rumour, IS_WAITING & reports.c.rumour.in_(found))
        return self._page(
            query.order_by(query.selected_columns["count"].desc(), reports.c.id), page
        )

    def resolved(self, search: str = "", page: int = 1) -> Page[Reported]:
        """Each resolved message, the newest first."""
        query = _grouped(reports.c.text, ~IS_WAITING & having_words(search, reports.c.text))
        return self._page(query.order_by(reports.c.id.desc()), page)

    def copies(self, rumour: str) -> list[Reported]:
        """The different waiting messages of one rumour, the oldest first."""
        query = _grouped(reports.c.text, IS_WAITING & (reports.c.rumour == rumour))
        with self._transaction() as connection:
            return list(map(_reported, connection.execute(query.order_by(reports.c.id)).mappings()))

    def by_day(self, since: date) -> dict[str, Counter[date]]:
        """Count each waiting rumour's reports on each day from then on."""
        day = func.date(reports.c.created, type_=Date)
        is_recent = reports.c.created >= datetime.combine(since, time())
        query = select(reports.c.rumour, day, func.count()).select_from(WITH_ANSWERS)
        query = query.where(IS_WAITING, is_recent).group_by(reports.c.rumour, day)
        found: dict[str, Counter[date]] = defaultdict(Counter)
        with self._transaction() as connection:
            for rumour, on, count in connection.execute(query):
                found[rumour][on] = count
        return found

    def answered_by(self, entry_id: int) -> list[str]:
        query = select(reports.c.text).where(reports.c.fact_check_id == entry_id)
        with self._transaction() as connection:
            return list(dict.fromkeys(connection.scalars(query.order_by(reports.c.id))))

    def answers_to(self, text: str) -> set[int]:
        query = select(reports.c.fact_check_id).where(reports.c.text == text)
        with self._transaction() as connection:
            return {*filter(None, connection.scalars(query))}

    def resolve(
        self,
        ids: Sequence[int],
        label: Label | None = None,
        fact_check_id: int | None = None,
        act_id: int | None = None,
    ) -> int:
        """Resolve every waiting report of the same messages as these, and return how many."""
        update = reports.update().where(reports.c.id.in_(_alike(ids).where(IS_WAITING)))
        outcome = {"label": label, "fact_check_id": fact_check_id, "act_id": act_id}
        with self._transaction() as connection:
            return connection.execute(update.values(outcome)).rowcount

    def delete(self, ids: Sequence[int]) -> list[tuple[str, int | None]]:
        """Delete reports with their repeats, and return each one's text and fact-check."""
        delete = reports.delete().where(reports.c.id.in_(_alike(ids)))
        with self._transaction() as connection:
            rows = connection.execute(delete.returning(reports.c.text, reports.c.fact_check_id))
            return [(text, entry_id) for text, entry_id in rows]

    def labelled(self) -> dict[str, Label]:
        """Resolved messages with their latest label. "Mixed" and "unproven" teach no label."""
        columns = reports.c.text, reports.c.label, fact_checks.c.rating
        query = select(*columns).select_from(WITH_ANSWERS).where(~IS_WAITING).order_by(reports.c.id)
        with self._transaction() as connection:
            rows = connection.execute(query)
            latest = {text: label or VERDICT_OF_RATING.get(rating) for text, label, rating in rows}
        return {
            text: label for text, label in latest.items() if label and not is_picture_name(text)
        }

    def _rumour_of(self, text: str) -> str:
        columns = reports.c["rumour", "text", "gist"]
        query = _grouped(reports.c.rumour, IS_WAITING).with_only_columns(*columns)
        with self._transaction() as connection:
            waiting = [Rumour(name, own, {*gist}) for name, own, gist in connection.execute(query)]
        if name := rumour_of(text, waiting, self._repeats):
            return name
        if len(waiting) >= MOST_RUMOURS:
            raise BusyError("the editors' queue is full")
        # Named after its shingles, so that two first reports at the same moment still meet.
        return _digest(*sorted(shingles(text)))[:16]

    def _page(self, query: Select, number: int) -> Page[Reported]:
        with self._transaction() as connection:
            return page_of(connection, query, number, _reported)


def picture_name(digest: str) -> str:
    """Stand in for the text of a picture that has none. As a link, it resembles only itself."""
    return _PICTURE_SITE + digest


def is_picture_name(text: str) -> bool:
    return text.startswith(_PICTURE_SITE) and text.removeprefix(_PICTURE_SITE).isalnum()


def _grouped(key: ColumnElement, condition: ColumnElement[bool]) -> Select:
    counts = (
        select(
            func.min(reports.c.id).label("first"),
            func.count().label("count"),
            func.count().filter(reports.c.reason == "ask").label("asked"),
            func.max(reports.c.created).label("latest"),
            func.count(reports.c.picture).label("pictures"),
        )
        .select_from(WITH_ANSWERS)
        .where(condition)
        .group_by(key, reports.c.label, fact_checks.c.id)
        .subquery()
    )
    return select(
        *reports.c["id", "rumour", "text", "verdict", "label"],
        *counts.c["count", "asked", "latest", "pictures"],
        fact_checks.c.id.label("fact_check_id"),
        fact_checks.c.rating,
    ).select_from(WITH_ANSWERS.join(counts, counts.c.first == reports.c.id))


def _alike(ids: Sequence[int]) -> Select:
    """Select the reports that have the text of one of these, and wait or were resolved with it."""
    state = reports.c.text, func.coalesce(reports.c.label, ""), func.coalesce(fact_checks.c.id, 0)
    named = select(*state).select_from(WITH_ANSWERS).where(having_id(reports, *ids)).correlate(None)
    return (
        select(reports.c.id)
        .select_from(WITH_ANSWERS)
        .where(tuple_(*state).in_(named))
        .correlate(None)
    )


def _reported(row: RowMapping) -> Reported:
    return Reported(**row)


def _digest(*parts: str) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()
