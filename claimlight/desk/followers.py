"""Readers who wait for the editors' answer. Each is known only by the hash of a ticket."""

import hashlib
from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import ColumnElement, select

from claimlight.desk.reports import IS_WAITING, WITH_ANSWERS
from claimlight.library.entry import FactCheck
from claimlight.library.store import Library
from claimlight.storage.queries import insert_once, utc_now
from claimlight.storage.schema import fact_checks, followers, reports

LIFETIME = timedelta(days=90)

_FOLLOWED = followers.join(WITH_ANSWERS, followers.c.report_id == reports.c.id)
_NO_ADDRESS = dict.fromkeys(["channel", "address", "address_until"])


class Answer(NamedTuple):
    """What became of a report. With no `entry`, it was closed without a fact-check."""

    report_id: int
    text: str
    language: str
    entry: FactCheck | None


class News(NamedTuple):
    answers: list[Answer]
    waiting: int


class Followers:
    def __init__(self, library: Library) -> None:
        self._library, self._transaction = library, library.database.transaction

    def follow(self, ticket: str, report_id: int, language: str) -> None:
        row = {"reader": _reader(ticket), "report_id": report_id, "language": language}
        with self._transaction() as connection:
            insert_once(connection, followers, **row)

    def news(self, ticket: str) -> News:
        """The answers that a reader has not been told, and how many reports still wait."""
        columns = reports.c.id, reports.c.text, followers.c.language, fact_checks.c.id, IS_WAITING
        query = select(*columns).select_from(_FOLLOWED).where(_is(ticket)).order_by(reports.c.id)
        with self._transaction() as connection:
            rows = connection.execute(query).all()
            standing = self._standing({entry_id for *_, entry_id, _ in rows if entry_id})
            answers = [
                Answer(report_id, text, language, standing.get(entry_id))
                for report_id, text, language, entry_id, is_waiting in rows
                if not is_waiting
            ]
        return News(answers, len(rows) - len(answers))

    def tell(self, ticket: str) -> News:
        """Give the news, and forget what it answers."""
        news = self.news(ticket)
        told = self.forget(ticket, [one.report_id for one in news.answers]) if news.answers else []
        return news._replace(answers=[one for one in news.answers if one.report_id in told])

    def forget(self, ticket: str, report_ids: Sequence[int] | None = None) -> list[int]:
        """Stop following some reports, by default all. Returns those that were followed."""
        chosen = [] if report_ids is None else [followers.c.report_id.in_(report_ids)]
        delete = followers.delete().where(_is(ticket), *chosen).returning(followers.c.report_id)
        with self._transaction() as connection:
            return list(connection.scalars(delete))

    def set_address(
        self, ticket: str, channel: str, sealed: bytes, window: timedelta | None
    ) -> None:
        """Note where a reader can be told, and for how long, if they await anything."""
        row = {
            "channel": channel,
            "address": sealed,
            "address_until": utc_now() + (window or LIFETIME),
        }
        with self._transaction() as connection:
            connection.execute(followers.update().where(_is(ticket)).values(row))

    def can_tell(self, channel: str) -> bool:
        with self._transaction() as connection:
            return bool(connection.scalar(select(followers.c.reader).where(_can_be_told(channel))))

    def take_addresses(self, channel: str) -> list[bytes]:
        """Give the addresses whose answers have come, and erase them."""
        rows = followers.update().where(_can_be_told(channel))
        with self._transaction() as connection:
            # Written first, so that of two copies the second waits and then finds none.
            taken = rows.values(channel=channel).returning(followers.c.address)
            addresses = list(connection.scalars(taken))
            connection.execute(rows.where(followers.c.address.in_(addresses)).values(_NO_ADDRESS))
            return addresses

    def tidy(self) -> None:
        """Erase addresses that can no longer be written to, and who follows nothing any more."""
        is_over = followers.c.created < utc_now() - LIFETIME
        is_deleted = followers.c.report_id.not_in(select(reports.c.id))
        with self._transaction() as connection:
            connection.execute(followers.delete().where(is_over | is_deleted))
            expired = followers.update().where(followers.c.address_until < utc_now())
            connection.execute(expired.values(_NO_ADDRESS))

    def _standing(self, entry_ids: set[int]) -> dict[int, FactCheck]:
        """Each fact-check by its id, or the later answer that outranks it."""
        later = self._library.superseded() if entry_ids else {}
        return {one: later.get(one) or self._library.get(one) for one in entry_ids}


def own_ticket(conversation: str) -> str:
    """The ticket of a reader who brings none. It does not give the conversation away."""
    return hashlib.sha256(f"ticket {conversation}".encode()).hexdigest()


def _reader(ticket: str) -> str:
    return hashlib.sha256(ticket.encode()).hexdigest()


def _is(ticket: str) -> ColumnElement[bool]:
    return followers.c.reader == _reader(ticket)


def _can_be_told(channel: str) -> ColumnElement[bool]:
    resolved = select(reports.c.id).select_from(WITH_ANSWERS).where(~IS_WAITING)
    is_reachable = (followers.c.channel == channel) & (followers.c.address_until > utc_now())
    return is_reachable & followers.c.report_id.in_(resolved)
