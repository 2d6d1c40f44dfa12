"""What a source has said of each review, and how a change to that changes the library."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from rapidfuzz import fuzz
from sqlalchemy import Connection, bindparam, select

from claimlight.library.entry import FactCheck
from claimlight.library.merging import Change, corrected, merged
from claimlight.library.store import Library
from claimlight.storage.schema import fact_checks, source_items

_ANSWER = "rating", "original_rating", "category", "explanation", "translated_explanation"
# Of 100.
LEAST_ALIKE = 50


class Item(NamedTuple):
    """`digest` is of the source's own row. One that the library does not take has the id 0."""

    document: str
    digest: str
    rating: str = ""
    fact_check_id: int = 0


class Items:
    """One source's items, by key. `notes` name the changes that the desk's own edits overruled."""

    def __init__(self, library: Library, source_id: int) -> None:
        self._library, self._source_id = library, source_id
        self._is_own = source_items.c.source_id == source_id
        self.notes: list[str] = []

    def known(self) -> dict[str, Item]:
        query = select(*source_items.c["key", "document", "digest", "rating", "fact_check_id"])
        with self._library.database.transaction() as connection:
            return {
                key: Item(*rest) for key, *rest in connection.execute(query.where(self._is_own))
            }

    def update(
        self, changed: Mapping[str, tuple[Item, FactCheck | None]], withdrawn: Collection[str]
    ) -> list[Change]:
        """Store what is new or corrected, take out what is withdrawn, and return the changes."""
        with self._library.act("Synced a source") as act:
            known, library = self.known(), {one.id or 0: one for one in self._library.entries()}
            affected = {known[key].fact_check_id for key in (*changed, *withdrawn) if key in known}
            entries = {key: entry for key, (_, entry) in changed.items() if entry}
            left: dict[str, list[FactCheck]] = defaultdict(list)
            for key in withdrawn:
                if key in known and (old := library.get(known[key].fact_check_id)) and old.url:
                    left[old.url].append(old)
            ids = {
                key: known[key].fact_check_id if key in known else _reworded(one, left[one.url])
                for key, one in entries.items()
            }
            # What it said all along does not undo a correction that came another way.
            news = {
                key: one
                for key, one in entries.items()
                if not (
                    key in known
                    and ids[key] in library
                    and known[key].rating == one.rating != library[ids[key]].rating
                )
            }
            corrections = self._corrections(news, ids, library)
            self._library.apply(corrections)

            new = {entry.fingerprint: entry for key, entry in entries.items() if not ids[key]}
            others = (
                one
                for at, one in library.items()
                if one.source_id != self._source_id and at not in affected
            )
            additions = merged(others, new.values())
            added = dict(zip(new, self._library.apply(additions), strict=True))
            ids = {key: ids[key] or added[entry.fingerprint] for key, entry in entries.items()}

            items = {
                key: item._replace(rating=entry.rating, fact_check_id=ids[key]) if entry else item
                for key, (item, entry) in changed.items()
            }
            self._store(act.connection, items, withdrawn)
            removals = self._let_go(act.connection, self._library.entries(affected))
            return [*corrections, *additions, *removals]

    def withdraw_all(self) -> list[Change]:
        with self._library.act("Removed a source") as act:
            act.connection.execute(source_items.delete().where(self._is_own))
            brought = self._library.having(fact_checks.c.source_id == self._source_id)
            return self._let_go(act.connection, brought)

    def _corrections(
        self, entries: dict[str, FactCheck], ids: dict[str, int], library: dict[int, FactCheck]
    ) -> list[Change]:
        """Correct the entries that `ids` name, or point `ids` to a twin that is already there.

        What the desk has removed stays removed.
        """
        twins, planned = {entry.fingerprint: at for at, entry in library.items()}, {}
        for key, entry in entries.items():
            old = library.get(ids[key])
            if ids[key] and not old:
                continue
            new = self._corrected(old, entry) if old else entry
            ids[key] = twins.setdefault(new.fingerprint, ids[key])
            if old and old.id == ids[key]:
                planned[old.id] = Change(old, new)
        return list(planned.values())

    def _corrected(self, old: FactCheck, new: FactCheck) -> FactCheck:
        """Keep the desk's own answer. Where it mended less, the publisher's answer still counts."""
        if old.is_by_editor:
            if old.is_edited:
                self.notes.append(
                    f"fact-check {old.id} has changed at its source; the desk's stays"
                )
            return old
        if old.is_edited:
            is_rerated = new.rating != old.rating
            answer = {name: vars(new)[name] for name in _ANSWER if is_rerated or vars(new)[name]}
            return replace(old, **answer)
        return replace(new, id=old.id) if old.source_id == new.source_id else corrected(old, new)

    def _store(self, connection: Connection, items: dict[str, Item], gone: Collection[str]) -> None:
        if keys := [{"old": key} for key in (*items, *gone)]:
            is_it = source_items.c.key == bindparam("old")
            connection.execute(source_items.delete().where(self._is_own, is_it), keys)
        own = {"source_id": self._source_id}
        if rows := [own | {"key": key} | item._asdict() for key, item in items.items()]:
            connection.execute(source_items.insert(), rows)

    def _let_go(self, connection: Connection, entries: Iterable[FactCheck]) -> list[Change]:
        """Remove what the source no longer lists, unless another does or the desk edited it."""
        rows = connection.execute(select(*source_items.c["fact_check_id", "source_id"])).all()
        listed = {entry_id for entry_id, source_id in rows if source_id == self._source_id}
        heirs: dict[int | None, int] = dict(rows)
        planned = []
        for entry in entries:
            if entry.source_id == self._source_id and entry.id not in listed:
                heir, is_the_desks = heirs.get(entry.id), entry.is_edited or entry.is_by_editor
                kept = replace(entry, source_id=heir) if heir or is_the_desks else None
                planned.append(Change(entry, kept))
                if is_the_desks and not heir:
                    self.notes.append(
                        f"fact-check {entry.id} has left its source; the desk's stays"
                    )
        self._library.apply(planned)
        return planned


def _reworded(new: FactCheck, withdrawn: list[FactCheck]) -> int:
    """Take from the entries that left a link the one that this rewords, and give its id, or 0.

    With another rating it may be the opposite claim, which must not get the old one's wordings.
    """
    for old in withdrawn:
        if old.rating == new.rating and fuzz.ratio(old.claim_key, new.claim_key) >= LEAST_ALIKE:
            withdrawn.remove(old)
            return old.id or 0
    return 0
