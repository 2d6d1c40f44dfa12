"""Define a fact-check, and which of several on one claim counts."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from claimlight.results import Category, Rating
from claimlight.tables.cells import normalise_name

# The origin of what was written on the editors' page.
BY_EDITOR = "editor"
BY_MODEL = "model-written"
FROM_A_SOURCE = "subscription"


@dataclass(frozen=True)
class FactCheck:
    """A claim with its publisher's rating.

    `wordings` restate the claim and `opposites` deny it, in either language.
    The translated fields hold the claim and the explanation in the other of English and Chinese.
    `revised` is when an editor last changed what it says, in milliseconds since 1970.
    `source_id` is the subscription that brought it, which leaves it alone once it `is_edited`.
    """

    claim: str
    rating: Rating
    original_rating: str = ""
    explanation: str = ""
    publisher: str = ""
    url: str = ""
    date: str | None = None
    language: str = ""
    translated_claim: str = ""
    translated_explanation: str = ""
    wordings: tuple[str, ...] = ()
    opposites: tuple[str, ...] = ()
    origin: str = ""
    id: int | None = None
    revised: int = field(default=0, compare=False)
    category: Category = ""
    source_id: int | None = field(default=None, compare=False)
    is_edited: bool = field(default=False, compare=False)

    @classmethod
    def of(cls, stored: Mapping[Any, Any]) -> "FactCheck":
        lists = {name: tuple(stored[name]) for name in ("wordings", "opposites")}
        return cls(**{**stored, **lists})

    @property
    def all_wordings(self) -> tuple[str, ...]:
        return tuple(filter(None, [self.claim, self.translated_claim, *self.wordings]))

    @property
    def searched(self) -> tuple[str, ...]:
        return self.all_wordings + self.opposites

    @property
    def claim_key(self) -> str:
        """A key shared by entries that rate the same claim in the same words."""
        return self.claim.casefold().strip(" .。!！")

    @property
    def is_by_editor(self) -> bool:
        return self.origin == BY_EDITOR

    @property
    def rank(self) -> tuple[int, ...]:
        """A sort key: editors' answers outrank other entries, and later answers earlier ones."""
        return (self.revised, self.id or 0) if self.is_by_editor else ()

    @property
    def fingerprint(self) -> str:
        """A hash shared by copies of one publisher's rating of one claim."""
        parts = self.claim.casefold(), self.url, self.publisher.casefold()
        label = normalise_name(self.original_rating)
        return hashlib.sha256(repr((*parts, label)).encode()).hexdigest()

    @property
    def version(self) -> str:
        """A hash that changes with any field."""
        return hashlib.sha256(repr(self).encode()).hexdigest()


def as_corrected(entries: Iterable[FactCheck]) -> Iterator[FactCheck]:
    """Replace the entries on a claim by the editors' latest answer, keeping their wordings."""
    by_claim = defaultdict(list)
    for entry in entries:
        by_claim[entry.claim_key].append(entry)
    for same in by_claim.values():
        latest = max(same, key=lambda entry: entry.rank)
        if not latest.is_by_editor:
            yield from same
            continue
        # Or a source could have any words at all answered in the editors' name.
        same = [one for one in same if one.origin != FROM_A_SOURCE or one.is_edited]
        wordings = dict.fromkeys(text for one in same for text in one.all_wordings)
        opposites = dict.fromkeys(text for one in same for text in one.opposites)
        others = (text for text in wordings if text not in (latest.claim, latest.translated_claim))
        yield replace(latest, wordings=tuple(others), opposites=tuple(opposites))
