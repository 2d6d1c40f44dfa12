"""Find the fact-checks nearest to a text, in the library as it is now."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from threading import Lock
from typing import NamedTuple

import numpy as np

from claimlight.evidence.embedder import Embedder, Vectors, shared_embedder
from claimlight.evidence.index import Index, lowest
from claimlight.library.entry import FactCheck
from claimlight.library.store import Library
from claimlight.text.statements import read_statements
from claimlight.text.terms import plain

LEAST_SIMILARITY = 0.45
WORD_WEIGHT = 0.5
# So that an editor's answer is not crowded out by other fact-checks of the same claim.
EDITORS_LEAD = 0.05
# Seconds; the starter library is indexed in about two.
PATIENCE = 8


@dataclass(frozen=True)
class Match:
    """An entry, with its wordings and its opposites in plain spelling, nearest first."""

    entry: FactCheck
    similarity: float
    wordings: tuple[str, ...]
    opposites: tuple[str, ...]


class EntryIndex:
    """Indexes every way in which an entry is put, and ranks an entry by the nearest."""

    def __init__(self, embed: Embedder, entries: Sequence[FactCheck], name: str) -> None:
        self._entries = entries
        texts: list[str] = []
        self._bounds = []
        for entry in entries:
            start = len(texts)
            texts += map(_as_claim, entry.all_wordings)
            first_opposite = len(texts)
            texts += map(_as_claim, entry.opposites)
            self._bounds.append((start, first_opposite, len(texts)))
        self._starts = np.array([start for start, _, _ in self._bounds], dtype=np.int64)
        self._leads = np.array([EDITORS_LEAD * entry.is_by_editor for entry in entries], np.float32)
        self._index = Index(embed, texts, name)

    def nearest(self, query: str, vector: Vectors, limit: int) -> list[Match]:
        if not self._entries:
            return []
        bonus = self._index.word_bonus(query, WORD_WEIGHT)
        scores = np.maximum.reduceat(self._index.cosines(vector, bonus) + bonus, self._starts)
        return [self._match(row, vector, bonus) for row in lowest(-scores - self._leads, limit)]

    def _match(self, row: int, vector: Vectors, bonus: Vectors) -> Match:
        start, middle, end = self._bounds[row]
        cosines = self._index.vectors[start:end] @ vector
        ranked = start + np.argsort(-(cosines + bonus[start:end]), kind="stable")
        wordings = tuple(self._index.texts[one] for one in ranked if one < middle)
        opposites = tuple(self._index.texts[one] for one in ranked if one >= middle)
        return Match(self._entries[row], float(cosines.max()), wordings, opposites)


class Indexed(NamedTuple):
    """The library as it was at one change token."""

    token: str
    entries: EntryIndex


class LibrarySearch:
    def __init__(self, library: Library) -> None:
        self.embed = shared_embedder()
        self._library = library
        self._rebuilding = Lock()
        self._noticed: dict[str, float] = {}
        self._current: Indexed | None = None

    def refresh(self) -> Indexed:
        """The first caller to notice a change indexes it. Others wait a little, and then go on
        with the old index, as a large library takes minutes."""
        token, old = self._library.change_token(), self._current
        if old and old.token == token:
            return old
        waited = time.monotonic() - self._noticed.setdefault(token, time.monotonic())
        if not self._rebuilding.acquire(timeout=max(PATIENCE - waited, 0) if old else -1):
            return self._current or self.refresh()
        try:
            token = self._library.change_token()
            if not self._current or self._current.token != token:
                self._current = Indexed(
                    token, EntryIndex(self.embed, self._library.entries(), "library")
                )
            self._noticed.clear()
            return self._current
        finally:
            self._rebuilding.release()

    def find(self, queries: Sequence[str], limit: int) -> list[list[Match]]:
        """The matches for each query, which is in plain spelling."""
        index = self.refresh().entries
        return [
            [m for m in index.nearest(query, vector, limit) if m.similarity >= LEAST_SIMILARITY]
            for query, vector in zip(queries, self.embed(queries), strict=True)
        ]


def _as_claim(wording: str) -> str:
    """Some fact-checkers put the claim as a question."""
    text = plain(wording)
    statements = read_statements(wording) if text.endswith("?") else []
    return (statements[0].text if len(statements) == 1 else "") or text.strip(" .!。")
