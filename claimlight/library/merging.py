"""Work out what new fact-checks would change in a library, without changing it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from claimlight.library.entry import FactCheck


class Change(NamedTuple):
    """An entry before and after. There is no `old` if it is added, and no `new` if removed."""

    old: FactCheck | None
    new: FactCheck | None

    @property
    def kind(self) -> str:
        if not (self.old and self.new):
            return "removed" if self.old else "added"
        return "unchanged" if vars(self.old) == vars(self.new) else "updated"


def tally(changes: Iterable[Change]) -> Counter[str]:
    return Counter(change.kind for change in changes)


def merged(known: Iterable[FactCheck], entries: Iterable[FactCheck]) -> list[Change]:
    """Give each distinct entry's change, in order.

    A known one takes the fields that its copy fills, unless it is the editors' later word. A
    publisher's new rating of a claim replaces their earlier one, unless that is the desk's own or
    is among `entries` too.
    """
    incoming = {entry.fingerprint: entry for entry in entries}
    twins = {entry.fingerprint: entry for entry in known}
    earlier = {
        _review(entry): entry
        for fingerprint, entry in twins.items()
        if entry.publisher and fingerprint not in incoming
        if not (entry.is_by_editor or entry.is_edited)
    }
    changes = []
    for fingerprint, entry in incoming.items():
        if old := twins.get(fingerprint):
            is_overruled = old.is_by_editor and not (
                entry.is_by_editor and entry.revised >= old.revised
            )
            changes.append(Change(old, old if is_overruled else filled(old, entry)))
        elif old := earlier.pop(_review(entry), None):
            changes.append(_between_ratings(old, entry))
        else:
            changes.append(Change(None, entry))
    return changes


def filled(old: FactCheck, new: FactCheck) -> FactCheck:
    """Take the fields that a copy fills, and keep the rest."""
    given = {name: value for name, value in vars(new).items() if value and value != "unrated"}
    return replace(replace(old, **given), id=old.id, revised=max(old.revised, new.revised))


def corrected(old: FactCheck, new: FactCheck) -> FactCheck:
    """Replace an entry by its correction. Nothing of the old rating stays, but its wordings do."""
    return replace(
        new,
        id=old.id,
        source_id=old.source_id,
        wordings=new.wordings or old.wordings,
        opposites=new.opposites or old.opposites,
        translated_claim=new.translated_claim or old.translated_claim,
    )


def _between_ratings(old: FactCheck, new: FactCheck) -> Change:
    """Let the later of a publisher's two ratings stand.

    If dates do not tell, the new replaces an import but not what a source keeps current. Then a
    "true" does not stand alone either, as it may be the one that was corrected.
    """
    if old.date and new.date and old.date != new.date:
        return Change(old, corrected(old, new) if new.date > old.date else old)
    if not old.source_id:
        return Change(old, corrected(old, new))
    return Change(None, new) if old.rating == "true" != new.rating else Change(old, old)


def _review(entry: FactCheck) -> tuple[str, ...]:
    return entry.claim_key, entry.url, entry.publisher.casefold()
