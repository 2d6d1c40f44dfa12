"""Count checks by day, and hits by fact-check. No message, nor anything made from one, is kept."""

from collections import Counter
from datetime import date, timedelta
from threading import Lock
from typing import NamedTuple

from sqlalchemy import func, select

from claimlight.results import Check, evidence_of
from claimlight.storage.database import Database
from claimlight.storage.queries import insert_into, utc_now
from claimlight.storage.schema import counts

ANSWERED, UNANSWERED, NO_CLAIM, HIT = "answered", "unanswered", "no_claim", "hit"


class Day(NamedTuple):
    day: date
    answered: int
    unanswered: int


class Counts:
    """Counts in memory, so that no reader waits for a write, until `flush` stores them."""

    def __init__(self, database: Database) -> None:
        self._transaction = database.transaction
        self._unsaved: Counter[tuple[date, str, int]] = Counter()
        self._lock = Lock()

    def note(self, check: Check) -> None:
        today = utc_now().date()
        hits = {one.id or 0 for one in evidence_of(check) if one.match == "sure"}
        has_nothing_to_answer = check.verdict == "no_claim" and check.obstacle != "link_only"
        kind = ANSWERED if hits else NO_CLAIM if has_nothing_to_answer else UNANSWERED
        with self._lock:
            self._unsaved.update([(today, kind, 0), *((today, HIT, one) for one in hits)])

    def flush(self) -> None:
        with self._lock:
            saving, self._unsaved = self._unsaved, Counter()
        if not saving:
            return
        # In one order, or two copies could each wait for the other's row.
        rows = [(*key, count) for key, count in sorted(saving.items())]
        try:
            with self._transaction() as connection:
                insert = insert_into(connection, counts)
                adding = {"count": counts.c.count + insert.excluded.count}
                upsert = insert.on_conflict_do_update(
                    index_elements=counts.primary_key, set_=adding
                )
                connection.execute(
                    upsert, [dict(zip(counts.c.keys(), row, strict=True)) for row in rows]
                )
        except BaseException:
            with self._lock:
                self._unsaved.update(saving)
            raise

    def by_day(self, days: int) -> list[Day]:
        """Each of the last so many days, in UTC, the oldest first."""
        self.flush()
        query = select(counts.c.day, counts.c.kind, counts.c.count).where(counts.c.kind != HIT)
        with self._transaction() as connection:
            rows = connection.execute(query.where(counts.c.day >= last_days(days)[0]))
            found = Counter({(day, kind): count for day, kind, count in rows})
        return [Day(day, found[day, ANSWERED], found[day, UNANSWERED]) for day in last_days(days)]

    def hits(self, days: int) -> Counter[int]:
        """How often each fact-check answered a reader in the last so many days."""
        self.flush()
        is_recent = (counts.c.kind == HIT) & (counts.c.day >= last_days(days)[0])
        query = select(counts.c.fact_check_id, func.sum(counts.c.count)).where(is_recent)
        with self._transaction() as connection:
            return Counter(dict(connection.execute(query.group_by(counts.c.fact_check_id)).all()))


def last_days(days: int) -> list[date]:
    return [utc_now().date() - timedelta(back) for back in reversed(range(days))]
