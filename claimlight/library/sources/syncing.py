"""Read a source, and bring the library up to date with it."""

import hashlib
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import timedelta
from threading import Event, Thread
from typing import Any, NamedTuple

from claimlight.errors import BusyError, ClaimlightError, NotFoundError
from claimlight.library.entry import FROM_A_SOURCE, FactCheck
from claimlight.library.importing import read_entry
from claimlight.library.merging import tally
from claimlight.library.sources.items import Item, Items
from claimlight.library.sources.kinds import KINDS
from claimlight.library.sources.reading import Document, Reading
from claimlight.library.sources.subscriptions import LEASE, Source, Subscriptions
from claimlight.library.store import COMMAND_LINE
from claimlight.tables.dates import DateOrder, infer_order, iso_date
from claimlight.tables.header import Row
from claimlight.text.language import detect_language

BY_THE_SERVER = "the server"
NOTES_KEPT, LONGEST_NOTE = 50, 300
# A source that loses over half of its entries at once, and more than so many, is likelier broken
# than withdrawn.
MOST_LOST_AT_ONCE = 20

log = logging.getLogger(__name__)


class Synced(NamedTuple):
    outcome: str
    notes: list[str]
    has_failed: bool


@dataclass
class Differences:
    """How a reading differs from what the source said before. An unchanged row is not parsed."""

    source: Source
    known: dict[str, Item]
    notes: list[str]
    changed: dict[str, tuple[Item, FactCheck | None]] = field(default_factory=dict)
    skipped: int = 0
    _dates: dict[str, str] = field(default_factory=dict)
    _read: set[str] = field(default_factory=set)
    _unread: set[str] = field(default_factory=set)

    def take(self, document: Document) -> None:
        (self._unread if document.rows is None else self._read).add(document.name)
        rows = document.rows or ()
        order: Any = self.source.options.get("date_order")
        order = order or infer_order(row.values.get("date") for row in rows)
        for row in rows:
            try:
                self._take_row(document.name, row, order)
            except ValueError as error:
                self.skipped += 1
                # It may be any review that the document had, so none is withdrawn.
                if row.fault or row.values.get("url"):
                    self._unread.add(document.name)
                self.notes.append(f"{row.place}: skipped: {error}")

    def withdrawn(self, is_complete: bool) -> list[str]:
        gone = [
            key
            for key, item in self.known.items()
            if key not in self._dates and item.document not in self._unread
            if is_complete or item.document in self._read
        ]
        if len(gone) <= max(len(self.known) / 2, MOST_LOST_AT_ONCE):
            return gone
        self.notes.insert(
            0,
            f"{len(gone):,} entries have gone from the source at once, and were kept. "
            "If that is right, remove the source and add it again",
        )
        return []

    def _take_row(self, document: str, row: Row, order: DateOrder | None) -> None:
        if row.fault:
            raise ValueError(row.fault)
        url, publisher, claim, date = (
            str(row.values.get(name) or "") for name in ("url", "publisher", "claim", "date")
        )
        key = _digest(url or publisher, FactCheck(" ".join(claim.split()), "unrated").claim_key)
        # Of one review that is listed twice, the later counts.
        if key in self._dates and _day(date, order) <= _day(self._dates[key], order):
            return
        self._dates[key] = date
        item = Item(document, _digest(sorted(row.values.items()), order))
        self.changed.pop(key, None)
        if key not in self.known or self.known[key][:2] != item[:2]:
            self.changed[key] = item, self._entry(row, order)

    def _entry(self, row: Row, order: DateOrder | None) -> FactCheck | None:
        try:
            entry, notes = read_entry(row.values, order)
        except ValueError as error:
            # Unless an ambiguous date was the fault, this raises it again.
            entry, notes = read_entry(row.values | {"date": None}, order)
            notes.append(f"{error}; left undated")
        if not (entry.claim and (entry.original_rating or entry.url or entry.explanation)):
            raise ValueError("it has no rating, link or explanation" if entry.claim else "no claim")
        # Most of the world's fact-checks are in languages that no check is made in.
        if self.source.kind == "datacommons" and detect_language(entry.claim) == "other":
            return None
        self.notes += [f"{row.place}: {note}" for note in notes]
        return replace(entry, origin=FROM_A_SOURCE, revised=0, source_id=self.source.id)


def sync(subscriptions: Subscriptions, source_id: int, who: str = COMMAND_LINE) -> Synced:
    if not (source := subscriptions.hold(source_id)):
        raise BusyError(f"{subscriptions.get(source_id).name} is being synced by another process")
    return _sync(subscriptions, source, who)


def sync_what_is_due(subscriptions: Subscriptions, interval: timedelta | None) -> None:
    """Sync each source whose turn has come. Of several copies that call this, one does so."""
    for due in subscriptions.due(interval):
        source = subscriptions.hold_if_due(due.id, interval)
        if source and (synced := _sync(subscriptions, source, BY_THE_SERVER)).has_failed:
            log.warning("Source %d: %s", source.id, synced.outcome)


def _sync(subscriptions: Subscriptions, source: Source, who: str) -> Synced:
    """Sync a source that is held. What was read before a failure is kept."""
    reading = Reading(source.url, source.options, source.state)
    items, failure = Items(subscriptions.library, source.id), ""
    found = Differences(source, items.known(), reading.notes)
    try:
        try:
            with _keeping_the_turn(subscriptions, source):
                for document in KINDS[source.kind].read(reading):
                    found.take(document)
        except ClaimlightError as error:
            failure, reading.is_complete = str(error), False
        gone = found.withdrawn(reading.is_complete)
        with subscriptions.library.act(f"Synced {source.name}", who):
            if not subscriptions.get(source.id).held_until:
                return Synced("The library was restored meanwhile", [], False)
            counts = tally(items.update(found.changed, gone) if found.changed or gone else ())
            outcome = (
                f"Added {counts['added']:,}, updated {counts['updated']:,}, "
                f"removed {counts['removed']:,}, skipped {found.skipped:,}"
            )
            if failure:
                outcome = f"Failed: {failure}" + (f". {outcome}" if found.changed else "")
            synced = Synced(outcome, _first([*items.notes, *reading.notes]), bool(failure))
            subscriptions.release(source.id, state=reading.state, **synced._asdict())
            return synced
    except NotFoundError:
        return Synced("It was removed meanwhile", [], False)
    except BaseException as error:
        subscriptions.release(source.id, outcome=f"Failed: {type(error).__name__}", has_failed=True)
        raise


@contextmanager
def _keeping_the_turn(subscriptions: Subscriptions, source: Source) -> Iterator[None]:
    is_over = Event()

    def renew() -> None:
        while not is_over.wait(LEASE.total_seconds() / 5):
            with suppress(ClaimlightError):
                subscriptions.keep_holding(source.id)

    Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        is_over.set()


def _day(date: str, order: DateOrder | None) -> str:
    with suppress(ValueError):
        return iso_date(date, order) or ""
    return ""


def _first(notes: list[str]) -> list[str]:
    more = [f"and {len(notes) - NOTES_KEPT:,} more"] if len(notes) > NOTES_KEPT else []
    return [
        one[:LONGEST_NOTE].encode(errors="replace").decode() for one in notes[:NOTES_KEPT]
    ] + more


def _digest(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(), digest_size=16).hexdigest()
