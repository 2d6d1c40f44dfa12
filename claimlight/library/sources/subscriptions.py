"""The sources that the library follows, and whose turn it is to sync each."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, get_args
from urllib.parse import urlsplit

from sqlalchemy import ColumnElement, func, select

from claimlight.errors import InputError, NotFoundError
from claimlight.library.merging import tally
from claimlight.library.sources.items import Items
from claimlight.library.sources.kinds import KINDS
from claimlight.library.store import Library
from claimlight.storage.queries import having_id, utc_now
from claimlight.storage.schema import fact_checks, sources
from claimlight.tables.dates import DateOrder

# If the copy that is syncing a source dies, another takes over after this long.
LEASE = timedelta(minutes=5)

_OWN = select(fact_checks.c.source_id, func.count()).group_by(fact_checks.c.source_id)


@dataclass(frozen=True)
class Source:
    """A subscription. `outcome` and `notes` tell of its last sync."""

    id: int
    kind: str
    url: str
    options: dict[str, str] = field(repr=False)
    state: dict[str, Any]
    synced: datetime | None
    outcome: str
    notes: list[str]
    has_failed: bool
    is_wanted: bool
    held_until: datetime | None

    @property
    def shown_url(self) -> str:
        """Its address without the parts that may hold a password or a token."""
        address = urlsplit(self.url)
        return f"{address.scheme}://{address.netloc.rpartition('@')[2]}{address.path}"

    @property
    def name(self) -> str:
        place, kind = self.shown_url.partition("://")[2].rstrip("/"), KINDS[self.kind]
        about = [self.options[one] for one in ("query", "publisher") if one in self.options]
        return ", ".join([kind.title if kind.url else place, *about])

    @property
    def is_syncing(self) -> bool:
        return bool(self.held_until and self.held_until > utc_now())


class Subscriptions:
    def __init__(self, library: Library) -> None:
        self.library, self._transaction = library, library.database.transaction

    def all(self, *conditions: ColumnElement[bool]) -> list[Source]:
        with self._transaction() as connection:
            rows = connection.execute(select(sources).where(*conditions).order_by(sources.c.id))
            return [Source(**row) for row in rows.mappings()]

    def get(self, source_id: int) -> Source:
        if not (found := self.all(having_id(sources, source_id))):
            raise NotFoundError(f"there is no source with the id {source_id}")
        return found[0]

    def sizes(self) -> Counter[int]:
        """How many of the library's entries each source brought."""
        with self._transaction() as connection:
            return Counter(dict(connection.execute(_OWN).all()))

    def add(self, kind: str, url: str = "", options: Mapping[str, str] | None = None) -> Source:
        """Subscribe. Doing so again changes nothing but the source's key, id and file options."""
        url, given = _checked(kind, url.strip(), options or {})
        with self.library.act("") as act:
            row = {"options": given, "state": {}, "is_wanted": True}
            if twins := [one for one in self.all() if _is_same(one, kind, url, given)]:
                self._set(source_id := twins[0].id, **row)
            else:
                row |= {"kind": kind, "url": url, "outcome": "", "notes": [], "has_failed": False}
                source_id = act.connection.scalars(
                    sources.insert().returning(sources.c.id), row
                ).one()
            source = self.get(source_id)
            act.record(f"Subscribed to {source.name}")
            return source

    def remove(self, source_id: int) -> Counter[str]:
        """Unsubscribe, and take out what the source brought, but for what the desk has edited."""
        with self.library.act("") as act:
            act.record(f"Removed the source {self.get(source_id).name}")
            act.connection.execute(sources.delete().where(sources.c.id == source_id))
            return tally(Items(self.library, source_id).withdraw_all())

    def ask_for_a_sync(self, source_id: int) -> None:
        self._set(self.get(source_id).id, is_wanted=True)

    def due(self, interval: timedelta | None) -> list[Source]:
        return self.all(_is_free(), _is_due(interval))

    def hold(self, source_id: int, *conditions: ColumnElement[bool]) -> Source | None:
        """Take the turn to sync a source, unless another process has it."""
        taken = {"held_until": utc_now() + LEASE, "is_wanted": False}
        return (
            self.get(source_id) if self._set(source_id, _is_free(), *conditions, **taken) else None
        )

    def hold_if_due(self, source_id: int, interval: timedelta | None) -> Source | None:
        return self.hold(source_id, _is_due(interval))

    def keep_holding(self, source_id: int) -> None:
        self._set(source_id, sources.c.held_until.is_not(None), held_until=utc_now() + LEASE)

    def release(self, source_id: int, **result: Any) -> None:
        self._set(source_id, held_until=None, synced=utc_now(), **result)

    def _set(self, source_id: int, *conditions: ColumnElement[bool], **values: Any) -> bool:
        update = sources.update().where(sources.c.id == source_id, *conditions).values(values)
        with self._transaction() as connection:
            return bool(connection.execute(update).rowcount)


def _is_free() -> ColumnElement[bool]:
    return sources.c.held_until.is_(None) | (sources.c.held_until < utc_now())


def _is_due(interval: timedelta | None) -> ColumnElement[bool]:
    """Match what was asked for, what a dead process left, and what the interval has passed for."""
    is_wanted = sources.c.is_wanted | sources.c.held_until.is_not(None) | sources.c.synced.is_(None)
    return is_wanted | (sources.c.synced <= utc_now() - interval) if interval else is_wanted


def _is_same(source: Source, kind: str, url: str, options: Mapping[str, str]) -> bool:
    asked = all(
        source.options.get(one) == options.get(one) for one in ("query", "publisher", "language")
    )
    return (source.kind, source.url) == (kind, url) and asked


def _checked(kind: str, url: str, options: Mapping[str, str]) -> tuple[str, dict[str, str]]:
    if kind not in KINDS:
        raise InputError(f"no kind of source is named {kind}; there are {', '.join(KINDS)}")
    own, given = KINDS[kind], {name: one.strip() for name, one in options.items() if one.strip()}
    url = url or own.url
    try:
        is_web = urlsplit(url).scheme in ("http", "https") and urlsplit(url).hostname
    except ValueError:
        is_web = False
    if not (is_web and url.isprintable()):
        raise InputError("the address must begin http:// or https://")
    if missing := [name for name in own.required if name not in given]:
        raise InputError(f"this kind of source needs its {missing[0].replace('_', ' ')}")
    if kind == "google" and not given.keys() & {"query", "publisher"}:
        raise InputError("give the words or the publisher's site to follow")
    if given.get("date_order", "dmy") not in get_args(DateOrder):
        raise InputError("the date order must be dmy or mdy")
    if unused := given.keys() - {*own.required, *own.optional}:
        raise InputError(f"this kind of source takes no {min(unused).replace('_', ' ')}")
    return url, given
