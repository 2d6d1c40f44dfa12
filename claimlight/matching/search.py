"""Find the fact-checks that a message could be about."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from functools import cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from claimlight.library.entry import FactCheck
from claimlight.matching.cross_encoders import ClaimQuery
from claimlight.matching.embedder import Embedder, Vectors
from claimlight.matching.features import FeatureCache
from claimlight.matching.index import Index, lowest
from claimlight.matching.message import Message
from claimlight.text.language import has_chinese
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
# So many more are ranked than are wanted, so that of equal ones the latest is taken.
EQUALS = 100


class Wording(NamedTuple):
    entry: FactCheck
    text: str
    is_opposite: bool
    is_first: bool
    links: str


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

    def __init__(self, embed: Embedder, wordings: Sequence[Wording], index: Index) -> None:
        self._embed, self._wordings, self._index = embed, wordings, index
        starts = [row for row, one in enumerate(wordings) if one.is_first]
        self._bounds = np.array([*starts, len(wordings)], dtype=np.int64)
        is_by_editor = np.array([wordings[row].entry.is_by_editor for row in starts], np.float32)
        self._leads = EDITORS_BOOST * is_by_editor
        self._by_link = defaultdict(list)
        for row in [row for row, one in enumerate(wordings) if one.links]:
            for link in wordings[row].links.split("\n"):
                self._by_link[link].append(row)

    @classmethod
    def of(cls, embed: Embedder, entries: Iterable[FactCheck] = ()) -> "EntryIndex":
        return cls(embed, [], Index()).changed(set(), entries)

    def changed(self, dropped: Set[int | None], added: Iterable[FactCheck]) -> "EntryIndex":
        """Make an index without the entries of some ids, and with others."""
        is_kept = [one.entry.id not in dropped for one in self._wordings]
        new = [
            (entry, text, row >= len(entry.all_wordings), not row)
            for entry in added
            for row, text in enumerate(entry.searched)
        ]
        features = FeatureCache(self._embed)([text for _, text, *_ in new])
        wordings = [
            *compress(self._wordings, is_kept),
            *(Wording(*one, own.links) for one, own in zip(new, features, strict=True)),
        ]
        return EntryIndex(self._embed, wordings, self._index.changed(np.array(is_kept), features))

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

        def order(at: int) -> tuple[float, int, int]:
            entry = self._wordings[self._bounds[at]].entry
            return by_entry[at], entry.revised, entry.id or 0

        ranked = sorted(lowest(-by_entry, limit + EQUALS), key=order, reverse=True)
        bounds = (self._bounds[at : at + 2] for at in ranked[:limit])
        rows = [int(start + scores[start:end].argmax()) for start, end in bounds]
        linked = [row for link in sorted(message.links) for row in self._by_link.get(link, ())]
        # One for each entry: its nearest wording, or the nearest of those with the link.
        rows += sorted(linked, key=lambda row: scores[row])[-FEWEST_CANDIDATES:]
        chosen = {self._wordings[row].entry: row for row in rows}
        return [
            Candidate(
                *self._wordings[row][:3],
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
