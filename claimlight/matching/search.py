"""Find the fact-checks that a message could be about, in the library as it is now."""

import math
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from threading import Lock
from typing import NamedTuple

import numpy as np

from claimlight.deadline import time_limit
from claimlight.library.entry import FactCheck, as_corrected
from claimlight.library.store import Library
from claimlight.matching.cross_encoders import ClaimQuery
from claimlight.matching.embedder import Embedder, Vectors
from claimlight.matching.index import Index, lowest
from claimlight.matching.message import Message, as_query
from claimlight.text.language import has_chinese
from claimlight.text.links import links_in
from claimlight.text.normalising import terms
from claimlight.text.words import Span

# Added to the cosine: for words in common with the query, and for the share of the claim's found.
WORD_WEIGHT, COVERAGE_WEIGHT = 0.5, 0.3
# A short chunk resembles some claim by chance more often than a whole message does.
CHUNK_PENALTY = 0.2
# So that an editor's answer is not crowded out by other fact-checks of the same claim.
EDITORS_BOOST = 0.1
# A message gets one more candidate for each of its chunks, up to the most.
FEWEST_CANDIDATES, MOST_CANDIDATES = 9, 24
# These keep the search of a very long message short. The second is in characters.
MOST_CHUNKS, LONGEST_RESPELLED = 64, 1000
# Seconds; the starter library is indexed in about two.
PATIENCE = 8


class Wording(NamedTuple):
    entry: FactCheck
    text: str
    is_opposite: bool


@dataclass(frozen=True)
class Candidate:
    """An entry's wording that is nearest to the message, and the chunk that it is nearest to.

    `search_score` is that by which it was ranked, and `similarity` its cosine to the message.
    """

    entry: FactCheck
    wording: str
    is_opposite: bool
    chunk: Span
    search_score: float
    similarity: float

    @property
    def is_true(self) -> bool:
        """Whether this wording is, which for an opposite is not whether its entry is."""
        return self.entry.rating == ("false" if self.is_opposite else "true")

    @property
    def question(self) -> ClaimQuery:
        return ClaimQuery(self.wording, self.chunk)

    @property
    def stance_question(self) -> ClaimQuery:
        """The query for stance. Never an opposite, whose "not" beside the message's is misread."""
        if not self.is_opposite:
            return self.question
        claim, translated = self.entry.claim, self.entry.translated_claim
        is_translated = translated and has_chinese(claim) != has_chinese(self.wording)
        return ClaimQuery(translated if is_translated else claim, self.chunk)


class EntryIndex:
    """Indexes every way in which an entry is put, and ranks an entry by the nearest."""

    def __init__(self, embed: Embedder, entries: Sequence[FactCheck], name: str) -> None:
        self._embed = embed
        self._wordings: list[Wording] = []
        starts = []
        for entry in entries:
            starts.append(len(self._wordings))
            self._wordings += [Wording(entry, text, False) for text in entry.all_wordings]
            self._wordings += [Wording(entry, text, True) for text in entry.opposites]
        self._bounds = np.array([*starts, len(self._wordings)], dtype=np.int64)
        self._leads = np.array(
            [EDITORS_BOOST * entry.is_by_editor for entry in entries], np.float32
        )
        self._index = Index(embed, [as_query(one.text) for one in self._wordings], name)
        self._by_link = defaultdict(list)
        for row, wording in enumerate(self._wordings):
            for link in links_in(wording.text):
                self._by_link[link].append(row)

    def nearest(self, message: Message, limit: int) -> list[Candidate]:
        """Rank entries by the whole message and by each of its chunks, the nearest first.

        Beyond the limit come those that share a link with it.
        """
        if not self._wordings:
            return []
        queries = {message.query(span): span for span in reversed(message.chunks)}
        texts = list(dict.fromkeys([message.query(message.span), *self._likeliest([*queries])]))
        vectors = self._embed(texts)
        respelled = cache(self._index.respelled) if len(texts[0]) <= LONGEST_RESPELLED else str
        whole = self._scores(list(map(respelled, terms(texts[0]))), vectors[0])
        best, places = np.full_like(whole, -np.inf), np.zeros(len(whole), dtype=np.int64)
        for place, (text, vector) in enumerate(zip(texts[1:], vectors[1:], strict=True), start=1):
            own = self._scores(list(map(respelled, terms(text))), vector) - CHUNK_PENALTY
            places[own > best] = place
            best = np.maximum(best, own)
        scores = np.maximum(whole, best)
        by_entry = np.maximum.reduceat(scores, self._bounds[:-1]) + self._leads
        # Counted from the end, so that of an editor's equal answers the latest comes first.
        bounds = (self._bounds[[-back - 2, -back - 1]] for back in lowest(-by_entry[::-1], limit))
        rows = [int(start + scores[start:end].argmax()) for start, end in bounds]
        linked = [row for link in sorted(message.links) for row in self._by_link.get(link, ())]
        # One for each entry: its nearest wording, or the nearest of those with the link.
        rows += sorted(linked, key=lambda row: scores[row])[-FEWEST_CANDIDATES:]
        chosen = {self._wordings[row].entry: row for row in rows}
        return [
            Candidate(
                *self._wordings[row],
                queries.get(texts[places[row]], message.span),
                float(scores[row]),
                float(self._index.vectors[row] @ vectors[0]),
            )
            for row in chosen.values()
        ]

    def _likeliest(self, queries: list[str]) -> list[str]:
        """The chunks that hold the most of some claim's words."""
        if len(queries) > MOST_CHUNKS:
            queries.sort(key=lambda query: -self._index.word_shares(terms(query))[1].max())
        return queries[:MOST_CHUNKS]

    def _scores(self, query_terms: Sequence[str], vector: Vectors) -> Vectors:
        words, coverage = self._index.word_shares(query_terms)
        bonus = WORD_WEIGHT * words + COVERAGE_WEIGHT * coverage
        return self._index.cosines(vector, bonus) + bonus


class Indexed(NamedTuple):
    """The library as it was at one change token."""

    token: str
    entries: EntryIndex


class LibrarySearch:
    def __init__(self, library: Library, embed: Embedder) -> None:
        self.embed = embed
        self._library = library
        self._rebuilding = Lock()
        self._noticed: dict[str, float] = {}
        self._current: Indexed | None = None

    def refresh(self) -> Indexed:
        """Return the index, rebuilt if the library has changed.

        The first caller to notice rebuilds it. Others wait a little, and then go on with the old
        one, as a large library takes minutes.
        """
        token, old = self._library.change_token(), self._current
        if old and old.token == token:
            return old
        waited = time.monotonic() - self._noticed.setdefault(token, time.monotonic())
        if not self._rebuilding.acquire(timeout=max(PATIENCE - waited, 0) if old else -1):
            return self._current or self.refresh()
        try:
            token = self._library.change_token()
            if not self._current or self._current.token != token:
                entries = list(as_corrected(self._library.entries()))
                with time_limit(math.inf):
                    self._current = Indexed(token, EntryIndex(self.embed, entries, "library"))
            self._noticed.clear()
            return self._current
        finally:
            self._rebuilding.release()

    def candidates(self, message: Message) -> list[Candidate]:
        limit = min(FEWEST_CANDIDATES + len(message.chunks), MOST_CANDIDATES)
        return self.refresh().entries.nearest(message, limit)
